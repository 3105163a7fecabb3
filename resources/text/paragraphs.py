"""Splits a stored text into paragraphs, and recognises headings and list items."""

import re
from collections.abc import Iterator

from resources.text.sentences import Span
from resources.text.tables import is_row

WRAP_WIDTHS = range(40, 121)
HEADING = re.compile(r"\s*(#{1,6})\s+")
ITEM_MARK = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)]|\[\^\w{1,12}\]:)\s+")
_LOG_OR_MAIL_HEADER = re.compile(r"\[?\d+[/.-]\d+[/.-]\d+[,:\]]|(From|Sent|To|Subject): ")
_STANDS_ALONE = re.compile(r"\s*(#{1,6}\s|\||```|[-=_*]{3,}\s*$)")


def paragraph_spans(text: str, start: int = 0) -> Iterator[Span]:
    """Yields each paragraph's span: one line, or several if the text is hard-wrapped."""
    lines = list(re.compile(r"^.*\S", re.MULTILINE).finditer(text, start))
    lengths = sorted(len(line[0]) for line in lines)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    first = None
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        first = line.start() if first is None else first
        adjacent = following and text.count("\n", line.end(), following.start()) == 1
        if not (following and adjacent and _continues(line[0], following[0], width)):
            yield Span(first, line.end())
            first = None


def _continues(line: str, following: str, width: int) -> bool:
    if any(_STANDS_ALONE.match(one) or is_row(one) for one in (line, following)):
        return False
    if _LOG_OR_MAIL_HEADER.match(following):
        return False
    if ITEM_MARK.match(following):  # unless the wrap fell before "12." or "- 3.5%"
        is_open = line[-1].islower() and len(line) in WRAP_WIDTHS and not ITEM_MARK.match(line)
        return is_open and bool(re.match(r"(?!1\D)\d|- \d", following))
    was_full = width in WRAP_WIDTHS and len(line) + len(following.split()[0]) >= width * 0.85
    return was_full or following.lstrip("> \t")[:1].islower()
