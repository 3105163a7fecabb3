"""Keeps the caps that a key was asked with until it is sealed, however many runs that takes."""

from resources.slot import Slot
from schemas.tickets import Cap


def ask_with(slot: Slot, given: Cap | None) -> None:
    """For a new request. It replaces the key's cap if it gives one, or else lifts a spent one."""
    if given:
        slot.keep_cap(given)
    else:
        lift_if_reached(slot)


def lift_if_reached(slot: Slot) -> None:
    """Whoever runs a key again after it has paused at its cap means it to go on."""
    if (cap := slot.cap()) and cap.reached:
        slot.lift_cap()


def standing_cap(slot: Slot, of_this_run: Cap | None) -> Cap | None:
    """A key that has none takes on this run's."""
    if of_this_run and not slot.cap():
        slot.keep_cap(of_this_run)
    return slot.cap()
