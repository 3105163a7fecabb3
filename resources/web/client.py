"""The web as one run sees it. Each search and fetch is made once, and then comes from the store."""

import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

from resources.config import Config
from resources.storage.home import Home
from resources.storage.store import Store
from resources.web import engines, indexes, wayback, wikipedia
from resources.web.addresses import redacted, without_marks
from resources.web.guard import Guard, Resolver, system_resolver
from resources.web.results import Adapter, Query, collect
from resources.web.service import Service
from resources.web.sites import Sites
from resources.web.throttle import HostThrottle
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
        self._throttle = HostThrottle(config)
        self._guard = Guard(config.allow_hosts, resolve)
        self._sites = Sites(self._throttle, self._guard)
        self._services: dict[str, Service] = {}
        self._tried: set[str] = set()
        self._lock = threading.Lock()

    def halt(self) -> None:
        self._throttle.halted.set()

    def search(self, service: SearchService, query: Query) -> Answer:
        def ask() -> Answer:
            try:
                return Answer(hits=collect(ADAPTERS[service](self.service(service), query)))
            except Failure as failure:
                return Answer(failure=str(failure))

        identity = [service, query.text, str(query.as_of)]
        return self.once("searches", identity, Answer, ask, lambda answer: not answer.failure)

    def fetch(
        self, url: str, as_of: date, asked_on: date | None = None, *, is_listed: bool = True
    ) -> Fetch:
        """`asked_on` is the day its key was registered, and `is_listed` that the user gave it."""
        route = "live" if is_live(as_of, asked_on) else "wayback"
        if self.wikipedia_title(without_marks(url)):
            route = "wikipedia"
        identity, now = [without_marks(url), str(as_of)], datetime.now(UTC)
        if _is_late(route, as_of, now) and not self._has_timely_copy(identity):
            identity.append("late")  # kept apart, so that no back-dated key is ever given it
        return self.once(
            "fetches",
            identity,
            Fetch,
            lambda: self._fetch(url, as_of, route, is_listed, now),
            lambda known: self._lasts(known.receipt, route),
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
                    "Restore the recorded run's store, or run without `replay`.",
                )
            made = make()
            self.store.remember(kind, identity, made.model_dump(mode="json"))
            self._tried.add(flight)
            return made

    def _lasts(self, receipt: Receipt, route: str) -> bool:
        """That the archive lacks a page says nothing of its site."""
        if receipt.sha256:
            return self.store.has(receipt.sha256)
        return receipt.fetch not in PASSING and (receipt.route, route) != ("wayback", "live")

    def _has_timely_copy(self, identity: list[str]) -> bool:
        """Whether a key that is resumed after its day already has its answer for the page."""
        stored = self.store.recall("fetches", identity)
        if not stored or self.store.recall("fetches", [*identity, "late"]):
            return False
        return self._config.replay or self._lasts(Fetch.model_validate(stored).receipt, "live")

    def _fetch(self, listed: str, as_of: date, route: str, is_listed: bool, now: datetime) -> Fetch:
        url = without_marks(listed)
        asked = {
            "receipt_id": content_id("rcp", url),
            "requested_url": redacted(url),
            "route": route,
        }
        captured, modified, is_late = None, None, _is_late(route, as_of, now)
        try:
            if title := self.wikipedia_title(url):
                reply, captured = wikipedia.revision(self.service(route), title, as_of)
            elif route == "wayback":
                wayback.check_public(self.service(route), listed, self._guard, is_listed)
                reply, captured = wayback.capture(self.service(route), url, as_of)
            else:
                reply = self._sites.get(url)
                modified = _last_modified(reply) if is_late else None
            found = {
                "size": len(reply.body),
                "sha256": self.store.put(reply.body),
                "fetch": "fetched",
            }
            receipt = Receipt.model_validate(asked | _heading(reply) | found)
        except Failure as failure:
            failed = {"fetch": failure.outcome, "cause": str(failure)}
            receipt = Receipt.model_validate(asked | _heading(failure.reply) | failed)
        self.store.remember("fetch-times", _occasion(receipt, as_of), now.isoformat())
        return Fetch(receipt=receipt, captured=captured, is_late=is_late, modified=modified)

    def service(self, name: str) -> Service:
        with self._lock:
            if name not in self._services:
                self._services[name] = Service(name, self._throttle)
            return self._services[name]


def is_live(as_of: date, asked_on: date | None) -> bool:
    """Whether pages come from their sites, not the archive. A key's day of asking settles it."""
    return as_of >= (asked_on or date.today())


def timed(receipt: Receipt, as_of: date, store: Store) -> TimedReceipt:
    """A receipt is content, so its time is stored apart from it."""
    return TimedReceipt(
        **dict(receipt), fetched_at=store.recall("fetch-times", _occasion(receipt, as_of))
    )


def _occasion(receipt: Receipt, as_of: date) -> object:
    return [str(as_of), receipt.receipt_id, receipt.fetch, receipt.sha256]


def _is_late(route: str, as_of: date, now: datetime) -> bool:
    return route == "live" and now.astimezone().date() > as_of


def _last_modified(reply: Reply) -> date | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(reply.headers.get("last-modified", "")).astimezone().date()
    return None


def _heading(reply: Reply | None) -> dict[str, object]:
    if reply is None:
        return {}
    kind = reply.headers.get("content-type")
    return {
        "final_url": redacted(reply.url),
        "status": reply.status,
        "content_type": kind and kind[:100],
    }
