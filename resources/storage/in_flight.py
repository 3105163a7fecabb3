"""Records of work in flight, from which other processes can tell whether its owner was killed."""

import fcntl
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from pydantic import ValidationError

from schemas.base import Record

R = TypeVar("R", bound=Record)


class _Entry(NamedTuple, Generic[R]):
    path: Path
    record: R
    is_alive: bool


@dataclass(frozen=True)
class InFlight(Generic[R]):
    """Each record is a file that its owner keeps locked. The system frees a dead owner's lock."""

    folder: Path
    contract: type[R]

    @contextmanager
    def holding(self, record: R) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / f"{uuid.uuid4().hex}.flight"
        with path.open("wb", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            try:
                file.write(record.to_bytes())
                yield
            finally:
                path.unlink(missing_ok=True)

    def alive(self) -> list[R]:
        return [entry.record for entry in self._entries() if entry.is_alive]

    def abandoned(self) -> list[R]:
        return [entry.record for entry in self._entries() if not entry.is_alive]

    def sweep(self, settle: Callable[[R], None]) -> None:
        """Settles and removes each record of a dead owner. Only one caller may do so at a time."""
        for entry in self._entries():
            if not entry.is_alive:
                settle(entry.record)
                entry.path.unlink()

    def _entries(self) -> list[_Entry[R]]:
        entries = []
        for path in self.folder.glob("*.flight"):
            # It may have just ended, or have only just been made.
            with suppress(FileNotFoundError, ValidationError), path.open("rb") as file:
                record = self.contract.model_validate_json(file.read())
                try:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    entries.append(_Entry(path, record, is_alive=True))
                    continue
                if os.fstat(file.fileno()).st_nlink:
                    entries.append(_Entry(path, record, is_alive=False))
        return entries
