"""Sends requests at each host's pace, which holds for every process that shares the home."""

import threading
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from resources.config import Config
from resources.runtime.limiter import Limiter
from resources.storage.home import Home
from resources.web import transport
from resources.web.transport import Failure, Reply, Request
from schemas.base import digest_of
from schemas.stops import INTERRUPTED, Pause

SEATS = 4
LONGEST_WAIT = 30
# Seconds between requests, from each service's limit for callers with no key.
PACE = {"api.gdeltproject.org": 5, "web.archive.org": 2.5, "api.semanticscholar.org": 1}
WIKIPEDIA_PACE, ANONYMOUS_WIKIPEDIA_PACE = 0.3, 6


@dataclass(frozen=True)
class HostThrottle:
    config: Config
    halted: threading.Event = field(default_factory=threading.Event)

    def send(
        self, request: Request, seconds: float, address: str | None = None, delay: float = 0
    ) -> Reply:
        host, home = urlsplit(request.url).netloc, Home(self.config.home)
        pace = min(max(delay, self._pace_of(host)), LONGEST_WAIT)
        limiter = Limiter(home.limits / digest_of(host)[:16], home.staging, 1 if pace else SEATS)
        with limiter.seat(self.halted):
            if self.halted.is_set():
                raise Pause(INTERRUPTED, "Run the key again.")
            try:
                reply = transport.send(request, seconds, address)
            except Failure:
                limiter.hold_off(pace)
                raise
            asked = reply.retry_after if reply.may_pass else None
            limiter.hold_off(max(pace, asked if asked and asked <= LONGEST_WAIT else 0))
            return reply

    def _pace_of(self, host: str) -> float:
        if host.endswith(".wikipedia.org"):
            return WIKIPEDIA_PACE if self.config.contact else ANONYMOUS_WIKIPEDIA_PACE
        return PACE.get(host, 0)
