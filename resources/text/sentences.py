"""Splits text into sentences, allowing for footnote marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import sentencex

# A footnote's mark after a full stop would hide the sentence's end. 4.3 is no such mark.
_NOTE_MARK = re.compile(
    r"""(?:(?<=[^\W\d]{2}[.!?])|(?<=[)%][.!?])|(?<=\d{4}\.)|(?<=[.!?]["'”’)]))"""
    r"(?:\d{1,2}(?:,\s?\d{1,2})*|\[\^\w{1,12}\]|[⁰¹²³⁴-⁹]+)(?=\s+[^\sa-z]|\s*$)"
)
_LINK_BACK = re.compile(r"(?:↩\ufe0e?|(?:Return|Back) to text)\s*$")  # it ends a footnote
_OPENING_QUOTE = re.compile(r'(?<![^\s(\[—–])"(?=\S)')


class Span(NamedTuple):
    start: int
    end: int


def sentences_of(passage: str) -> list[str]:
    spans = sentence_spans(passage, Span(0, len(passage)))
    return [passage[start:end] for start, end in spans] or [passage]


def sentence_spans(text: str, paragraph: Span, language: str = "en") -> Iterator[Span]:
    """Yields each sentence's span, without the spaces, ">" and footnote marks between."""
    words = _NOTE_MARK.sub(lambda mark: " " * len(mark[0]), text[paragraph.start : paragraph.end])
    words = _LINK_BACK.sub("", words)
    words = re.sub(r"\n[ \t>]*", lambda gap: " " * len(gap[0]), words)
    # The splitter keeps a quotation whole only if its marks match, and news text often mixes them.
    words = _OPENING_QUOTE.sub("“", words).replace('"', "”") if re.search("[“”]", words) else words
    for found in sentencex.get_sentence_boundaries(language, words):
        sentence, start = found["text"], paragraph.start + found["start_index"]
        if sentence.strip():
            indent = len(sentence) - len(sentence.lstrip())
            yield Span(start + indent, start + len(sentence.rstrip()))


def note_labels(text: str) -> set[str]:
    """Returns the labels of the footnotes that a text refers to."""
    return {label for mark in _NOTE_MARK.findall(text) for label in re.findall(r"\w+", mark)}


def bare(text: str) -> str:
    """Reduces a text to lower-case letters and numbers, to compare copies of a sentence."""
    kept = re.findall(r"(?<!\w)[-−](?=\d)|(?<=\d)\.(?=\d)|[^\W_⁰¹²³⁴-⁹]+", text.casefold())
    return "".join(kept).replace("−", "-")
