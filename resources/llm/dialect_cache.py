"""Learns a server's dialect from its errors and replies, and caches it in the store."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from resources.llm.backend import Backend
from resources.llm.dialect import Dialect
from resources.runtime.progress import log
from resources.storage.store import Store
from schemas.chat import ChatReply, ChatRequest

REASONING_TOKENS = 4_000
MAX_TOOL_MISSES = 2


class DialectCache:
    def __init__(self, backend: Backend, model: str, store: Store) -> None:
        self._store = store
        self._cache_key = [backend.address, model]
        self._provider = backend.provider
        stored = store.recall("dialects", self._cache_key)
        self.current = Dialect.model_validate(stored) if stored else backend.dialect
        self._last_working = self.current
        self._proven: set[tuple[bool, ...]] = set()
        self._tool_misses = 0
        self._trial_lock = threading.Lock()

    @contextmanager
    def trial(self, request: ChatRequest) -> Iterator[None]:
        """Sends the first request of each form alone, or every worker would hit the same error."""
        form = (bool(request.tools), bool(request.json_schema))
        with self._trial_lock:
            if form not in self._proven:
                yield
                self._proven.add(form)
                return
        yield

    def learn_from_error(self, error: str, request: ChatRequest, tried: Dialect) -> bool:
        """Adapts the dialect to the error. Returns whether there is a new one to try."""
        if self.current == tried and (better := tried.corrected(error, tried.adapt(request))):
            self._adopt(better)
        return self.current != tried

    def revert(self) -> None:
        """Discards the changes made since the last reply, as they did not help."""
        self.current = self._last_working

    def learn_from_reply(self, reply: ChatReply, sent: ChatRequest) -> None:
        only_reasoned = reply.truncated and len(reply.text) < reply.output_tokens
        if reply.tool_calls:
            self.current = self.current.changed(has_called_tools=True)
        elif only_reasoned and (sent.json_schema or sent.tools):
            self._adopt(self.current.changed(least_room=REASONING_TOKENS))
        elif sent.tools and not self.current.has_called_tools:  # it may ignore tools
            self._tool_misses += 1
            if self._tool_misses >= MAX_TOOL_MISSES:
                self._adopt(self.current.changed(native_tools=False))
        if self.current != self._last_working:
            self._last_working = self.current
            self._store.remember("dialects", self._cache_key, self.current.model_dump())

    def _adopt(self, dialect: Dialect) -> None:
        if changes := [f"{name}={v}" for name, v in dialect if v != getattr(self.current, name)]:
            log.info("Adapting requests to %s: %s", self._provider, ", ".join(changes))
            self.current = dialect
