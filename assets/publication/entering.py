"""Enters sealed revisions in the ledger. A row is read from its pack, so only a seal makes one."""

from collections.abc import Iterator
from pathlib import Path

from assets.publication.receipts import read_receipt, seal_problems
from resources.journal import Journal
from resources.pack_files import PackFiles
from resources.slot import Slot
from resources.workbench import Workbench
from schemas.forecast import Forecast
from schemas.intake import Question
from schemas.keys import is_fork
from schemas.markets import MarketSnapshot
from schemas.record import Entered, Entry


def enter_revisions(slot: Slot) -> None:
    """Also any earlier one whose run died between the seal and the ledger."""
    entered = slot.home.ledger.revisions_of(slot.key)
    unentered = [n for n in range(1, slot.latest_revision() + 1) if n not in entered]
    _journal(slot).append(*(entry for n in unentered for entry in _entry_if_whole(slot.pack(n))))


def is_entered(_: Entered, bench: Workbench) -> bool:
    return bench.slot.latest_revision() in bench.slot.home.ledger.revisions_of(bench.slot.key)


def _journal(slot: Slot) -> Journal[Entry]:
    ledger = slot.home.ledger
    return (
        ledger.evaluation if is_fork(slot.key) or slot.registration().is_back_dated else ledger.live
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
