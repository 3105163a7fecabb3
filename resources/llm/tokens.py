"""Estimates token counts for a model whose tokenizer is not available."""

import json
import math
import re

from schemas.chat import ChatRequest

BYTES_PER_TOKEN = 4
TEMPLATE_TOKENS = 200


def sent_text(request: ChatRequest) -> str:
    extras = [json.dumps(part) for part in (request.tools, request.json_schema) if part]
    return "\n".join([*(message.content for message in request.messages), *extras])


def likely_tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / BYTES_PER_TOKEN)


def fewest_tokens(text: str) -> int:
    """A lower bound: one token for a word, three digits or two Chinese characters."""
    pieces = re.findall(r"[\u3040-\u9fff]{1,2}|[^\W\d\u3040-\u9fff]+|\d{1,3}|[^\w\s]+", text)
    return min(len(pieces), likely_tokens(text))


def most_input_tokens(request: ChatRequest) -> int:
    """An upper bound: one token for two ASCII letters or spaces, and for each other byte."""
    data = sent_text(request).encode()
    letters = len(re.findall(rb"[A-Za-z ]", data))
    return len(data) - letters // 2 + TEMPLATE_TOKENS
