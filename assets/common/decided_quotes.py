"""Finds the passage under a claim that the analyst has decided on."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from resources.storage.key_folder import KeyFolder
from resources.storage.pack_files import PackFiles
from schemas.actors import ActorLane
from schemas.ledgers import ClaimReviews, Decision
from schemas.research import Claim, Claims, Evidence, Passage
from schemas.stops import Refusal


def with_quotes(decisions: Sequence[Decision], key_folder: KeyFolder) -> list[Decision]:
    """Format 1 recorded only a claim's id, so its quote is looked up once and then remembered."""
    store, quoted = key_folder.home.store, []
    for made in decisions:
        if made.subject.startswith("clm_") and not made.quote:
            quote = store.recall("quotes", made.subject)
            if not quote and (quote := _find_quote(made.subject, key_folder)):
                store.remember("quotes", made.subject, quote)
            made = made.model_copy(update={"quote": quote})
        quoted.append(made)
    return quoted


def _find_quote(claim_id: str, key_folder: KeyFolder) -> str | None:
    for revision in range(key_folder.latest_revision(), 0, -1):
        with suppress(Refusal):  # a pack that was moved or damaged
            files = PackFiles.opened(key_folder.pack(revision))
            sealed = _quotes(
                files.rows("claims.jsonl", Claim), files.rows("evidence.jsonl", Passage)
            )
            if claim_id in sealed:
                return sealed[claim_id]
    return current_quotes(key_folder).get(claim_id)


def current_quotes(key_folder: KeyFolder) -> dict[str, str]:
    claims, reviews = (
        key_folder.artifact("claims", Claims),
        key_folder.artifact("claim_reviews", ClaimReviews),
    )
    evidence, lane = (
        key_folder.artifact("evidence", Evidence),
        key_folder.artifact("actor_lane", ActorLane),
    )
    if not (claims and reviews and evidence and lane):
        return {}
    return _quotes([*claims.claims, *reviews.replacements], [*evidence.passages, *lane.passages])


def _quotes(claims: Iterable[Claim], passages: Iterable[Passage]) -> dict[str, str]:
    by_id = {passage.evidence_id: passage.quote for passage in passages}
    return {c.claim_id: by_id[c.evidence_ids[0]] for c in claims if c.evidence_ids[0] in by_id}
