"""Cuts the parts that are dated after the as-of date out of a document's stored text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from itertools import accumulate
from typing import Any

from assets.common.as_of.entries import ProseParts
from assets.common.as_of.late_parts import LatePartDetector
from assets.common.as_of.parts import DateReader, Part
from assets.common.as_of.rows import dated_rows
from assets.engine.code_version import source_digest
from resources.documents.history import first_seen
from resources.encoders import Encoders
from resources.text.sentences import Span
from schemas.intake import Document

_BREAKS = re.compile(r"\n+")


def cut_to_as_of(as_of: date, document: Document, encoders: Encoders) -> Document:
    """Returns the document as it was on the as-of date. A text seen by then is kept whole."""
    store = encoders.store
    if (seen := first_seen(document.texts, store)) <= as_of:
        is_firm = document.dated_by not in (None, "file properties", "guess")
        is_clear = is_firm and document.is_known_by(as_of)
        return document if is_clear else document.model_copy(update={"seen_by_as_of": True})
    cache_key = [source_digest(_changes), document.digest, str(as_of), str(seen)]
    changes = store.recall("cuts", cache_key)
    if changes is None or not store.has(changes.get("sha256", document.sha256)):
        changes = _changes(document, LatePartDetector(as_of, seen, document, encoders))
        store.remember("cuts", cache_key, changes, durable=False)
    return Document.model_validate(document.model_dump() | changes)


def _changes(document: Document, detector: LatePartDetector) -> dict[str, Any]:
    """Returns the fields to update: the cut text, and a date if its own parts give one."""
    store, as_of = detector.encoders.store, detector.as_of
    text = store.text(document.sha256)
    dates = DateReader.of(text, document.language, document.published)
    parts = [*dated_rows(text, dates), *ProseParts(text, dates).dated_parts()]
    changes: dict[str, Any] = {}
    if document.is_known_by(as_of):
        later = detector.later_parts(parts, text)
    elif dating := _dating_parts(document, parts, text):
        # The document has no other date, so even a scheduled part may have been added later.
        later = [part for part in parts if not part.days or part.days.last > as_of]
        days = [part.days.last for part in dating if part.days and part.days.last <= as_of]
        if not days:
            return {}
        changes = {"published": str(max(days)), "dated_by": "last row"}
        if dating[0].form == "section":  # what stands above the newest entry may be as new
            later.append(Part("section", Span(0, dating[0].span.start), None))
            changes["title"] = document.name
    else:
        later = [] if document.is_later_than(as_of) else detector.later_parts(parts, text)
    if spans := _merge_spans([part.span for part in later]):
        kept, page_starts = _remove_spans(text, spans, document.page_starts)
        changes |= {"sha256": store.put(kept.encode()), "other_texts": document.texts}
        changes |= {"page_starts": page_starts, "later_parts": _count_parts(later, spans)}
    return changes


def _dating_parts(document: Document, parts: list[Part], text: str) -> list[Part]:
    """Returns the parts that date the document: a series' rows, or a diary's entries."""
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


def _count_parts(later: list[Part], spans: list[Span]) -> int:
    """Counts the removed parts. A column counts once, however many cells it has."""
    cells = {part.span: (part.group, part.days) for part in later if part.form == "cell"}
    return len({cells.get(span, span) for span in spans})


def _merge_spans(spans: list[Span]) -> list[Span]:
    """Sorts the spans, and merges those that overlap."""
    kept: list[Span] = []
    for span in sorted(spans):
        if kept and span.start < kept[-1].end:
            kept[-1] = Span(kept[-1].start, max(kept[-1].end, span.end))
        elif span.end > span.start:
            kept.append(span)
    return kept


def _remove_spans(text: str, spans: list[Span], offsets: Sequence[int]) -> tuple[str, list[int]]:
    """Returns the text without the spans, and the new position of each offset."""
    starts, ends = [0], [*(span.start for span in spans), len(text)]
    for start, end in spans:
        breaks = _BREAKS.match(text, end) if text[start - 1 : start] in ("", "\n") else None
        starts.append(breaks.end() if breaks else end)
    pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    lengths = [0, *accumulate(map(len, pieces))]

    def new_offset(offset: int) -> int:
        number = bisect_right(starts, offset) - 1
        return lengths[number] + min(offset - starts[number], len(pieces[number]))

    return "".join(pieces), list(map(new_offset, offsets))
