"""Cuts a stored text into quotable passages, skipping only header fields such as `Author:`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from resources.text.bylines import FIELD, FRONT_MATTER, HEAD_LINES
from resources.text.languages import has_chinese
from resources.text.paragraphs import HEADING, ITEM_MARK, paragraph_spans
from resources.text.sentences import Span, note_labels, sentence_spans
from resources.text.tables import is_row

MIN_CHARACTERS = 150
MAX_CHARACTERS = 480
LONGEST_SENTENCE = 1_500
CHINESE_DENSITY = 4  # letters of English for each character

_INDENT = re.compile(r"[\s>]*")
_NOTE_LABEL = re.compile(r"(?:\[\^)?(\w{1,12})(?:\]:|\.)? ")
_PIECE = re.compile(
    rf"\S.{{0,{MAX_CHARACTERS}}}(?<=\S)(?=\s|$)|\S{{1,{MAX_CHARACTERS}}}", re.DOTALL
)
_REFERS_BACK = re.compile(
    r"(But|And|Yet|So|However|Instead|Rather|Thus|Therefore|That|This|These|Those|Such|It|They|He"
    r"|She|Here|In (this|that|such))\b|[但这他她]|然而|不过|因此"
)


class PassageSpan(NamedTuple):
    span: Span
    heading: str | None
    is_heading: bool
    is_footnote: bool


def cut_passages(text: str, language: str = "en") -> list[Span]:
    return [cut.span for cut in passages_with_headings(text, language)]


def passages_with_headings(text: str, language: str = "en") -> Iterator[PassageSpan]:
    """Cuts the text into groups of whole sentences or table rows, each within one paragraph."""
    front_matter = FRONT_MATTER.match(text)
    has_fields = front_matter and re.match(r"[\w-]+:", front_matter[1])
    heading, labels = None, set[str]()
    paragraphs = paragraph_spans(text, front_matter.end() if front_matter and has_fields else 0)
    for number, (start, end) in enumerate(paragraphs):
        while number < HEAD_LINES and (field := FIELD.match(text, start, end)):
            start = min(field.end() + 1, end)
        is_heading = HEADING.match(text, start, end)
        mark = is_heading or ITEM_MARK.match(text, start, end) or _INDENT.match(text, start, end)
        body = Span(mark.end() if mark else start, end)
        label = _NOTE_LABEL.match(text, start, end)
        is_footnote = bool(label and label[1] in labels)
        labels |= note_labels(text[start:end])
        for span in _passages_of(text, body, language):
            if re.search(r"[^\W_]", text[span.start : span.end]):
                yield PassageSpan(span, heading, bool(is_heading), is_footnote)
        heading = text[body.start : end][:MIN_CHARACTERS] if is_heading else heading


def _passages_of(text: str, paragraph: Span, language: str) -> Iterator[Span]:
    is_a_row = is_row(text[paragraph.start : paragraph.end])
    sentences = [paragraph] if is_a_row else sentence_spans(text, paragraph, language)
    passages: list[Span] = []
    for sentence in sentences:
        if passages and _belongs_with(text, passages[-1], sentence):
            passages[-1] = Span(passages[-1].start, sentence.end)
        else:
            passages.append(sentence)
    for passage in passages:
        if passage.end - passage.start <= LONGEST_SENTENCE:
            yield passage
        else:
            yield from (Span(*piece.span()) for piece in _PIECE.finditer(text, *passage))


def _belongs_with(text: str, passage: Span, sentence: Span) -> bool:
    between = text[passage.end : sentence.start]
    if between.strip(" \t\n>") or sentence.end - passage.start > MAX_CHARACTERS:
        return False
    density = CHINESE_DENSITY if has_chinese(text[passage.start : passage.end]) else 1
    too_short = (passage.end - passage.start) * density < MIN_CHARACTERS
    return too_short or bool(_REFERS_BACK.match(text, sentence.start))
