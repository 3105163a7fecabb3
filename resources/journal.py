"""A ledger file: JSON Lines that only grow."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from filelock import FileLock
from pydantic import ValidationError

from schemas.base import Stored
from schemas.stops import BadInput

S = TypeVar("S", bound=Stored)


@dataclass(frozen=True)
class Journal(Generic[S]):
    path: Path
    contract: type[S]

    def append(self, *rows: S) -> None:
        # The line break comes first, so that a line torn by a crash cannot spoil the next.
        data = b"".join(b"\n" + row.model_dump_json().encode() for row in rows)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self.path}.lock"), self.path.open("ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    def rows(self) -> tuple[S, ...]:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return ()
        return _read(self, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=16)
def _read(journal: Journal[Any], *_version: int) -> tuple[Any, ...]:
    return tuple(_parse(journal.path.read_bytes().split(b"\n"), journal))


def _parse(lines: Iterable[bytes], journal: Journal[S]) -> Iterator[S]:
    for number, line in enumerate(lines, start=1):
        try:
            yield journal.contract.model_validate_json(line)
        except ValidationError as error:
            if error.errors()[0]["type"] != "json_invalid":  # a torn line was never recorded
                raise BadInput(
                    f"Line {number} of {journal.path} was edited.", "Restore that line."
                ) from None
