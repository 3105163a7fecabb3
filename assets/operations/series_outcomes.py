"""Settles questions by their own series, once the value has arrived."""

import math
import random
from datetime import UTC, date, datetime, timedelta
from itertools import takewhile
from time import monotonic

from assets.common.targets import value_of
from assets.intake.series import latest_history
from assets.operations.threshold_values import answer_for
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from resources.storage.ledger import Ledger, band_of, end_of
from resources.storage.signatures import Signatures
from resources.web.client import Web
from schemas.base import digest_of
from schemas.record import Entry, Outcome
from schemas.series import History, Target
from schemas.stops import BadInput, Stop


def poll_series(
    home: Home, web: Web, seconds: float = math.inf, *, only_files: bool = False
) -> tuple[list[Outcome], list[str]]:
    """Gives the new outcomes and the failures."""
    recorded, failures = [], []
    histories: dict[str, History] = {}  # many keys share one series
    waiting, deadline = list(_waiting(home).items()), monotonic() + seconds
    random.shuffle(waiting)  # so that none is always among those for which there is no time
    for key, (entry, target) in takewhile(lambda _: monotonic() < deadline, waiting):
        try:
            settings = (key_folder := KeyFolder(home, key)).registration().settings
            if only_files and settings.has_series and not settings.series_file:
                continue
            name = settings.series or key
            if name not in histories:
                histories[name] = _history(key_folder, web)
            outcome = _outcome(entry, target, histories[name])
        except Stop as stop:
            failures.append(f"The series of {key} could not settle it: {stop.cause}")
            continue
        if outcome and key not in _decided(home.ledger):  # the analyst may just have been quicker
            home.ledger.outcomes.append(outcome)
            recorded.append(outcome)
    return recorded, failures


def files_signature(home: Home) -> str:
    """Changes with the day, the keys that wait, and their files, so that no other tick reads."""
    signatures, folders = Signatures(), [KeyFolder(home, key) for key in _waiting(home)]
    files = {
        folder.key: signatures.of_documents(folder.registration().settings.files)
        for folder in folders
    }
    return digest_of([str(date.today()), files])


def _waiting(home: Home) -> dict[str, tuple[Entry, Target]]:
    """The keys whose series may now settle them."""
    decided, today = _decided(home.ledger), date.today()
    return {
        entry.key: (entry, target)
        for entry in home.ledger.unresolved()
        if (target := entry.target) and entry.key not in decided
        if (target.first if target.condition else target.last) < today
        if KeyFolder(home, entry.key).is_registered
    }


def _decided(ledger: Ledger) -> set[str]:
    """The keys with any row. One that the analyst reopened is theirs to settle."""
    return {row.key for row in ledger.outcomes.rows()}


def _history(key_folder: KeyFolder, web: Web) -> History:
    if history := latest_history(key_folder, web):
        return history
    raise BadInput("The key no longer has one.")


def _outcome(entry: Entry, target: Target, history: History) -> Outcome | None:
    if history.unit and target.unit and history.unit != target.unit:
        raise BadInput(f"It is now in {history.unit}, and was forecast in {target.unit}.")
    history = history.until(date.today() - timedelta(days=1))  # today has not ended
    if (value := value_of(target, history)) is None:
        return None
    rows = zip(history.days, history.values, strict=True)
    touches = (day for day, seen in rows if day >= target.first and target.is_touched_by(seen))
    now = datetime.now(UTC)
    return Outcome(
        key=entry.key,
        scenario=answer_for(value, target, entry) if target.condition else band_of(value, entry),
        value=value,
        known_at=min(now, end_of(min(entry.resolves, next(touches, date.max)))),
        recorded_at=now,
        by="series",
        reason=f"{history.name} in {history.url or history.source}, read to {history.days[-1]}",
    )
