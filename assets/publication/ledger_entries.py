"""Enters sealed revisions in the ledger. A row is read from its pack, so only a seal makes one."""

from pathlib import Path

from assets.common.series_summary import target_in
from assets.engine.run_context import RunContext
from assets.publication.receipts import read_receipt, seal_problems
from resources.storage.key_folder import KeyFolder
from resources.storage.pack_files import PackFiles
from schemas.forecast import Forecast
from schemas.intake import Question
from schemas.keys import is_fork
from schemas.markets import MarketSnapshot
from schemas.record import Entered, Entry


def enter_revisions(key_folder: KeyFolder) -> None:
    """Enters every revision that has no row, as a run may die between the seal and the ledger."""
    ledger, key = key_folder.home.ledger, key_folder.key
    is_live = not (is_fork(key) or key_folder.registration().is_back_dated)
    entered = ledger.revisions_of(key)
    unentered = [n for n in range(1, key_folder.latest_revision() + 1) if n not in entered]
    entries = filter(None, (_entry_if_intact(key_folder.pack(n)) for n in unentered))
    (ledger.live if is_live else ledger.evaluation).append(*entries)


def is_entered(_: Entered, run_context: RunContext) -> bool:
    key_folder = run_context.key_folder
    return key_folder.latest_revision() in key_folder.home.ledger.revisions_of(key_folder.key)


def _entry_if_intact(pack: Path) -> Entry | None:
    if not (receipt := read_receipt(pack)) or seal_problems(pack):
        return None
    files = PackFiles.opened(pack)
    forecast = files.one("forecast.json", Forecast)
    return Entry(
        question=files.one("question.json", Question),
        target=target_in(files),
        members=forecast.members(),
        matches=files.one("markets.json", MarketSnapshot).matches,
        **receipt.model_dump(include={"key", "revision", "sealed_at", "seal"}),
        **forecast.model_dump(
            include={"resolves", "model", "scenarios", "distribution", "edges", "unit"}
        ),
    )
