"""A host's concurrency limit and Retry-After, shared between processes through lock files."""

import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime

from filelock import FileLock, Timeout

from resources.storage.home import Home
from schemas.base import digest_of

POLL_SECONDS = 0.02


def retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return None


class Limiter:
    def __init__(self, home: Home, host: str, concurrency: int) -> None:
        self.folder = home.limits / digest_of(host)[:16]
        self.staging, self.concurrency = home.staging, concurrency

    @contextmanager
    def slot(self, cancelled: threading.Event) -> Iterator[None]:
        """Waits for a free slot and for any Retry-After. A killed process frees its slot."""
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = None
        try:
            while not cancelled.is_set():
                lock = lock or self._acquire_slot()
                if lock and time.time() >= self._not_before():
                    break
                cancelled.wait(POLL_SECONDS)
            yield
        finally:
            if lock:
                lock.release()

    def delay(self, seconds: float) -> None:
        """Makes every process wait this long before its next request to the host."""
        if seconds <= 0:
            return
        with FileLock(self.folder / "not-before.lock"):
            until = max(self._not_before(), time.time() + seconds)
            self.staging.write(self.folder / "not-before", str(until).encode(), durable=False)

    def _acquire_slot(self) -> FileLock | None:
        for number in range(self.concurrency):
            with suppress(Timeout):
                lock = FileLock(self.folder / f"seat-{number}")
                lock.acquire(timeout=0)
                return lock
        return None

    def _not_before(self) -> float:
        with suppress(FileNotFoundError, ValueError):
            return float((self.folder / "not-before").read_text())
        return 0
