"""Every key's status at a glance. Each is remembered until its files or the code change."""

from functools import cache

from assets.code_version import ROOT
from resources.config import Config
from resources.home import Home
from resources.signatures import Signatures, files_under, signature
from resources.slot import Slot
from schemas.builds import Spending, Status, Usage
from schemas.stops import BadInput, NewerFormat

STATE_FILES = ("assets", "stop.json", "queued", "spending.jsonl", "in-flight", "approvals.jsonl")


def every_status(config: Config) -> list[Status]:
    home, signatures = Home(config.home), Signatures()
    statuses = []
    for slot in map(home.slot, home.key_names()):
        try:
            statuses.append(remembered_status(slot, config, signatures))
        except NewerFormat:
            raise
        except BadInput as error:  # one damaged key must not hide the others
            statuses.append(_unreadable(slot.key, error))
    return statuses


def remembered_status(slot: Slot, config: Config, signatures: Signatures) -> Status:
    folder = str(slot.folder)
    own = [
        *(f"{folder}/{name}" for name in STATE_FILES),
        str(slot.pack(0).parent),
        str(slot.home.ledger.withdrawals.path),
    ]
    inputs = signatures.of_inputs(slot, slot.registration().settings.docs)
    stamp = _code_signature() + inputs + signature(own)
    if (known := slot.status(stamp)) and not slot.is_running():
        return known
    from dagster_project.status import status_of  # it needs Dagster's asset graph

    status = status_of(slot.key, config)
    has_bad_input = status.state == "stale" and status.cause  # it may lie outside the stamp
    if status.state != "running" and not has_bad_input:
        slot.remember_status(status, stamp)
    return status


def _unreadable(key: str, error: BadInput) -> Status:
    return Status(
        key=key,
        state="failed",
        question="",
        pack=None,
        stale=[],
        cause=error.cause,
        next_action=error.next_actions[0],
        usage=Spending.of(()),
        reasons=[],
        estimate=Usage(),
    )


@cache
def _code_signature() -> str:
    kinds = (".py", ".txt", ".toml", ".j2", ".css", ".json", ".typ")
    packages = ("assets", "resources", "schemas")
    return signature(path for name in packages for path in files_under(str(ROOT / name), kinds))
