"""The web as one run sees it. Each search and fetch is made once, and then comes from the store."""

import threading
from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import TypeVar

from resources.config import Config
from resources.documents.addresses import redacted
from resources.home import Home
from resources.store import Store
from resources.web import engines, indexes, wayback, wikipedia
from resources.web.guard import Guard, Resolver, system_resolver
from resources.web.manners import Manners
from resources.web.results import Adapter, Query, collect
from resources.web.service import Service
from resources.web.sites import Sites
from resources.web.transport import Failure, Reply
from schemas.base import Stored, content_id
from schemas.intake import SearchService
from schemas.stops import Refusal
from schemas.web import PASSING, Answer, Fetch, Receipt, TimedReceipt

Kept = TypeVar("Kept", bound=Stored)

ADAPTERS: dict[SearchService, Adapter] = {
    "exa": engines.exa,
    "tavily": engines.tavily,
    "firecrawl": engines.firecrawl,
    "jina": engines.jina,
    "searxng": engines.searxng,
    "wikipedia": wikipedia.search,
    "gdelt": indexes.gdelt,
    "openalex": indexes.openalex,
    "semanticscholar": indexes.semanticscholar,
}


class Web:
    def __init__(self, config: Config, resolve: Resolver = system_resolver) -> None:
        self._config, self._home = config, Home(config.home)
        self.store = self._home.store
        self._manners = Manners(config)
        self._sites = Sites(self._manners, Guard(config.allow_hosts, resolve))
        self._services: dict[str, Service] = {}
        self._tried: set[str] = set()
        self._lock = threading.Lock()

    def halt(self) -> None:
        self._manners.halted.set()

    def search(self, service: SearchService, query: Query) -> Answer:
        def ask() -> Answer:
            try:
                return Answer(hits=collect(ADAPTERS[service](self.service(service), query)))
            except Failure as failure:
                return Answer(failure=str(failure))

        identity = [service, query.text, str(query.as_of)]
        return self.once("searches", identity, Answer, ask, lambda answer: not answer.failure)

    def fetch(self, url: str, as_of: date) -> Fetch:
        def lasts(fetch: Fetch) -> bool:
            receipt = fetch.receipt
            return (
                self.store.has(receipt.sha256) if receipt.sha256 else receipt.fetch not in PASSING
            )

        return self.once(
            "fetches", [url, str(as_of)], Fetch, lambda: self._fetch(url, as_of), lasts
        )

    def wikipedia_title(self, url: str) -> str | None:
        return wikipedia.title_in(url, self._config.url_of("wikipedia"))

    def once(
        self,
        kind: str,
        identity: list[str],
        contract: type[Kept],
        make: Callable[[], Kept],
        lasts: Callable[[Kept], bool],
    ) -> Kept:
        """A failure that may pass is kept too, for this run and for a replay, but no longer."""
        with self._home.single_flight([kind, *identity]) as flight:
            stored = self.store.recall(kind, identity)
            known = contract.model_validate(stored) if stored else None
            if known and (self._config.replay or flight in self._tried or lasts(known)):
                return known
            if self._config.replay:
                raise Refusal(
                    f"One of the {kind} has no recording, so the replay stopped.",
                    "Restore the recorded run's store, or run without --replay.",
                )
            made = make()
            self.store.remember(kind, identity, made.model_dump(mode="json"))
            self._tried.add(flight)
            return made

    def _fetch(self, url: str, as_of: date) -> Fetch:
        title, is_past = self.wikipedia_title(url), as_of < date.today()
        route = "wikipedia" if title else "wayback" if is_past else "live"
        asked = {
            "receipt_id": content_id("rcp", url),
            "requested_url": redacted(url),
            "route": route,
        }
        captured = None
        try:
            if title:
                reply, captured = wikipedia.revision(self.service(route), title, as_of)
            elif is_past:
                reply, captured = wayback.capture(self.service(route), url, as_of)
            else:
                reply = self._sites.get(url)
            found = {
                "size": len(reply.body),
                "sha256": self.store.put(reply.body),
                "fetch": "fetched",
            }
            receipt = Receipt.model_validate(asked | _heading(reply) | found)
        except Failure as failure:
            failed = {"fetch": failure.outcome, "cause": str(failure)}
            receipt = Receipt.model_validate(asked | _heading(failure.reply) | failed)
        self.store.remember("fetch-times", _occasion(receipt, as_of), datetime.now(UTC).isoformat())
        return Fetch(receipt=receipt, captured=captured)

    def service(self, name: str) -> Service:
        with self._lock:
            if name not in self._services:
                self._services[name] = Service(name, self._manners)
            return self._services[name]


def timed(receipt: Receipt, as_of: date, store: Store) -> TimedReceipt:
    """A receipt is content, so its time is stored apart from it."""
    return TimedReceipt(
        **dict(receipt), fetched_at=store.recall("fetch-times", _occasion(receipt, as_of))
    )


def _occasion(receipt: Receipt, as_of: date) -> object:
    return [str(as_of), receipt.receipt_id, receipt.fetch, receipt.sha256]


def _heading(reply: Reply | None) -> dict[str, object]:
    if reply is None:
        return {}
    kind = reply.headers.get("content-type")
    return {
        "final_url": redacted(reply.url),
        "status": reply.status,
        "content_type": kind and kind[:100],
    }
