"""Where sentences end, in English and Chinese."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from resources.text.dates import SHORT_MONTH_NAMES

MIN_WORDS = 6

WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]+")
QUOTE_MARK = re.compile(r"[\s>]*")
_NOTE_MARK = r"\d{1,2}(?:,\s?\d{1,2})*|(?:\[\^?\w{1,12}\])+|[⁰¹²³⁴-⁹]+"
_SENTENCE_END = re.compile(
    rf"""(?P<stop>[.!?]+["'”’)\]*_]*)(?P<note>{_NOTE_MARK})?(?=\s+["'“‘(\[*_>]*[^\Wa-z]|\s*$)"""
    r"|(?P<wide_stop>[。！？][”」』]?)"
)
_ABBREVIATION = re.compile(
    r"\b([A-Z]|Mrs?|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Lt|Col|St|Jr|Sr|Nos?|vs|e\.g|i\.e|[ap]\.m|Fig|Art"
    rf"|{'|'.join(SHORT_MONTH_NAMES)})$"
)


class Span(NamedTuple):
    start: int
    end: int


def sentences_of(passage: str) -> list[str]:
    spans = list(sentence_spans(passage, Span(0, len(passage))))
    return [passage[start:end] for start, end in spans] or [passage]


def sentence_spans(text: str, paragraph: Span) -> Iterator[Span]:
    start = paragraph.start
    for match in _SENTENCE_END.finditer(text, paragraph.start, paragraph.end):
        before = text[max(start, match.start() - 8) : match.start()]
        is_decimal = match["note"] and match["stop"] == "." and re.search(r"(?<!\d{3})\d$", before)
        is_abbreviation = match["stop"] == "." and _ABBREVIATION.search(before)
        if is_decimal or (is_abbreviation and match.end() < paragraph.end):
            continue
        yield Span(start, match.end("stop" if match["stop"] else "wide_stop"))
        start = _skip_marks(text, match.end(), paragraph.end)
    if len(WORD.findall(text, start, paragraph.end)) >= 2 * MIN_WORDS:
        yield Span(start, paragraph.end)  # notes and list items often lack the last full stop


def _skip_marks(text: str, start: int, end: int) -> int:
    marks = QUOTE_MARK.match(text, start, end)
    return marks.end() if marks else start
