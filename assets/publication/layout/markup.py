"""The report's Markdown dialect: CommonMark with tables, citations and charts, and no raw HTML."""

import re
from functools import cache
from typing import TYPE_CHECKING

from assets.common.markdown import CITATION

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_CHART = re.compile(r"!\[([^\]]+)\]\((charts/[a-z-]+\.svg)\)")


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    markdown.inline.ruler.before("link", "citation", _citation)
    markdown.inline.ruler.before("link", "chart", _chart)
    return markdown


def flat_tokens(markdown: str) -> "list[Token]":
    """Every token in reading order, with each inline token replaced by its children."""
    return [part for token in parser().parse(markdown) for part in token.children or [token]]


def words_of(tokens: "list[Token] | None") -> str:
    """What a reader sees of a line, without its citations."""
    return "".join(t.content for t in tokens or [] if t.type in ("text", "code_inline")).strip()


def chart_in(inline: "Token") -> "Token | None":
    """The line's chart token, if any. Its `content` is the title, and its `info` the path."""
    return next((child for child in inline.children or [] if child.type == "chart"), None)


def _citation(state: "StateInline", silent: bool) -> bool:
    match = CITATION.match(state.src, state.pos)
    if match and not silent:
        state.push("citation", "", 0).content = match[1]
    state.pos = match.end() if match else state.pos
    return bool(match)


def _chart(state: "StateInline", silent: bool) -> bool:
    match = _CHART.fullmatch(state.src) if state.pos == 0 else None
    if match and not silent:
        token = state.push("chart", "", 0)
        token.content, token.info = match[1], match[2]
    state.pos = match.end() if match else state.pos
    return bool(match)
