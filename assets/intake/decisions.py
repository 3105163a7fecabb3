"""Checks the user's decisions, and adds them to the key's ledger."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import get_args

from resources.pack_files import PackFiles
from resources.slot import Slot
from schemas.actors import ActorLane, actor_named
from schemas.keys import is_fork
from schemas.ledgers import ClaimReviews, Contradictions, Decision, Status, Waivable
from schemas.research import Claim, Claims, Evidence, Passage, Source, SourceLedger
from schemas.stops import BadInput, Refusal

LONGEST_REASON = 500


def decide(slot: Slot, subjects: Mapping[Status, Sequence[str]], reason: str, control: str) -> None:
    """`subjects` are by the status to give them. One bad decision records none."""
    slot.registration()
    if not (subjects := {status: listed for status, listed in subjects.items() if listed}):
        return
    if is_fork(slot.key):
        raise BadInput("A fork keeps its base's research.", "Review the base, and fork it again.")
    reason, control = checked_reason(reason), " ".join(control.split())
    if "waived" in subjects and not 0 < len(control) <= LONGEST_REASON:
        raise BadInput(
            "A waiver needs a compensating control.",
            "Say with --control what makes up for the check.",
        )
    named = {
        (FINDERS[status](slot, text), status): None
        for status in subjects
        for text in subjects[status]
    }
    if len(named) > len({subject for subject, _ in named}):
        raise BadInput("Two opposite decisions name one subject.", "Give only one of them.")
    texts = {source.source_id: source.texts[-1] for source in sources_of(slot)}
    quotes = _current_quotes(slot)
    for subject, status in named:
        row = {"subject": subject, "status": status, "reason": reason, "control": control or None}
        row |= {"text": texts.get(subject), "quote": quotes.get(subject)}
        slot.record_decision(Decision.model_validate(row))


def checked_reason(typed: str) -> str:
    if not 0 < len(reason := " ".join(typed.split())) <= LONGEST_REASON:
        raise BadInput(
            f"A decision needs a reason of up to {LONGEST_REASON} characters.", "Give --reason."
        )
    return reason


def sources_of(slot: Slot) -> tuple[Source, ...]:
    ledger = slot.artifact("source_ledger", SourceLedger)
    return ledger.sources if ledger else ()


def with_quotes(decisions: Sequence[Decision], slot: Slot) -> list[Decision]:
    """Format 1 recorded only a claim's id, so its quote is looked up once and then remembered."""
    store, quoted = slot.home.store, []
    for made in decisions:
        if made.subject.startswith("clm_") and not made.quote:
            quote = store.recall("quotes", made.subject)
            if not quote and (quote := _find_quote(made.subject, slot)):
                store.remember("quotes", made.subject, quote)
            made = made.model_copy(update={"quote": quote})
        quoted.append(made)
    return quoted


def _find_quote(claim_id: str, slot: Slot) -> str | None:
    for revision in range(slot.latest_revision(), 0, -1):
        with suppress(Refusal):  # a pack that was moved or damaged
            files = PackFiles.opened(slot.pack(revision))
            sealed = _quotes(
                files.rows("claims.jsonl", Claim), files.rows("evidence.jsonl", Passage)
            )
            if claim_id in sealed:
                return sealed[claim_id]
    return _current_quotes(slot).get(claim_id)


def _current_quotes(slot: Slot) -> dict[str, str]:
    claims, reviews = slot.artifact("claims", Claims), slot.artifact("claim_reviews", ClaimReviews)
    evidence, lane = slot.artifact("evidence", Evidence), slot.artifact("actor_lane", ActorLane)
    if not (claims and reviews and evidence and lane):
        return {}
    return _quotes([*claims.claims, *reviews.replacements], [*evidence.passages, *lane.passages])


def _quotes(claims: Iterable[Claim], passages: Iterable[Passage]) -> dict[str, str]:
    by_id = {passage.evidence_id: passage.quote for passage in passages}
    return {c.claim_id: by_id[c.evidence_ids[0]] for c in claims if c.evidence_ids[0] in by_id}


def _check(slot: Slot, name: str) -> str:
    if name not in get_args(Waivable):
        raise BadInput(
            f"The check {name!r} cannot be waived.",
            f"Those that can are {', '.join(get_args(Waivable))}.",
        )
    return name


def _claim(slot: Slot, claim_id: str) -> str:
    reviews = slot.artifact("claim_reviews", ClaimReviews)
    if not reviews or claim_id not in {review.claim_id for review in reviews.reviews}:
        raise BadInput(f"{slot.key} has no claim {claim_id!r}.", "Copy its id, clm_…, from `why`.")
    return claim_id


def _contradiction(slot: Slot, name: str) -> str:
    found = slot.artifact("contradictions", Contradictions)
    if not found or name not in {c.contradiction_id for c in found.contradictions}:
        raise BadInput(
            f"{slot.key} has no contradiction {name!r}.", "Copy its id, ctr_…, from the report."
        )
    return name


def _source(slot: Slot, name: str) -> str:
    known = {made.subject: made.subject for made in slot.decisions() if made.status == "struck"}
    known |= {n: s.source_id for s in sources_of(slot) for n in (s.source_id, s.url) if n}
    if name not in known:
        raise BadInput(f"{slot.key} has no source {name!r}.", "Copy its id, src_…, from `why`.")
    return known[name]


def _actor(slot: Slot, name: str) -> str:
    lane = slot.artifact("actor_lane", ActorLane)
    return actor_named(name, lane.cast if lane else ()).name


def _new_actor(slot: Slot, typed: str) -> str:
    """A role is made of quotes, so someone whom no source names cannot have one."""
    name = " ".join(typed.split())
    for made in slot.decisions():
        if made.status == "dropped" and f" {name.casefold()} " in f" {made.subject.casefold()} ":
            return made.subject
    pattern = re.compile(rf"\b{re.escape(name)}\b", re.IGNORECASE)
    for source in sources_of(slot) if len(name) > 1 else ():
        if found := pattern.search(f"{source.author or ''}\n{slot.home.store.text(source.sha256)}"):
            return found[0]
    raise BadInput(f"No source of {slot.key} names {name!r}.", "Add a document that does.")


FINDERS: dict[str, Callable[[Slot, str], str]] = {
    **dict.fromkeys(("waived", "withdrawn"), _check),
    **dict.fromkeys(("accepted", "rejected"), _claim),
    **dict.fromkeys(("resolved", "preserved"), _contradiction),
    **dict.fromkeys(("struck", "restored"), _source),
    "dropped": _actor,
    "added": _new_actor,
}
