"""A host's limits, kept in files so that they hold for every process that shares the home."""

import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from pathlib import Path

from filelock import FileLock, Timeout

from resources.storage.staging import Staging

POLL_SECONDS = 0.02


def retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return None


@dataclass(frozen=True)
class Limiter:
    folder: Path
    staging: Staging
    seats: int

    @contextmanager
    def seat(self, give_up: threading.Event) -> Iterator[None]:
        """Waits for a free seat and for any Retry-After. A killed holder frees its seat."""
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = None
        try:
            while not give_up.is_set() and not (
                (lock := lock or self._free_seat()) and self._may_send()
            ):
                give_up.wait(POLL_SECONDS)
            yield
        finally:
            if lock:
                lock.release()

    def hold_off(self, seconds: float) -> None:
        if seconds <= 0:
            return
        with FileLock(self.folder / "not-before.lock"):
            until = max(self._not_before(), time.time() + seconds)
            self.staging.write(self.folder / "not-before", str(until).encode(), durable=False)

    def _free_seat(self) -> FileLock | None:
        for number in range(self.seats):
            with suppress(Timeout):
                lock = FileLock(self.folder / f"seat-{number}")
                lock.acquire(timeout=0)
                return lock
        return None

    def _may_send(self) -> bool:
        return time.time() >= self._not_before()

    def _not_before(self) -> float:
        try:
            return float((self.folder / "not-before").read_text())
        except (FileNotFoundError, ValueError):
            return 0
