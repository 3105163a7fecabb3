"""Enters sealed revisions in the ledger. A row is read from its pack, so only a seal makes one."""

from collections.abc import Iterator
from pathlib import Path

from assets.engine.run_context import RunContext
from assets.publication.receipts import read_receipt, seal_problems
from resources.storage.journal import Journal
from resources.storage.key_folder import KeyFolder
from resources.storage.pack_files import PackFiles
from schemas.forecast import Forecast
from schemas.intake import Question
from schemas.keys import is_fork
from schemas.markets import MarketSnapshot
from schemas.record import Entered, Entry


def enter_revisions(key_folder: KeyFolder) -> None:
    """Also any earlier one whose run died between the seal and the ledger."""
    entered = key_folder.home.ledger.revisions_of(key_folder.key)
    unentered = [n for n in range(1, key_folder.latest_revision() + 1) if n not in entered]
    _journal(key_folder).append(
        *(entry for n in unentered for entry in _entry_if_whole(key_folder.pack(n)))
    )


def is_entered(_: Entered, run_context: RunContext) -> bool:
    return (
        run_context.key_folder.latest_revision()
        in run_context.key_folder.home.ledger.revisions_of(run_context.key_folder.key)
    )


def _journal(key_folder: KeyFolder) -> Journal[Entry]:
    ledger = key_folder.home.ledger
    return (
        ledger.evaluation
        if is_fork(key_folder.key) or key_folder.registration().is_back_dated
        else ledger.live
    )


def _entry_if_whole(pack: Path) -> Iterator[Entry]:
    if not (receipt := read_receipt(pack)) or seal_problems(pack):
        return
    files = PackFiles.opened(pack)
    forecast = files.one("forecast.json", Forecast)
    yield Entry(
        question=files.one("question.json", Question),
        members=forecast.members(),
        matches=files.one("markets.json", MarketSnapshot).matches,
        **receipt.model_dump(include={"key", "revision", "sealed_at", "seal"}),
        **forecast.model_dump(
            include={"resolves", "model", "scenarios", "distribution", "edges", "unit"}
        ),
    )
