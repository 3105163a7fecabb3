"""Looks up the quote behind a claim that the analyst has accepted or rejected."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from resources.storage.key_folder import KeyFolder
from resources.storage.pack_files import PackFiles
from schemas.actors import ActorLane
from schemas.ledgers import ClaimReviews, Decision
from schemas.research import Claim, Claims, Evidence, Passage
from schemas.stops import Refusal


def with_quotes(decisions: Sequence[Decision], key_folder: KeyFolder) -> list[Decision]:
    """Fills in the quote of each format 1 decision, which recorded only a claim's id."""
    store, quoted = key_folder.home.store, []
    for decision in decisions:
        if decision.subject.startswith("clm_") and not decision.quote:
            quote = store.recall("quotes", decision.subject)
            if not quote and (quote := _find_quote(decision.subject, key_folder)):
                store.remember("quotes", decision.subject, quote)
            decision = decision.model_copy(update={"quote": quote})
        quoted.append(decision)
    return quoted


def _find_quote(claim_id: str, key_folder: KeyFolder) -> str | None:
    for revision in range(key_folder.latest_revision(), 0, -1):
        with suppress(Refusal):  # a pack that was moved or damaged
            files = PackFiles.opened(key_folder.pack(revision))
            claims = files.rows("claims.jsonl", Claim)
            sealed = _quotes(claims, files.rows("evidence.jsonl", Passage))
            if claim_id in sealed:
                return sealed[claim_id]
    return current_quotes(key_folder).get(claim_id)


def current_quotes(key_folder: KeyFolder) -> dict[str, str]:
    claims = key_folder.artifact("claims", Claims)
    reviews = key_folder.artifact("claim_reviews", ClaimReviews)
    evidence = key_folder.artifact("evidence", Evidence)
    lane = key_folder.artifact("actor_lane", ActorLane)
    if not (claims and reviews and evidence and lane):
        return {}
    return _quotes([*claims.claims, *reviews.replacements], [*evidence.passages, *lane.passages])


def _quotes(claims: Iterable[Claim], passages: Iterable[Passage]) -> dict[str, str]:
    by_id = {passage.evidence_id: passage.quote for passage in passages}
    return {c.claim_id: by_id[c.evidence_ids[0]] for c in claims if c.evidence_ids[0] in by_id}
