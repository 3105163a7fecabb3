"""Rate-limits requests to each host, across all the processes that share a home."""

import threading
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from resources.config import Config
from resources.runtime.limiter import Limiter
from resources.storage.home import Home
from resources.web import transport
from resources.web.transport import Failure, Reply, Request
from schemas.stops import INTERRUPTED, Pause

MAX_CONCURRENCY = 4
MAX_WAIT_SECONDS = 30
# Seconds between requests, from each service's limit for callers with no key.
INTERVALS = {"api.gdeltproject.org": 5, "web.archive.org": 2.5, "api.semanticscholar.org": 1}
WIKIPEDIA_INTERVAL, ANONYMOUS_INTERVAL = 0.3, 6


@dataclass(frozen=True)
class HostThrottle:
    config: Config
    halted: threading.Event = field(default_factory=threading.Event)

    def send(
        self, request: Request, timeout: float, address: str | None = None, delay: float = 0
    ) -> Reply:
        host = urlsplit(request.url).netloc
        interval = min(max(delay, self._interval_for(host)), MAX_WAIT_SECONDS)
        limiter = Limiter(Home(self.config.home), host, 1 if interval else MAX_CONCURRENCY)
        with limiter.slot(self.halted):
            if self.halted.is_set():
                raise Pause(INTERRUPTED, "Run the key again.")
            try:
                reply = transport.send(request, timeout, address)
            except Failure:
                limiter.delay(interval)
                raise
            wait = reply.retry_after if reply.is_transient else None
            limiter.delay(max(interval, wait if wait and wait <= MAX_WAIT_SECONDS else 0))
            return reply

    def _interval_for(self, host: str) -> float:
        if host.endswith(".wikipedia.org"):
            return WIKIPEDIA_INTERVAL if self.config.contact else ANONYMOUS_INTERVAL
        return INTERVALS.get(host, 0)
