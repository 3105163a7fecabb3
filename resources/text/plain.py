"""Removes line breaks and Markdown markup from a passage, leaving its words unchanged."""

import re

_LINK = re.compile(r"!?\[([^\]]*)\]\([^)\s]*\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|`)(?=\S)(.+?)(?<=\S)\1(?![\w*])")
_QUOTE_MARKS = re.compile(r"\n[ \t>]*")


def plain(quote: str) -> str:
    one_line = " ".join(_QUOTE_MARKS.sub(" ", quote).split())
    return " ".join(_EMPHASIS.sub(r"\2", _LINK.sub(r"\1", one_line)).split())
