"""Checks the user's decisions, and adds them to the key's ledger."""

from collections.abc import Mapping, Sequence
from typing import get_args

from resources.home import Slot
from schemas.keys import is_fork
from schemas.ledgers import ClaimReviews, Contradictions, Decision, Waivable
from schemas.stops import BadInput

LONGEST_REASON = 500


def decide(slot: Slot, subjects: Mapping[str, Sequence[str]], reason: str, control: str) -> None:
    """`subjects` are by the status to give them. One bad decision records none."""
    slot.registration()
    if subjects and is_fork(slot.key):
        raise BadInput("A fork keeps its base's research.", "Review the base, and fork it again.")
    reason, control = " ".join(reason.split()), " ".join(control.split())
    if subjects and not 0 < len(reason) <= LONGEST_REASON:
        raise BadInput(
            f"A decision needs a reason of up to {LONGEST_REASON} characters.", "Give --reason."
        )
    if "waived" in subjects and not 0 < len(control) <= LONGEST_REASON:
        raise BadInput(
            "A waiver needs a compensating control.",
            "Say with --control what makes up for the check.",
        )
    named = [subject for listed in subjects.values() for subject in set(listed)]
    if len(named) > len(set(named)):
        raise BadInput("Two opposite decisions name one subject.", "Give only one of them.")
    decisions = [
        Decision(
            subject=_checked(slot, subject, status),
            status=status,
            reason=reason,
            control=control or None,
        )
        for status, listed in subjects.items()
        for subject in listed
    ]
    for decision in decisions:
        slot.record_decision(decision)


def _checked(slot: Slot, subject: str, status: str) -> str:
    if status in ("waived", "withdrawn"):
        if subject not in get_args(Waivable):
            raise BadInput(
                f"The check {subject!r} cannot be waived.",
                f"Those that can are {', '.join(get_args(Waivable))}.",
            )
    elif status in ("accepted", "rejected"):
        reviews = slot.artifact("claim_reviews", ClaimReviews)
        if not reviews or subject not in {review.claim_id for review in reviews.reviews}:
            raise BadInput(
                f"{slot.key} has no claim {subject!r}.", "Copy its id, clm_…, from the report."
            )
    else:
        found = slot.artifact("contradictions", Contradictions)
        if not found or subject not in {c.contradiction_id for c in found.contradictions}:
            raise BadInput(
                f"{slot.key} has no contradiction {subject!r}.",
                "Copy its id, ctr_…, from the report.",
            )
    return subject
