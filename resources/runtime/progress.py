"""Logs progress to one logger, which the CLI prints and Dagster's event log keeps."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

SECONDS_BETWEEN_LINES = 5

log = logging.getLogger("forecastle")


def track(items: Iterable[T], label: str, total: int) -> Iterator[T]:
    """Yields the items, and logs a progress line every few seconds if the work is slow."""
    last_line = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            log.info("%s: %d of %d", label, done, total)
            last_line = time.monotonic()
        yield item
