"""A circuit breaker: once a call gives up on a provider, others stop waiting and fail fast."""

import threading
import time

from schemas.stops import Stop

COOL_DOWN_SECONDS = 300


class CircuitBreaker:
    def __init__(self) -> None:
        self.opened = threading.Event()
        self._cause: Stop | None = None
        self._until = 0.0
        self._failing_since: float | None = None

    def note_failure(self) -> float:
        """Records a failure. Returns the seconds for which every attempt has been failing."""
        self._failing_since = since = self._failing_since or time.monotonic()
        return time.monotonic() - since

    def note_success(self) -> None:
        self._failing_since = None

    def open(self, cause: Stop) -> None:
        if not self.opened.is_set():
            self._cause, self._until = cause, time.monotonic() + COOL_DOWN_SECONDS
            self._failing_since = None
            self.opened.set()

    def check(self) -> None:
        """Raises the error that opened the breaker, until the cool-down has passed."""
        if time.monotonic() > self._until:
            self.opened.clear()
        if self._cause and self.opened.is_set():
            raise type(self._cause)(self._cause.cause, *self._cause.next_actions)
