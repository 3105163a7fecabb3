"""The entry point of every chat call: it tries a recording, the model, then its fallback."""

import threading
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from resources.config import Config
from resources.llm.account import Account
from resources.llm.backend import Backend
from resources.llm.budget import Budget
from resources.llm.cli_clients import ClaudeBackend, CodexBackend
from resources.llm.errors import Outage, Refused
from resources.llm.hosted import HostedBackend
from resources.llm.local import LocalBackend
from resources.llm.names import display_name, is_local, kind_of
from resources.llm.recordings import Recordings
from resources.llm.retrying_client import RetryingClient
from resources.runtime.progress import log
from resources.storage.home import Home
from schemas.chat import ChatReply, ChatRequest
from schemas.stops import INTERRUPTED, Pause, Refusal
from schemas.tickets import Cap


@dataclass(frozen=True)
class Route:
    """A model, its fallback, and the path of the GGUF file of each that has one."""

    model: str
    fallback: str | None = None
    files: Mapping[str, str] = field(default_factory=dict)


def backend_for(model: str, config: Config, files: Mapping[str, str]) -> Backend:
    """Builds a model's backend without calling it. Raises BadInput if it is not set up."""
    if is_local(model):
        return LocalBackend(model, files.get(model))
    clients = {"claude-cli": ClaudeBackend, "codex-cli": CodexBackend}
    backend: Callable[[str, Config], Backend] = clients.get(kind_of(model), HostedBackend)
    return backend(model, config)


class Gateway:
    """One serves a whole command, so that its questions share caps and circuit breakers."""

    def __init__(self, config: Config, budget: str | None = None) -> None:
        """Gateways that are given the same `budget` share the caps, on any machine."""
        self.config = config
        self.budget = budget or uuid.uuid4().hex
        self._budget = Budget(config, self.budget)
        self._clients: dict[str, RetryingClient] = {}
        self._failed_over: set[str] = set()
        self._lock = threading.Lock()

    @property
    def cap(self) -> Cap | None:
        return Cap.of(self.config.max_tokens, self.config.max_cost, self.budget)

    def complete(self, route: Route, request: ChatRequest, account: Account) -> ChatReply:
        recordings = Recordings(route.model, route.fallback, request, account, self.config)
        if recorded := recordings.find():
            return recorded
        if self.config.replay:
            raise Refusal(
                f"A call to {display_name(route.model)} has no recording, so the replay stopped.",
                "Restore the recorded run's documents and store, or run without `replay`.",
            )
        try:
            return self._ask(route.model, route, recordings)
        except Outage as outage:
            if not route.fallback:
                raise
            if route.model not in self._failed_over:
                self._failed_over.add(route.model)
                log.info("%s Falling back to %s", outage.cause, display_name(route.fallback))
            return self._ask(route.fallback, route, recordings)

    def discard(self, route: Route, request: ChatRequest, account: Account) -> None:
        if not self.config.replay:
            Recordings(route.model, route.fallback, request, account, self.config).discard()

    def halt(self) -> None:
        """Lets calls in flight finish, and starts no more."""
        for client in list(self._clients.values()):
            client.breaker.open(Pause(INTERRUPTED, "Run the key again."))

    def close(self) -> None:
        for client in self._clients.values():
            client.backend.close()

    def _ask(self, model: str, route: Route, recordings: Recordings) -> ChatReply:
        origin = recordings.origin_at(model)
        # Another key may be making the same call, and both must get the reply that is recorded.
        with Home(self.config.home).single_flight(recordings.cache_key(origin)):
            if recorded := recordings.load(origin):
                return recorded
            try:
                reply = self._client(model, route).send(recordings.request, recordings.account)
            except Refused as why:
                reply = ChatReply(text="", refused_for=why.reason, input_tokens=0, output_tokens=0)
            return recordings.save(origin, reply)

    def _client(self, model: str, route: Route) -> RetryingClient:
        with self._lock:
            if model not in self._clients:
                backend = backend_for(model, self.config, route.files)
                self._clients[model] = RetryingClient(model, backend, self.config, self._budget)
            return self._clients[model]
