"""Finds a model's dialect: the declared one, with what its errors and replies have taught."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from resources.config import Config
from resources.llm.addresses import endpoint_id, provider_of
from resources.llm.dialect import ABOUT_SCHEMA, Dialect
from resources.llm.names import is_small, kind_of
from resources.llm.providers import ALWAYS_THINKS, served_name
from resources.runtime.progress import log
from resources.storage.home import Home
from schemas.chat import ChatReply, ChatRequest
from schemas.model_names import effort_of

MAX_TOOL_MISSES = 2
# A grammar gets a valid tool call from any model.
LLAMA_CPP = Dialect(native_tools=False, continues_replies=True, efforts=())
CLI_CLIENT = Dialect(
    learns=False,
    json_mode="prompt",
    length_field=None,
    native_tools=False,
    system_role=False,
    efforts=ALWAYS_THINKS,
    default_effort="medium",
)
_BY_KIND = {
    "local": LLAMA_CPP,
    "gguf": LLAMA_CPP,
    "claude-cli": CLI_CLIENT,
    "codex-cli": CLI_CLIENT,
}


def declared_dialect(model: str, config: Config) -> Dialect:
    """The dialect to start from. A small model is asked not to reason, if the way is known."""
    provider = provider_of(model, config)
    by_kind = _BY_KIND.get(kind_of(model), Dialect())
    dialect = provider.dialect_for(served_name(model)) if provider else by_kind
    if not effort_of(model) and is_small(model) and not dialect.learns:
        return dialect.at_effort("none")
    return dialect.at_effort(effort_of(model))


def known_dialect(model: str, config: Config) -> Dialect:
    declared = declared_dialect(model, config)
    learnt = Home(config.home).store.recall("dialects", _cache_key(model, config, declared))
    return Dialect.model_validate(learnt) if learnt else declared


def _cache_key(model: str, config: Config, declared: Dialect) -> object:
    """It covers the declared dialect, so that a corrected profile replaces what was learnt."""
    return [endpoint_id(model, config), model, declared.digest]


class DialectCache:
    def __init__(self, model: str, config: Config, provider: str) -> None:
        self._store = Home(config.home).store
        self._cache_key = _cache_key(model, config, declared_dialect(model, config))
        self._provider = provider
        self.current = self._last_working = known_dialect(model, config)
        self._has_succeeded = False
        self._refused_schemas: set[str] = set()
        self._tool_misses = 0
        self._trial_lock = threading.Lock()

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Sends requests one at a time until one succeeds, or all would hit the same errors."""
        with self._trial_lock:
            if not self._has_succeeded:
                yield
                self._has_succeeded = True
                return
        yield

    def for_request(self, request: ChatRequest) -> Dialect:
        is_refused = _schema_name(request) in self._refused_schemas
        return self.current.changed(json_mode="prompt") if is_refused else self.current

    def learn_from_error(self, error: str, request: ChatRequest, tried: Dialect) -> bool:
        """Adapts to the error. Returns whether there is another dialect to try."""
        if self.for_request(request) == tried:
            sent = tried.adapt(request)
            better = tried.corrected(error, sent) if tried.learns else None
            if _refuses_one_schema(error, request, sent, tried, better):
                log.info("%s refused a schema, so it goes in the prompt", self._provider)
                self._refused_schemas.add(_schema_name(request))
            elif better:
                self._adopt(self.current.changed(**_changes(tried, better)))
        return self.for_request(request) != tried

    def revert(self) -> None:
        """Discards the changes made since the last reply, as they did not help."""
        self.current = self._last_working

    def learn_from_reply(self, reply: ChatReply, sent: ChatRequest, used: Dialect) -> None:
        only_reasoned = reply.truncated and len(reply.text) < reply.output_tokens
        if only_reasoned and used.expected_effort == "none":
            if sent.json_schema or sent.tools or not reply.text:
                self._adopt(self.current.changed(was_seen_reasoning=True))
        elif used.learns:
            self._learn_features(reply, sent, used)
        if self.current != self._last_working:
            self._last_working = self.current
            self._store.remember("dialects", self._cache_key, self.current.model_dump())

    def _learn_features(self, reply: ChatReply, sent: ChatRequest, used: Dialect) -> None:
        if reply.tool_calls:
            self.current = self.current.changed(has_called_tools=True)
        elif sent.json_schema and used.json_mode != "prompt":
            self.current = self.current.changed(has_used_schemas=True)
        elif sent.tools and not self.current.has_called_tools:  # it may ignore tools
            self._tool_misses += 1
            if self._tool_misses >= MAX_TOOL_MISSES:
                self._adopt(self.current.changed(native_tools=False))

    def _adopt(self, dialect: Dialect) -> None:
        if changes := [f"{name}={v}" for name, v in _changes(self.current, dialect).items()]:
            log.info("Adapting requests to %s: %s", self._provider, ", ".join(changes))
            self.current = dialect


def _refuses_one_schema(
    error: str, request: ChatRequest, sent: ChatRequest, tried: Dialect, better: Dialect | None
) -> bool:
    """Whether the fault is this schema's, such as its size, so that other requests keep theirs."""
    if not (sent.json_schema and ABOUT_SCHEMA.search(error)) or tried.json_mode == "prompt":
        return False
    if better and better.json_mode == tried.json_mode:
        return False  # the error names something that can be mended
    return not tried.learns or tried.has_used_schemas or bool(request.tools)


def _schema_name(request: ChatRequest) -> str:
    return "tools" if request.tools else str((request.json_schema or {}).get("title", ""))


def _changes(old: Dialect, new: Dialect) -> dict[str, object]:
    return {name: value for name, value in new if value != getattr(old, name)}
