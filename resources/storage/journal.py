"""A ledger file: JSON Lines that only grow."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, Generic, TypeVar

from filelock import FileLock
from pydantic import ValidationError
from pydantic_core import from_json

from resources.storage.permissions import create_home
from schemas.base import Stored
from schemas.stops import BadInput

S = TypeVar("S", bound=Stored)

# An editor adds white space, and a power cut can leave zeros in place of what was being written.
PADDING = b" \t\r\n\0"
TAIL_BYTES = 65_536


class DamagedLedger(BadInput):
    """A row may be missing, so nothing that depends on the ledger can go on."""


@dataclass(frozen=True)
class Journal(Generic[S]):
    """An append-only file of one kind of row. `home` is created first, if it is given."""

    path: Path
    contract: type[S]
    home: Path | None = None

    @property
    def torn(self) -> Path:
        """The file that keeps torn lines. Nothing reads it."""
        return self.path.with_suffix(".torn")

    def append(self, *rows: S) -> None:
        """Adds rows durably. It works on a damaged ledger too, so that a paid call is entered."""
        # The line break comes first, since the file may not end with one.
        data = b"".join(b"\n" + row.model_dump_json().encode() for row in rows)
        if self.home:
            create_home(self.home)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self.path}.lock"), self.path.open("a+b") as file:
            self._move_torn_line(file)
            _write_durably(file, data)

    def rows(self) -> tuple[S, ...]:
        """Every row. Raises DamagedLedger for a line that is no row, except a torn last one."""
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return ()
        return _read(self, status.st_size, status.st_mtime_ns)

    def _move_torn_line(self, file: BinaryIO) -> None:
        """Sets a half-written last line aside. With a row after it, it would look like damage."""
        size, tail = file.seek(0, os.SEEK_END), b""
        while len(tail) < size and b"\n" not in tail.rstrip(PADDING):
            file.seek(max(0, size - 2 * len(tail) - TAIL_BYTES))
            tail = file.read()
        if torn := tail[_end_of_rows(tail) :]:
            if torn.strip(PADDING):
                with self.torn.open("ab") as kept:
                    _write_durably(kept, torn.strip(PADDING) + b"\n")
            file.truncate(size - len(torn))


def _write_durably(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.flush()
    os.fsync(file.fileno())


@lru_cache(maxsize=16)
def _read(journal: Journal[Any], *_version: int) -> tuple[Any, ...]:
    return tuple(_parse(journal.path.read_bytes(), journal))


def _parse(data: bytes, journal: Journal[S]) -> Iterator[S]:
    lines = data[: _end_of_rows(data)].removeprefix(BOM_UTF8).splitlines()
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                yield journal.contract.model_validate_json(line)
        except ValidationError:
            raise _damage(line, number, journal) from None


def _end_of_rows(data: bytes) -> int:
    """Where the padding starts, or the torn last line if there is one."""
    data = data.rstrip(PADDING)
    start = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
    is_torn = _is_cut_off(data[start:].removeprefix(BOM_UTF8))
    return len(data[:start].rstrip(b"\r\n")) if is_torn else len(data)


def _is_cut_off(line: bytes) -> bool:
    """Whether it is the start of a JSON object, and has no other fault."""
    try:
        from_json(line.rstrip(PADDING))
    except ValueError as error:
        return line.startswith(b"{") and str(error).startswith("EOF while parsing")
    return False


def _damage(line: bytes, number: int, journal: Journal[Any]) -> DamagedLedger:
    where = f"Line {number} of {journal.path}"
    if _is_cut_off(line):
        return DamagedLedger(
            f"{where} is cut off, so a row may be missing.",
            f"Restore that line from a backup. If a crash cut it off, its row was never recorded: "
            f"move the line to {journal.torn.name} beside it. Every other row is kept.",
        )
    return DamagedLedger(
        f"{where} is damaged or was edited, so a row may be missing.",
        "Correct that line, or restore it from a backup, and save the file as UTF-8. "
        "Or delete the line, and enter what it recorded again.",
    )
