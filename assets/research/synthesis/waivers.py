"""The checks that a user may set aside."""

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
    """A waiver without a compensating control waives nothing."""
    offer = f" Or waive it: `review(KEY, waive={name}, reason=…, control=…)`."
    found = disclosed_check(name, problems, next_action + offer * blocks, blocks=blocks)
    waiver = closures.active_waivers.get(name)
    if problems and waiver and waiver.control:
        return found.model_copy(
            update={"status": "waived", "waiver_id": waiver.waiver_id, "next_action": None}
        )
    return found
