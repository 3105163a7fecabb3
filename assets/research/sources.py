"""Decides which documents and pages become sources."""

from collections.abc import Iterable, Sequence
from datetime import date

from assets.research.copies import originals_of
from assets.research.striking import Bans
from assets.research.tiers import tier_of
from resources.documents.addresses import canonical_address
from resources.store import Store
from schemas.base import Disclosure, content_id, gap
from schemas.intake import DatedBy, Document, Documents, Exemplar, SkippedFile
from schemas.lanes import Lanes
from schemas.research import Source, SourceLedger
from schemas.wording import count

NO_BANS = Bans()
UNDATED = "has no date, so it may be later than the as-of date"


def admit_sources(
    found: Documents,
    lanes: Lanes,
    as_of: date,
    store: Store,
    exemplar: Exemplar | None = None,
    bans: Bans = NO_BANS,
) -> SourceLedger:
    """Of the copies of one story, the user's own is kept, or else the earliest."""
    brought = [*sorted(found.documents, key=_oldest_first), *sorted(lanes.pages, key=_oldest_first)]
    lent = _copies_of(exemplar, brought, store) if exemplar and exemplar.text else []
    brought = [document for document in brought if document not in lent]
    known = [document for document in brought if is_known_by(document, as_of)]
    undated = [d for d in brought if not (is_known_by(d, as_of) or _is_later(d, as_of))]
    copies = originals_of(known, store)
    stories = [copies.get(index, document) for index, document in enumerate(known)]
    strikes = map(bans.strike_of, as_sources(known, as_of)) if bans != NO_BANS else ()
    struck = {story: strike for story, strike in zip(stories, strikes, strict=False) if strike}
    # A copy that lost its marking when it was saved as text is as private as the marked one.
    private = {story for story, d in zip(stories, known, strict=True) if d.is_private}
    admitted = [
        d.model_copy(update={"is_private": True}) if d in private and not d.url else d
        for n, d in enumerate(known)
        if n not in copies and d not in struck
    ]
    copies = {index: story for index, story in copies.items() if story not in struck}
    told = [
        gap(f"The analyst struck the source {s.source_id}: {s.reason.rstrip('.')}.")
        for s in struck.values()
    ]
    left_out = [
        *found.skipped,
        *lanes.skipped,
        *(SkippedFile(name=document.name, cause="is the exemplar") for document in lent),
        *(SkippedFile(name=document.name, cause=UNDATED) for document in undated),
        *(
            SkippedFile(name=known[n].name, cause=f"is a copy of {d.name}")
            for n, d in copies.items()
        ),
    ]
    return SourceLedger(
        sources=tuple(sorted(as_sources(admitted, as_of, found.documents), key=_newest_first)),
        later=len(brought) - len(known) - len(undated),
        left_out=tuple(left_out),
        disclosures=(*_weak_dates(admitted), *_unread_pages(admitted), *told),
        struck=tuple(struck.values()),
    )


def _copies_of(exemplar: Exemplar, documents: list[Document], store: Store) -> list[Document]:
    own = Document(name="", sha256=exemplar.text, title="")
    copies = originals_of([own, *documents], store)
    return [documents[place - 1] for place, original in copies.items() if original == own]


def is_known_by(document: Document, as_of: date) -> bool:
    """A date that is merely somewhere on a page could be any date, and so admits nothing."""
    day = None if document.dated_by == "guess" else document.published
    return not _is_later(document, as_of) and (document.seen_by_as_of or (day or date.max) <= as_of)


def _is_later(document: Document, as_of: date) -> bool:
    """A file saved after the date may hold an older text, so it is only as good as undated."""
    written = None if document.dated_by in ("file properties", "guess") else document.published
    revised = None if document.seen_by_as_of else document.revised
    return any(day > as_of for day in (written, revised) if day)


def as_sources(
    documents: Iterable[Document], as_of: date, users_own: Sequence[Document] = ()
) -> list[Source]:
    sources: dict[str, Source] = {}
    own = {document.sha256 for document in users_own}
    for document in documents:
        # An id follows the address, so that it survives an edit to the text.
        address = canonical_address(document.url) if document.url else document.name
        if (source_id := content_id("src", address)) in sources:
            source_id = content_id("src", address, document.sha256)
        if source_id in sources:  # the same text at the same address, which is a copy
            source_id = content_id("src", address, len(sources))
        described = document.model_dump(include=set(Source.model_fields))
        if (document.published or as_of) > as_of:  # a weak date, which its being seen disproves
            described["published"] = None
        sources[source_id] = Source(
            source_id=source_id,
            text_path=f"sources/{source_id}.txt",
            tier=tier_of(document, is_users_own=document.sha256 in own),
            **described,
        )
    return list(sources.values())


def _oldest_first(document: Document) -> date:
    return document.published or date.max


def _newest_first(source: Source) -> tuple[int, str]:
    return -(source.published or date.min).toordinal(), source.source_id


def _weak_dates(documents: list[Document]) -> tuple[Disclosure, ...]:
    phrases: dict[DatedBy | None, str] = {
        "assumption": "The date of {} was assumed, with --assume-date.",
        "file name": "The date of {} was read from the file name or address.",
        "file properties": "The date of {} is only the day on which the file was saved.",
        "guess": "The date of {} is a guess from the dates on the page.",
        None: "There is no date for {}.",
    }
    tallies = {by: sum(document.dated_by == by for document in documents) for by in phrases}
    return tuple(gap(phrases[by].format(count(n, "source"))) for by, n in tallies.items() if n)


def _unread_pages(documents: list[Document]) -> list[Disclosure]:
    partial = [
        f"{d.name} ({count(len(d.unread_pages), 'page')})" for d in documents if d.unread_pages
    ]
    return [
        gap(f"Pages that are blank or only images were not read in {', '.join(partial[:10])}.")
    ] * bool(partial)
