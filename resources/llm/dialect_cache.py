"""Remembers a server's dialect, so that each adaptation is paid for once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from resources.llm.backend import Backend
from resources.llm.dialect import Dialect
from resources.runtime.progress import log
from resources.storage.store import Store
from schemas.chat import ChatReply, ChatRequest

ROOM_TO_REASON = 4_000
TOOL_MISSES = 2


class LearntDialect:
    def __init__(self, backend: Backend, model: str, store: Store) -> None:
        self._store = store
        self._identity = [backend.address, model]
        self._provider = backend.provider
        stored = store.recall("dialects", self._identity)
        self.current = Dialect.model_validate(stored) if stored else backend.dialect
        self._working = self.current
        self._proven: set[tuple[bool, ...]] = set()
        self._tool_misses = 0
        self._on_trial = threading.Lock()

    @contextmanager
    def trial(self, request: ChatRequest) -> Iterator[None]:
        """The first request of each form goes alone, or every worker would meet the same error."""
        form = (bool(request.tools), bool(request.json_schema))
        with self._on_trial:
            if form not in self._proven:
                yield
                self._proven.add(form)
                return
        yield

    def learn_from_complaint(
        self, provider_error: str, request: ChatRequest, tried: Dialect
    ) -> bool:
        """Whether there is something new to try."""
        if self.current == tried and (
            better := tried.corrected(provider_error, tried.adapt(request))
        ):
            self._adopt(better)
        return self.current != tried

    def give_up(self) -> None:
        """The changes since the last reply did not help, so none of them is kept."""
        self.current = self._working

    def learn_from_reply(self, reply: ChatReply, sent: ChatRequest) -> None:
        only_reasoned = reply.truncated and len(reply.text) < reply.output_tokens
        if reply.tool_calls:
            self.current = self.current.changed(has_called_tools=True)
        elif only_reasoned and (sent.json_schema or sent.tools):
            self._adopt(self.current.changed(least_room=ROOM_TO_REASON))
        elif sent.tools and not self.current.has_called_tools:  # it may take them and ignore them
            self._tool_misses += 1
            if self._tool_misses >= TOOL_MISSES:
                self._adopt(self.current.changed(native_tools=False))
        if self.current != self._working:
            self._working = self.current
            self._store.remember("dialects", self._identity, self.current.model_dump())

    def _adopt(self, dialect: Dialect) -> None:
        if changes := [f"{name}={v}" for name, v in dialect if v != getattr(self.current, name)]:
            log.info("Adapting requests to %s: %s", self._provider, ", ".join(changes))
            self.current = dialect
