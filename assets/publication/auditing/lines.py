"""A report as the lines that the audit judges one by one."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from assets.publication.layout import markup
from assets.publication.layout.editions import Edition, Part
from assets.publication.layout.extracts import AGAINST, FOR, OPENING, STATE, UNSEEN
from assets.publication.layout.wording import Phrase
from schemas.synthesis import Statement

SECTIONS_OF_PROSE = (
    *(OPENING, STATE, FOR, AGAINST, "Precedents", "Who decides", UNSEEN),
    *("Further evidence", "Private evidence", None),
)
CHECKED_SLOTS = {"name", "odds", "base", "cases", "day", "asked"}
Kind = Literal["heading", "quote", "credit", "head", "cell", "text"]


@dataclass(frozen=True)
class Line:
    """A heading, a table's cell, or one line of a paragraph."""

    part: Part
    kind: Kind
    words: str
    citations: tuple[str, ...]
    phrase: Phrase | None = None  # if it is one of our own
    written: Statement | None = None  # if it is a sentence of the prose, as that was recorded
    row: str = ""
    column: str = ""

    @property
    def is_prose(self) -> bool:
        return self.kind == "text" and not self.phrase


def lines_of(edition: Edition) -> list[Line]:
    return [line for part in edition.parts for line in _lines(part, edition)]


def _lines(part: Part, edition: Edition) -> Iterator[Line]:
    quote_depth, heads, row = 0, list[str](), list[str]()
    for opener, token in pairwise(markup.parser().parse(part.markdown)):
        quote_depth += opener.nesting if opener.tag == "blockquote" else 0
        heads = [] if opener.type == "table_open" else heads
        row = [] if opener.type == "tr_open" else row
        if token.type in ("fence", "code_block"):
            yield Line(part, "text", token.content.strip(), ())
        if token.type != "inline" or markup.chart_in(token):
            continue
        runs = groupby(token.children or [], lambda child: child.type.endswith("break"))
        for tokens in [list(run) for is_break, run in runs if not is_break] or [[]]:
            words = markup.words_of(tokens)
            cited_ids = tuple(child.content for child in tokens if child.type == "citation")
            if opener.type == "heading_open":
                yield Line(part, "heading", words, cited_ids)
            elif opener.tag == "th":
                heads.append(words)
                yield Line(part, "head", words, cited_ids)
            elif opener.tag == "td":
                row.append(words)
                column = edition.wording.label_of(heads[len(row) - 1]) or ""
                yield Line(part, "cell", words, cited_ids, row=row[0], column=column)
            elif quote_depth:
                yield Line(part, "credit" if words.startswith("—") else "quote", words, cited_ids)
            elif written := edition.written.get((words, cited_ids)):
                yield Line(part, "text", words, cited_ids, written=written)
            else:
                yield Line(part, "text", words, cited_ids, _phrase(words, part, edition))


def _phrase(words: str, part: Part, edition: Edition) -> Phrase | None:
    """Recognises one of our phrases. Amid prose, one with a free slot could hide any sentence."""
    found = edition.wording.recognise(words)
    is_amid_prose = (
        part.level > 1 and part.label in SECTIONS_OF_PROSE and part not in edition.parts[:2]
    )
    return None if found and is_amid_prose and found.slots.keys() - CHECKED_SLOTS else found
