"""Keeps the caps that a key was asked with until it is sealed, however many runs that takes."""

from resources.storage.key_folder import KeyFolder
from schemas.tickets import Cap


def ask_with(key_folder: KeyFolder, given: Cap | None) -> None:
    """Applies a new request's cap. It replaces the key's, and with none a spent cap is lifted."""
    if given:
        key_folder.keep_cap(given)
    else:
        lift_if_reached(key_folder)


def lift_if_reached(key_folder: KeyFolder) -> None:
    """Removes a cap at which a run has paused, since running again means to go on."""
    if (cap := key_folder.cap()) and cap.reached:
        key_folder.lift_cap()


def standing_cap(key_folder: KeyFolder, of_this_run: Cap | None) -> Cap | None:
    """The cap that holds the key. A key that has none takes on this run's."""
    if of_this_run and not key_folder.cap():
        key_folder.keep_cap(of_this_run)
    return key_folder.cap()
