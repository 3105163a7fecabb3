"""The records that the home keeps for one key."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from resources.storage.home import Home
from resources.storage.in_flight import InFlight
from resources.storage.journal import Journal
from resources.storage.locks import is_locked
from resources.storage.pack_files import PackFiles
from schemas.activity import Activity
from schemas.approvals import Approval
from schemas.base import Stored
from schemas.builds import Build, CachedStatus, Charge, Spending, Status
from schemas.forks import Fork
from schemas.intake import Registration
from schemas.keys import check_key, is_fork
from schemas.ledgers import Decision
from schemas.priors import Priors
from schemas.publication import PackKind
from schemas.removals import PrivateMarks
from schemas.stop_records import StopRecord
from schemas.stops import BadInput, NotFound, Pause
from schemas.tickets import Cap, Ticket
from schemas.world import Interview

S = TypeVar("S", bound=Stored)

# Long enough to outlast `status`, which holds a key's lock for an instant.
LOCK_WAIT_SECONDS = 1


@dataclass(frozen=True)
class KeyFolder:
    """One key's place in the home."""

    home: Home
    key: str
    area: str = "keys"  # a back-test's questions are kept apart

    def __post_init__(self) -> None:
        check_key(self.key)

    @classmethod
    def find(cls, home: Home, typed: str) -> "KeyFolder":
        """The key with this name, or with a prefix that only it has."""
        return cls(home, home.find_key(typed))

    @cached_property
    def path(self) -> Path:
        return self.home.root / self.area / self.key

    @property
    def is_registered(self) -> bool:
        return (self.path / "registration.json").exists()

    def registration(self) -> Registration:
        if registration := self._read("registration.json", Registration):
            return registration
        raise NotFound(
            f"No question has the key {self.key}.",
            "Use `status()` to list the keys, or `ask()` to add one.",
        )

    def register(self, registration: Registration) -> None:
        if not self.is_registered or self.registration() != registration:
            self._write("registration.json", registration)

    def priors(self) -> Priors:
        return self._read("priors.json", Priors) or Priors()

    def pin(self, priors: Priors) -> None:
        self._write("priors.json", priors)

    def fork(self) -> Fork | None:
        return self._read("fork.json", Fork) if is_fork(self.key) else None

    def pin_fork(self, fork: Fork) -> None:
        if self.fork() != fork:
            self._write("fork.json", fork)

    def builds(self) -> dict[str, Build]:
        """The latest build of each asset."""
        names = (name.removesuffix(".json") for name in self._build_files())
        return {name: build for name in names if (build := self.build(name))}

    @property
    def has_builds(self) -> bool:
        return bool(self._build_files())

    def build(self, asset: str) -> Build | None:
        return self._read(f"assets/{asset}.json", Build)

    def artifact(self, asset: str, contract: type[S]) -> S | None:
        build = self.build(asset)
        return self.home.store.load(build.output, contract) if build else None

    def record_build(self, asset: str, build: Build) -> None:
        self._write(f"assets/{asset}.json", build)

    def record_charge(self, charge: Charge) -> None:
        self._charges.append(charge)

    def charges(self) -> list[Charge]:
        """Every charge: the ledger's, and those of a killed process that are yet to be entered."""
        return [*self._charges.rows(), *self.calls_in_flight.abandoned()]

    def spending(self) -> Spending:
        """All that was ever paid for under this key, or may have been."""
        return Spending.of(self.charges())

    def cap(self) -> Cap | None:
        return self._read("cap.json", Cap)

    def keep_cap(self, cap: Cap) -> None:
        self._write("cap.json", cap)

    def lift_cap(self) -> None:
        (self.path / "cap.json").unlink(missing_ok=True)

    def record_decision(self, decision: Decision) -> None:
        self._decisions.append(decision)

    def decisions(self) -> tuple[Decision, ...]:
        return self._decisions.rows()

    def stop(self) -> StopRecord | None:
        """Why the latest run stopped, if it did."""
        return self._read("stop.json", StopRecord)

    def record_stop(self, stop: StopRecord) -> None:
        if self.stop() is None:  # the first cause explains the ones that follow it
            self._write("stop.json", stop)

    def clear_stop(self) -> None:
        (self.path / "stop.json").unlink(missing_ok=True)

    def enqueue(self, ticket: Ticket | None = None) -> None:
        self._write("queued", ticket or Ticket())

    def ticket(self) -> Ticket | None:
        """The request to run the key, while it waits for the sensor."""
        return self._read("queued", Ticket)

    def cached_status(self, stamp: str) -> Status | None:
        """The status that was cached with this stamp. A damaged cache counts as none."""
        with suppress(BadInput):
            known = self._read("status", CachedStatus)
            return known.status if known and known.stamp == stamp else None
        return None

    def cache_status(self, status: Status, stamp: str) -> None:
        with suppress(OSError):  # a home that cannot be written can still be looked at
            data = CachedStatus(status=status, stamp=stamp).to_bytes()
            self.home.staging.write(self.path / "status", data, durable=False)

    def inputs_seen(self) -> str | None:
        """The signature of the files that Dagster's view of the key stands for."""
        with suppress(FileNotFoundError):
            return (self.path / "inputs").read_text()
        return None

    def note_inputs(self, signature: str) -> None:
        self.home.staging.write(self.path / "inputs", signature.encode(), durable=False)

    def activity(self) -> Activity | None:
        """What its latest run was last doing. A damaged note counts as none."""
        with suppress(BadInput):
            return self._read("activity", Activity)
        return None

    def note_activity(self, activity: Activity) -> None:
        self.home.staging.write(self.path / "activity", activity.to_bytes(), durable=False)

    def built_since(self, moment: datetime) -> set[str]:
        """The assets that a run has built or reused since then."""
        files = self.path.glob("assets/*.json")
        return {file.stem for file in files if file.stat().st_mtime >= moment.timestamp()}

    @contextmanager
    def running(self) -> Iterator[None]:
        """Holds the key for one run. The system frees the lock if the process dies."""
        lock = FileLock(self.path / "lock", thread_local=False)
        try:
            lock.acquire(timeout=LOCK_WAIT_SECONDS)
        except Timeout:
            raise Pause(
                f"Another run of {self.key} is under way.",
                f"Wait for it to end, then see `status({self.key})`.",
            ) from None
        try:
            yield
        finally:
            lock.release()

    def dequeue(self) -> None:
        (self.path / "queued").unlink(missing_ok=True)

    def begin_run(self) -> None:
        self.dequeue()
        self.clear_stop()
        self.calls_in_flight.sweep(self.record_charge)
        self.home.staging.sweep()

    def is_running(self) -> bool:
        return is_locked(self.path / "lock")

    def pack(self, revision: int, kind: PackKind = "forecast") -> Path:
        area = "packs" if kind == "forecast" else "research"
        return self.home.root.joinpath(area, self.key, f"r{revision}")

    def sealed(self, revision: int, name: str, contract: type[S]) -> S:
        """One file of a sealed revision."""
        return PackFiles.opened(self.pack(revision)).one(name, contract)

    def latest_revision(self, kind: PackKind = "forecast") -> int:
        """The number of the latest sealed revision, or 0 while nothing is sealed."""
        names = _names_in(self.pack(0, kind).parent)
        return max((int(name[1:]) for name in names if re.fullmatch(r"r\d+", name)), default=0)

    def latest_pack(self, kind: PackKind = "forecast") -> Path | None:
        revision = self.latest_revision(kind)
        return self.pack(revision, kind) if revision else None

    @property
    def approvals(self) -> Journal[Approval]:
        return Journal(self.path / "approvals.jsonl", Approval)

    @property
    def kept_decisions(self) -> Journal[Decision]:
        """A removed key's decisions, kept beside its packs so that exports still heed them."""
        return Journal(self.pack(0).parent / "decisions.jsonl", Decision)

    @property
    def kept_marks(self) -> Journal[PrivateMarks]:
        """Likewise, since a removed key no longer leads to the files that were marked."""
        return Journal(self.pack(0).parent / "private.jsonl", PrivateMarks)

    @property
    def interviews(self) -> Journal[Interview]:
        return Journal(self.path / "interviews.jsonl", Interview)

    @property
    def calls_in_flight(self) -> InFlight[Charge]:
        return InFlight(self.path / "in-flight", Charge)

    @property
    def _charges(self) -> Journal[Charge]:
        return Journal(self.path / "spending.jsonl", Charge)

    @property
    def _decisions(self) -> Journal[Decision]:
        return Journal(self.path / "decisions.jsonl", Decision)

    def _build_files(self) -> list[str]:
        return sorted(name for name in _names_in(self.path / "assets") if name.endswith(".json"))

    def _read(self, name: str, contract: type[S]) -> S | None:
        return read_record(f"{self.path}/{name}", contract)

    def _write(self, name: str, record: Stored) -> None:
        self.home.staging.write(self.path / name, record.to_bytes())


def find_revision(home: Home, name: str) -> tuple[KeyFolder, int]:
    """The key and revision that KEY or KEY:r2 names. The key may be removed, with packs kept."""
    numbered = re.fullmatch(r"(.*):r(\d{1,9})", name)
    key_folder = KeyFolder.find(home, numbered[1] if numbered else name)
    key, latest = key_folder.key, key_folder.latest_revision()
    if not latest:
        key_folder.registration()
        raise BadInput(f"{key} has no sealed forecast.", f"Use `run({key})`.")
    revision = int(numbered[2]) if numbered else latest
    if not key_folder.pack(revision).is_dir():
        raise NotFound(f"{key} has no revision {revision}.", f"The latest is {key}:r{latest}.")
    return key_folder, revision


def _names_in(folder: Path) -> list[str]:
    with suppress(FileNotFoundError, NotADirectoryError):
        return os.listdir(folder)  # noqa: PTH208
    return []


def read_record(path: Path | str, contract: type[S]) -> S | None:
    """It avoids pathlib, which would take as long as the reading, for every build of every key."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            return contract.model_validate_json(file.read())
    except FileNotFoundError:
        return None
    except ValidationError:
        raise BadInput(
            f"{path} is damaged.", "Restore it, or remove it and ask the question again."
        ) from None
