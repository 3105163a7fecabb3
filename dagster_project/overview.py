"""Every key's status at a glance. Each is remembered until its files or the code change."""

from functools import cache

from assets.code_version import ROOT
from resources.config import Config
from resources.home import Home
from resources.signatures import Signatures, files_under, signature
from resources.slot import Slot
from schemas.builds import Status

STATE_FILES = ("assets", "stop.json", "queued", "spending.jsonl", "approvals.jsonl")


def every_status(config: Config) -> list[Status]:
    home, signatures = Home(config.home), Signatures()
    return [remembered_status(home.slot(key), config, signatures) for key in home.key_names()]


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
    if status.state != "running":
        slot.remember_status(status, stamp)
    return status


@cache
def _code_signature() -> str:
    kinds = (".py", ".txt", ".toml", ".j2", ".css", ".json", ".typ")
    packages = ("assets", "resources", "schemas")
    return signature(path for name in packages for path in files_under(str(ROOT / name), kinds))
