"""Lists a key's documents for the analyst, who may see the names of later ones too."""

from collections import Counter
from collections.abc import Iterator

from assets.intake.documents import store_documents
from assets.research.sources import Admission, as_sources, decide_admissions
from assets.research.striking import Bans
from resources.slot import Slot
from schemas.actors import ActorLane
from schemas.intake import Document, Documents, Exemplar
from schemas.lanes import Lanes
from schemas.listings import ListedSource
from schemas.research import Evidence, Source
from schemas.wording import count


def list_sources(slot: Slot) -> list[ListedSource]:
    """As the last run read them, with the decisions made since. A fork has its base's."""
    slot.registration()
    slot = slot.home.slot(slot.key.partition("~")[0])
    registration, store = slot.registration(), slot.home.store
    as_of = registration.question.as_of
    found = slot.artifact("documents", Documents) or store_documents(registration, store)
    lanes, exemplar = slot.artifact("lanes", Lanes) or Lanes(), slot.artifact("exemplar", Exemplar)
    bans = Bans(slot.decisions(), slot.home.ledger.standing_withdrawals())
    decided = decide_admissions(found, lanes, as_of, store, exemplar, bans)
    decided.sort(key=lambda one: bool(one.cause or one.strike))  # the ledger's ids come first
    sources = as_sources([one.document for one in decided], as_of, found.documents)
    parts = slot.artifact("evidence", Evidence), slot.artifact("actor_lane", ActorLane)
    quoted = {p.evidence_id: p.source_id for part in parts if part for p in part.passages}
    quotes = Counter(quoted.values())
    unread = {file.name: file.cause for file in (*found.skipped, *lanes.skipped)}
    return [
        *(_listed(*pair, quotes) for pair in zip(decided, sources, strict=True)),
        *(ListedSource(name=name, cause=cause) for name, cause in unread.items()),
    ]


def _listed(decided: Admission, source: Source, quotes: Counter[str]) -> ListedSource:
    document, cause, strike = decided
    if strike:
        cause = f"was {'withdrawn' if strike.withdrawal else 'struck'}: {strike.reason}"
    elif not cause and source.tier == "S4":
        cause = "is from a site that is never cited"
    return ListedSource(
        source_id=strike.source_id if strike else None if cause else source.source_id,
        used=not cause,
        cause=cause,
        passages=0 if cause else quotes[source.source_id],
        notes=tuple(notes_on(document)),
        **document.model_dump(include=set(ListedSource.model_fields)),
    )


def notes_on(document: Document) -> Iterator[str]:
    if document.written_between:
        yield "written between {} and {}".format(*document.written_between)
    if document.revised:
        yield f"revised on {document.revised}"
    if document.later_parts:
        yield f"{count(document.later_parts, 'later part')} left out"
    if document.withheld:
        yield f"{count(len(document.withheld), 'passage')} withheld for repeating a struck source"
    if document.ocr_pages:
        yield f"{count(len(document.ocr_pages), 'page')} read by OCR"
    if document.unread_pages:
        yield f"{count(len(document.unread_pages), 'page')} blank or unread"
    if document.encoding:
        yield f"decoded as {document.encoding}"
    if document.language != "en":
        yield f"language: {document.language}"
