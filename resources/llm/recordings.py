"""Recorded replies, each under the model and the endpoint that gave it, and the request."""

from collections.abc import Iterator
from dataclasses import dataclass

from resources.config import Config
from resources.llm.account import Account
from resources.llm.endpoints import endpoint_id
from resources.llm.names import display_name
from resources.storage.home import Home
from schemas.base import digest_of
from schemas.chat import ChatReply, ChatRequest, ReplyOrigin


@dataclass(frozen=True)
class Recordings:
    """Those of one request. Any key may use what its own endpoint gave for the model it asks.

    A key also keeps the replies that it has had, from a fallback or an earlier address too, so
    that it neither pays for them again nor needs an endpoint to replay them.
    """

    model: str
    fallback: str | None
    request: ChatRequest
    account: Account
    config: Config

    def origin_at(self, model: str) -> ReplyOrigin:
        """For a reply that this model would give now."""
        return ReplyOrigin(
            request=digest_of([self.model, self._body]),
            asked=self.model,
            model=model,
            endpoint=endpoint_id(model, self.config),
        )

    def identity(self, origin: ReplyOrigin) -> object:
        if origin.endpoint is None:
            return [origin.model, self._body]
        return [origin.model, origin.endpoint, self._body]

    def find(self) -> ChatReply | None:
        return next(filter(None, map(self.take, self._candidates())), None)

    def take(self, origin: ReplyOrigin) -> ChatReply | None:
        recorded = self._home.store.recall("calls", self.identity(origin))
        return self._noted(origin, ChatReply.model_validate(recorded)) if recorded else None

    def keep(self, origin: ReplyOrigin, reply: ChatReply) -> ChatReply:
        self._home.store.remember("calls", self.identity(origin), reply.model_dump())
        return self._noted(origin, reply)

    def discard(self) -> None:
        if origin := self.account.origins.get(self.origin_at(self.model).request):
            self._home.store.forget("calls", self.identity(origin))

    def _noted(self, origin: ReplyOrigin, reply: ChatReply) -> ChatReply:
        """Notes that the key has had this reply, and marks it if a fallback gave it."""
        if not self.config.replay:
            self.account.origins.add(origin)
        if origin.model == origin.asked:
            return reply
        return reply.model_copy(update={"fallback": display_name(origin.model)})

    def _candidates(self) -> Iterator[ReplyOrigin]:
        current, replay = self.origin_at(self.model), self.config.replay
        own = self.account.origins.get(current.request)
        may_keep = (self.model, self.fallback) if self.account.resumes else ()
        if own and (replay or own.model in may_keep):
            yield own
        unplaced = current.model_copy(update={"endpoint": None})
        if replay or self._adopts(unplaced, current) or self.account.predates_origins:
            yield unplaced
        yield current

    def _adopts(self, unplaced: ReplyOrigin, current: ReplyOrigin) -> bool:
        """A recording that names no endpoint belongs to the first one that it is wanted for."""
        store, identity = self._home.store, self.identity(unplaced)
        recorded = store.recall("calls", identity)
        if not recorded or recorded.get("fallback"):
            return False
        if store.recall("adopted-calls", identity) is None:
            store.remember("adopted-calls", identity, current.endpoint)
        return bool(store.recall("adopted-calls", identity) == current.endpoint)

    @property
    def _body(self) -> object:
        return self.request.model_dump(exclude_defaults=True)

    @property
    def _home(self) -> Home:
        return Home(self.config.home)
