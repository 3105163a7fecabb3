"""Extracts JSON or prose from a reply. It repairs syntax, but never completes an object."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_TAG = r"(?:think|thinking|reasoning)"
_REASONING = re.compile(rf"\A.*</{_TAG}>|<{_TAG}>.*\Z", re.DOTALL | re.IGNORECASE)
_STRING = r'"(?:[^"\\]|\\.)*"'
_STRING_OR_BRACE = re.compile(rf"{_STRING}|[{{}}]", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[}}\]])", re.DOTALL)
_NOT_PROSE = re.compile(
    rf"</?(?:{_TAG}|tool_call|function\w*|invoke)\b|\"(?:tool|name)\"\s*:|\bAction Input:", re.I
)


def without_reasoning(text: str) -> str:
    return _REASONING.sub("", text)


def check_is_prose(text: str) -> None:
    if _NOT_PROSE.search(text):
        raise ValueError("a text holds a tool call or reasoning, where only prose belongs")


def one_line_of_prose(text: str) -> str:
    check_is_prose(text)
    if "://" in text:
        raise ValueError("a text holds an address")
    return " ".join(text.split())


def last_object(text: str) -> dict[str, Any]:
    """Parses the last JSON object. Raises ValueError if broken: an earlier one may be a draft."""
    blocks = list(_brace_blocks(text))
    if not blocks or (found := _parse(blocks[-1])) is None:
        raise ValueError("the reply does not end with a complete JSON object")
    return found


def json_objects(text: str) -> list[dict[str, Any]]:
    return [found for block in _brace_blocks(text) if (found := _parse(block)) is not None]


def _brace_blocks(text: str) -> Iterator[str]:
    """Yields each outermost {...} that opens like an object, and a last unclosed one."""
    position = 0
    while opening := re.compile(r"\{\s*(?:[\"'}]|\Z)").search(text, position):
        depth, position = 0, len(text)
        for token in _STRING_OR_BRACE.finditer(text, opening.start()):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if depth == 0:
                position = token.end()
                break
        yield text[opening.start() : position]


def _parse(block: str) -> dict[str, Any] | None:
    value = None
    try:
        value = json.loads(_TRAILING_COMMA.sub(lambda match: match[1] or "", block), strict=False)
    except (ValueError, RecursionError):
        # Some models write Python: single quotes, True and None.
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = json.loads(json.dumps(ast.literal_eval(block)))
    return value if isinstance(value, dict) else None
