"""Builds the checks that the user may waive."""

from collections.abc import Sequence

from schemas.base import Disclosure
from schemas.gates import Check, disclosed_check
from schemas.ledgers import Closures, Waivable


def waivable(
    name: Waivable,
    problems: Sequence[Disclosure],
    next_action: str,
    closures: Closures,
    *,
    blocks: bool,
) -> Check:
    """A check that counts as waived if the user gave a waiver with a compensating control."""
    if blocks:
        next_action += f" Or waive it: `review(KEY, waive={name}, reason=…, control=…)`."
    found = disclosed_check(name, problems, next_action, blocks=blocks)
    waiver = closures.active_waivers.get(name)
    if problems and waiver and waiver.control:
        waived = {"status": "waived", "waiver_id": waiver.waiver_id, "next_action": None}
        return found.model_copy(update=waived)
    return found
