"""The chat interface for stages: asks for JSON, a tool call or prose, and retries until valid."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from resources.llm.account import Account
from resources.llm.errors import Filtered, TooLong, Unusable
from resources.llm.gateway import Gateway, Route
from resources.llm.names import display_name, is_local, is_small
from resources.llm.prices import billed
from resources.llm.replies import last_object, one_line_of_prose
from resources.runtime.progress import track
from resources.runtime.threads import Worker, in_parallel
from schemas.chat import ChatReply, ChatRequest, Message
from schemas.disclosures import disclosure

Shape = TypeVar("Shape", bound=BaseModel)
Item = TypeVar("Item")
Result = TypeVar("Result")
Other = TypeVar("Other")
Bounds = Mapping[str, dict[str, Any]]

ATTEMPTS = 3
RETRY_TOKEN_FACTOR = 4
MIN_RETRY_TOKENS = 4_000
MAX_RETRY_TOKENS = 32_000
ANOTHER_MODEL = "Run the key again, or name a stronger model with `model`."


@dataclass(frozen=True)
class Chat:
    route: Route
    gateway: Gateway
    account: Account

    @property
    def name(self) -> str:
        return display_name(self.route.model)

    @property
    def is_small(self) -> bool:
        return is_small(self.route.model)

    def complete(self, request: ChatRequest) -> ChatReply:
        """Makes one call. Raises TooLong if it does not fit the context, or Filtered."""

        def ask(request: ChatRequest) -> ChatReply:
            return self.gateway.complete(self.route, request, self.account)

        # Always call from a worker thread, where a call in flight survives Ctrl-C.
        on_worker = isinstance(threading.current_thread(), Worker)
        reply = ask(request) if on_worker else self.each("Asking the model", ask, [request])[0]
        self.account.note_demand(billed(self.route.model, self.gateway.config, reply))
        if reply.fallback:
            self._disclose("fallback_model", fallback=reply.fallback)
        if reply.refused_for:
            self._mark_for_discard(request)
            raise TooLong if reply.refused_for == TooLong.reason else Filtered
        return reply

    def structured(
        self,
        request: ChatRequest,
        shape: type[Shape],
        accept: Callable[[Shape], Result],
        bounds: Bounds | None = None,
    ) -> Result:
        """Asks for a `shape`, and passes it to `accept`, whose ValueError prompts a retry.

        `bounds` adds JSON Schema keywords to the named fields, for servers that enforce a schema.
        """
        schema = _with_bounds(shape.model_json_schema(), bounds or {})
        asked = request.model_copy(update={"json_schema": schema})
        return self._retry_until_valid(
            asked, lambda r: accept(shape.model_validate(last_object(r.text))), shape.__name__
        )

    def prose(self, request: ChatRequest) -> str:
        return self._retry_until_valid(request, lambda r: one_line_of_prose(r.text), "answer")

    def call_tool(
        self, request: ChatRequest, accept: Callable[[str, dict[str, Any]], Result]
    ) -> Result:
        """Asks the model to choose a tool call. The caller's `accept` runs the tool."""

        def read(reply: ChatReply) -> Result:
            if not reply.tool_calls:
                raise ValueError("no tool was called")
            return accept(reply.tool_calls[0].name, last_object(reply.tool_calls[0].arguments))

        return self._retry_until_valid(request, read, "tool call")

    def with_what_fits(
        self, items: Mapping[str, Item], ask: Callable[[list[Item]], Result]
    ) -> Result:
        """Asks about the items, keyed by id, halving their number while the prompt is too long."""
        kept = len(items)
        while True:
            try:
                result = ask(list(items.values())[:kept])
            except TooLong:
                if kept <= 1:
                    raise
                kept //= 2
                continue
            if left_out := ", ".join(list(items)[kept:]):
                self._disclose("request_too_long", unseen=left_out)
            return result

    def each(
        self, label: str, task: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """Runs a task for each item, as many at once as the model allows, keeping their order."""
        if is_local(self.route.model):
            return [task(item) for item in track(items, label, len(items))]
        width = self.gateway.config.concurrency_of(self.route.model)
        return in_parallel(label, task, items, width, self.gateway.halt)

    def both(
        self, label: str, first: Callable[[], Result], second: Callable[[], Other]
    ) -> tuple[Result, Other]:
        """Runs two independent tasks, at once if the model allows."""
        tasks: list[Callable[[], Any]] = [first, second]
        one, other = self.each(label, lambda task: task(), tasks)
        return one, other

    def _retry_until_valid(
        self, request: ChatRequest, read: Callable[[ChatReply], Result], wanted: str
    ) -> Result:
        attempts = []
        for _ in range(ATTEMPTS):
            attempts.append(request)
            reply = self.complete(request)
            if reply.truncated or not (reply.text.strip() or reply.tool_calls):
                problem = "the reply was cut off" if reply.truncated else "the reply was empty"
                request = _with_more_tokens(request, reply)
                continue
            try:
                return read(reply)
            except ValueError as error:
                problem = _summarise(error)
                request = _with_correction(request, reply, problem)
        self._mark_for_discard(*attempts)
        raise Unusable(
            f"{self.name} gave no valid {wanted} in {ATTEMPTS} attempts: {problem}.", ANOTHER_MODEL
        )

    def _disclose(self, code: str, **details: str) -> None:
        note = disclosure(code, model=self.name, stage=self.account.stage, **details)
        self.account.disclose(note)

    def _mark_for_discard(self, *requests: ChatRequest) -> None:
        for request in requests:
            discard = partial(self.gateway.discard, self.route, request, self.account)
            self.account.on_giving_up.append(discard)


def _with_bounds(schema: dict[str, Any], bounds: Bounds) -> dict[str, Any]:
    """Adds the bounds, and drops the titles that only repeat a name."""
    definitions = schema.get("$defs", {}).values()
    for definition in definitions:
        definition.pop("title", None)
    for part in (schema, *definitions):
        for name, field in part["properties"].items():
            field.pop("title", None)
            field.update(bounds.get(name, {}))
    return schema


def _summarise(error: ValueError) -> str:
    """Describes a validation error without quoting the model, whose words are untrusted."""
    if not isinstance(error, ValidationError):
        return str(error)
    return "; ".join(f"{'.'.join(map(str, e['loc']))[:60]}: {e['msg']}" for e in error.errors()[:3])


def _with_more_tokens(request: ChatRequest, cut: ChatReply) -> ChatRequest:
    """Raises the limit. Room for reasoning is added to it, so a reasoning model's is doubled."""
    wanted = max(RETRY_TOKEN_FACTOR * request.max_tokens, MIN_RETRY_TOKENS, cut.output_tokens)
    max_tokens = min(wanted, MAX_RETRY_TOKENS)
    return request.model_copy(update={"max_tokens": max_tokens, "draw": request.draw + 1})


def _with_correction(request: ChatRequest, reply: ChatReply, problem: str) -> ChatRequest:
    said = reply.text or f"{reply.tool_calls[0].name}({reply.tool_calls[0].arguments})"
    in_words = "Send your answer as JSON, not the schema." if request.json_schema else "Try again."
    wanted = "Call one tool." if request.tools else in_words
    answer = Message(role="assistant", content=said[:4000])
    correction = Message(role="user", content=f"That is not valid: {problem}. {wanted}")
    return request.model_copy(update={"messages": (*request.messages, answer, correction)})
