"""Lists a key's documents, claims and actors for the analyst, who may see all of them."""

from collections import Counter
from collections.abc import Iterator

from assets.common.exclusions import Exclusions
from assets.intake.documents import store_documents
from assets.research.sources import SourceDecision, as_sources, decide_admissions
from dagster_project.services.defaults import home_of
from resources.config import Config
from resources.storage.key_folder import KeyFolder
from schemas.actors import Actor, ActorDossier, ActorLane
from schemas.intake import Document, Documents, Exemplar
from schemas.lanes import Lanes
from schemas.ledgers import ClaimReviews, Closures, ReviewedClaims
from schemas.listings import ListedClaim, ListedSource
from schemas.research import Claims, Evidence, Source
from schemas.series import History, Series
from schemas.wording import count


def list_sources(key: str, config: Config | None = None) -> list[ListedSource]:
    """Lists the files and pages of the last run, with the decisions made since."""
    key_folder = _researched(key, config)
    registration, store = key_folder.registration(), key_folder.home.store
    as_of = registration.question.as_of
    found = key_folder.artifact("documents", Documents) or store_documents(registration, store)
    lanes = key_folder.artifact("lanes", Lanes) or Lanes()
    exemplar = key_folder.artifact("exemplar", Exemplar)
    exclusions = Exclusions(key_folder.decisions(), key_folder.home.ledger.standing_withdrawals())
    decided = decide_admissions(found, lanes, as_of, store, exemplar, exclusions)
    decided.sort(key=lambda one: bool(one.cause or one.strike))  # the ledger's ids come first
    sources = as_sources([one.document for one in decided], as_of, found.documents)
    parts = key_folder.artifact("evidence", Evidence), key_folder.artifact("actor_lane", ActorLane)
    quoted = {p.evidence_id: p.source_id for part in parts if part for p in part.passages}
    quotes = Counter(quoted.values())
    unread = {file.name: file.cause for file in (*found.skipped, *lanes.skipped)}
    series = key_folder.artifact("series", Series) or Series()
    listed = (_listed(*pair, quotes) for pair in zip(decided, sources, strict=True))
    return [
        *([_listed_series(series.history, series.source_id)] if series.history else []),
        *(one for one in listed if not (one.used and one.source_id == series.source_id)),
        *(ListedSource(name=name, cause=cause) for name, cause in unread.items()),
    ]


def list_claims(key: str, config: Config | None = None) -> list[ListedClaim]:
    """Lists the claims of the last run, with those that a check or the analyst set aside."""
    key_folder = _researched(key, config)
    claims = key_folder.artifact("claims", Claims)
    closures = key_folder.artifact("closures", Closures)
    reviews = key_folder.artifact("claim_reviews", ClaimReviews)
    if not (claims and reviews and closures):
        return []
    reviewed = ReviewedClaims(claims, reviews, closures)
    return [
        ListedClaim(
            accepted=claim_id in reviewed.accepted,
            **claim.model_dump(include=set(ListedClaim.model_fields)),
        )
        for claim_id, claim in reviewed.every_claim.items()
    ]


def list_actors(key: str, config: Config | None = None) -> list[Actor]:
    dossier = _researched(key, config).artifact("actor_dossier", ActorDossier)
    return list(dossier.actors) if dossier else []


def _researched(key: str, config: Config | None) -> KeyFolder:
    """The key that holds the research: a fork's base, or else the key itself."""
    key_folder = KeyFolder.find(home_of(config), key)
    key_folder.registration()
    return KeyFolder(key_folder.home, key_folder.key.partition("~")[0])


def _listed_series(history: History, source_id: str | None) -> ListedSource:
    values = count(len(history.values), f"{history.frequency} value")
    return ListedSource(
        name=history.source,
        source_id=source_id,
        used=True,
        is_private=history.is_private,
        series=f"“{history.name}”, {values} from {history.days[0]} to {history.days[-1]}",
    )


def _listed(decided: SourceDecision, source: Source, quotes: Counter[str]) -> ListedSource:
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
