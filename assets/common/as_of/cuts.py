"""Cuts the later parts out of a document's stored text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from itertools import accumulate
from typing import Any

from assets.common.as_of.entries import Prose
from assets.common.as_of.parts import DateReader, Part
from assets.common.as_of.rows import dated_rows
from assets.common.as_of.window import Window
from assets.engine.code_version import source_digest
from resources.documents.history import first_seen
from resources.encoders import Encoders
from resources.text.sentences import Span
from schemas.intake import Document

_BREAKS = re.compile(r"\n+")


def as_it_stood(as_of: date, document: Document, encoders: Encoders) -> Document:
    """A text that the home had already seen by the as-of date cannot be from after it."""
    store = encoders.store
    if (seen := first_seen(document.texts, store)) <= as_of:
        is_firm = document.dated_by not in (None, "file properties", "guess")
        is_clear = is_firm and document.is_known_by(as_of)
        return document if is_clear else document.model_copy(update={"seen_by_as_of": True})
    about = [source_digest(_changes), document.digest, str(as_of), str(seen)]
    changes = store.recall("cuts", about)
    if changes is None or not store.has(changes.get("sha256", document.sha256)):
        changes = _changes(document, Window(as_of, seen, document, encoders))
        store.remember("cuts", about, changes, durable=False)
    return Document.model_validate(document.model_dump() | changes)


def _changes(document: Document, window: Window) -> dict[str, Any]:
    store, as_of = window.encoders.store, window.as_of
    text = store.text(document.sha256)
    dates = DateReader.of(text, document.language, document.published)
    parts = [*dated_rows(text, dates), *Prose(text, dates).dated_parts()]
    changes: dict[str, Any] = {}
    if document.is_known_by(as_of):
        later = window.later_parts(parts, text)
    elif dating := _dating_parts(document, parts, text):
        # Nothing else vouches for it, so even a scheduled part may have been added later.
        later = [part for part in parts if not part.days or part.days.last > as_of]
        days = [part.days.last for part in dating if part.days and part.days.last <= as_of]
        if not days:
            return {}
        changes = {"published": str(max(days)), "dated_by": "last row"}
        if dating[0].form == "section":  # what stands above the newest entry may be as new
            later.append(Part("section", Span(0, dating[0].span.start), None))
            changes["title"] = document.name
    else:
        later = [] if document.is_later_than(as_of) else window.later_parts(parts, text)
    if spans := _outermost([part.span for part in later]):
        kept, page_starts = _without(text, spans, document.page_starts)
        changes |= {"sha256": store.put(kept.encode()), "other_texts": document.texts}
        changes |= {"page_starts": page_starts, "later_parts": _count(later, spans)}
    return changes


def _dating_parts(document: Document, parts: list[Part], text: str) -> list[Part]:
    """The rows of a series, or the entries of a diary that is dated by its first and newest."""
    if document.dated_by == "manifest" or document.revised:
        return []
    if document.is_table:
        series = [part for part in parts if part.form in ("figures", "cell")]
        lines = {text.rfind("\n", 0, part.span.start + 1) for part in series}
        return series if 1 < len(lines) >= len(re.findall(r"(?m)^.* = ", text)) else []
    sections = [part for part in parts if part.form == "section"]
    diary = [part for part in sections if part.group == sections[0].group]
    is_dated_by_it = diary and diary[0].days and diary[0].days.day == document.published
    return diary if is_dated_by_it and len(diary) > 1 else []


def _count(later: list[Part], spans: list[Span]) -> int:
    """A column counts once, however many cells it has."""
    cells = {part.span: (part.group, part.days) for part in later if part.form == "cell"}
    return len({cells.get(span, span) for span in spans})


def _outermost(spans: list[Span]) -> list[Span]:
    """In order, and with those that overlap made one."""
    kept: list[Span] = []
    for span in sorted(spans):
        if kept and span.start < kept[-1].end:
            kept[-1] = Span(kept[-1].start, max(kept[-1].end, span.end))
        elif span.end > span.start:
            kept.append(span)
    return kept


def _without(text: str, spans: list[Span], offsets: Sequence[int]) -> tuple[str, list[int]]:
    """The rest of the text, and where each of the offsets is in that."""
    starts, ends = [0], [*(span.start for span in spans), len(text)]
    for start, end in spans:
        breaks = _BREAKS.match(text, end) if text[start - 1 : start] in ("", "\n") else None
        starts.append(breaks.end() if breaks else end)
    pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    lengths = [0, *accumulate(map(len, pieces))]

    def moved(offset: int) -> int:
        number = bisect_right(starts, offset) - 1
        return lengths[number] + min(offset - starts[number], len(pieces[number]))

    return "".join(pieces), list(map(moved, offsets))
