"""Every chat call passes through here: to a recording, else a model, else its fallback."""

import threading
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from resources.config import Config
from resources.home import Home
from resources.models.backend import Backend
from resources.models.budget import Budget
from resources.models.clients import Claude, Codex
from resources.models.faults import Outage, Refused
from resources.models.hosted import HostedBackend
from resources.models.line import Line
from resources.models.local import LocalBackend
from resources.models.names import display_name, kind_of, runs_here
from resources.progress import log
from schemas.builds import Usage
from schemas.chat import ChatReply, ChatRequest
from schemas.stops import INTERRUPTED, Pause, Refusal

Pay = Callable[[str, Usage], None]


@dataclass(frozen=True)
class Route:
    model: str
    fallback: str | None = None
    files: Mapping[str, str] = field(default_factory=dict)


def backend_for(model: str, config: Config, files: Mapping[str, str]) -> Backend:
    """Raises BadInput if the model cannot be reached as things are set up. Calls nothing."""
    if runs_here(model):
        return LocalBackend(model, files.get(model))
    clients = {"claude-cli": Claude, "codex-cli": Codex}
    client: Callable[[str, Config], Backend] = clients.get(kind_of(model), HostedBackend)
    return client(model, config)


class Gateway:
    """One serves a whole command, so that its questions share the caps and the breakers."""

    def __init__(self, config: Config, budget: str | None = None) -> None:
        """Gateways that are given the same `budget` share the caps, on any machine."""
        self.config = config
        self._store = Home(config.home).store
        self._budget = Budget(config, budget or uuid.uuid4().hex)
        self._lines: dict[str, Line] = {}
        self._fallen: set[str] = set()
        self._lock = threading.Lock()

    def complete(self, route: Route, request: ChatRequest, charge: Pay) -> ChatReply:
        if recorded := self._recorded(route, request):
            return recorded
        if self.config.replay:
            raise Refusal(
                f"A call to {display_name(route.model)} has no recording, so the replay stopped.",
                "Restore the recorded run's documents and store, or run without --replay.",
            )
        # Another key may be making the same call, and both must get the reply that is recorded.
        with Home(self.config.home).single_flight(_identity(route, request)):
            return self._recorded(route, request) or self._send_or_fall_back(route, request, charge)

    def discard(self, route: Route, request: ChatRequest) -> None:
        if not self.config.replay:
            self._store.forget("calls", _identity(route, request))

    def halt(self) -> None:
        """Lets calls in flight finish, and starts no more."""
        for line in list(self._lines.values()):
            line.breaker.open(Pause(INTERRUPTED, "Run the key again."))

    def close(self) -> None:
        for line in self._lines.values():
            line.backend.close()

    def _recorded(self, route: Route, request: ChatRequest) -> ChatReply | None:
        recorded = self._store.recall("calls", _identity(route, request))
        return ChatReply.model_validate(recorded) if recorded else None

    def _send_or_fall_back(self, route: Route, request: ChatRequest, charge: Pay) -> ChatReply:
        try:
            return self._send(route.model, route, request, charge)
        except Outage as outage:
            if not route.fallback:
                raise
            if route.model not in self._fallen:
                self._fallen.add(route.model)
                log.info("%s Falling back to %s", outage.cause, display_name(route.fallback))
            return self._send(route.fallback, route, request, charge)

    def _send(self, model: str, route: Route, request: ChatRequest, charge: Pay) -> ChatReply:
        # A fallback's reply is recorded under the first model's name, so that a replay finds it.
        stand_in = {"fallback": display_name(model)} if model != route.model else {}

        def keep(reply: ChatReply, usage: Usage) -> None:
            self._store.remember("calls", _identity(route, request), reply.model_dump() | stand_in)
            if usage.model_calls:
                charge(model, usage)

        try:
            return self._line(model, route).send(request, keep).model_copy(update=stand_in)
        except Refused as refusal:
            refused = ChatReply(
                text="", refused_for=refusal.reason, input_tokens=0, output_tokens=0
            )
            keep(refused, Usage())
            return refused.model_copy(update=stand_in)

    def _line(self, model: str, route: Route) -> Line:
        with self._lock:
            if model not in self._lines:
                backend = backend_for(model, self.config, route.files)
                self._lines[model] = Line(model, backend, self.config, self._budget)
            return self._lines[model]


def _identity(route: Route, request: ChatRequest) -> object:
    return [route.model, request.model_dump(exclude_defaults=True)]
