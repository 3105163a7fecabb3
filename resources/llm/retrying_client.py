"""Calls one model with retries, backoff, a concurrency limit, caps and a circuit breaker."""

import re
from functools import partial
from typing import Any

from resources.config import Config
from resources.llm.account import Account
from resources.llm.addresses import provider_of
from resources.llm.backend import Backend
from resources.llm.budget import Budget
from resources.llm.circuit_breaker import CircuitBreaker
from resources.llm.dialect import Dialect
from resources.llm.dialect_cache import DialectCache
from resources.llm.errors import BadRequest, Outage, OutputTooLong, TooLong, Transient
from resources.llm.meter import Meter
from resources.llm.names import display_name, kind_of
from resources.llm.truncation import Send, TruncationDetector
from resources.runtime.limiter import Limiter
from resources.runtime.progress import log
from resources.storage.home import Home
from schemas.chat import ChatReply, ChatRequest
from schemas.model_names import effort_of
from schemas.stops import BadInput, Stop

ATTEMPTS = 5
MAX_BACKOFF_SECONDS = 20
MAX_ADAPTATIONS = 10
MIN_TOKENS_TO_HALVE = 1_000


class RetryingClient:
    def __init__(self, model: str, backend: Backend, config: Config, budget: Budget) -> None:
        home = Home(config.home)
        self.backend = backend
        self.breaker = CircuitBreaker()
        self._config = config
        self._meter = Meter(model, config, budget)
        self._limiter = Limiter(home, backend.address, backend.concurrency)
        self._dialect = DialectCache(model, config, backend.provider)
        self._name, provider = display_name(model), provider_of(model, config)
        may_truncate = self._dialect.current.learns or (provider and provider.is_self_hosted)
        is_hosted = kind_of(model) == "hosted"
        self._truncation = TruncationDetector() if is_hosted and may_truncate else None
        if note := effort_note(model, self._dialect.current):
            log.info("%s", note)

    def send(self, request: ChatRequest, account: Account) -> ChatReply:
        """Sends the request, charging the account for each attempt that may be billed."""
        import tenacity

        backoff = self._config.backoff
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Transient),
            stop=self._should_stop,
            wait=tenacity.wait_exponential(backoff, MAX_BACKOFF_SECONDS)
            + tenacity.wait_random(0, backoff),
            sleep=self.breaker.opened.wait,  # type: ignore[arg-type]
            before_sleep=self._log_retry,
            reraise=True,
        )
        try:
            return retrying(self._send_in_dialect, request, account)
        except Transient as error:
            outage = Outage(
                f"{self.backend.provider} {error}.",
                "Check the provider and its address, then run the key again.",
            )
            self.breaker.open(outage)
            raise outage from None

    def _should_stop(self, state: Any) -> bool:
        """Stops after ATTEMPTS failures, or at `patience`, the only limit for rate limiting."""
        retry_after = state.outcome.exception().retry_after
        if retry_after is None and state.attempt_number >= ATTEMPTS:
            return True
        return bool(self.breaker.note_failure() + (retry_after or 0) >= self._config.patience)

    def _log_retry(self, state: Any) -> None:
        log.info("%s %s; trying again", self.backend.provider, state.outcome.exception())

    def _send_in_dialect(self, request: ChatRequest, account: Account) -> ChatReply:
        with self._dialect.trial():
            for _ in range(MAX_ADAPTATIONS):
                dialect = self._dialect.for_request(request)
                try:
                    return self._attempt(request, dialect, account)
                except BadRequest as error:
                    provider_error = str(error)
                    if not self._dialect.learn_from_error(provider_error, request, dialect):
                        break
            self._dialect.revert()
            raise self._refusal(provider_error, dialect)

    def _refusal(self, error: str, dialect: Dialect) -> Stop:
        if dialect.effort and re.search(r"reasoning|effort|think", error, re.IGNORECASE):
            return BadInput(
                f"{self.backend.provider} does not take the effort {dialect.effort} for "
                f"{self._name}: {error[:200]}",
                "Give another `effort`, or `effort=default` and a name with no @.",
            )
        return Outage(
            f"{self.backend.provider} refused a request: {error[:200]}",
            "Mend what its message names, or name another model with `model`.",
        )

    def _attempt(self, request: ChatRequest, dialect: Dialect, account: Account) -> ChatReply:
        call = partial(self._call, dialect=dialect, account=account)
        sent, reply = _call_within_context(request, dialect.adapt(request), call)
        if self._truncation and self._truncation.was_truncated(sent, reply, call):
            message = "%s cut a prompt to %d tokens; raise its context length"
            log.info(message, self.backend.provider, reply.input_tokens)
            raise TooLong
        self._dialect.learn_from_reply(reply, sent, dialect)
        return dialect.restore(reply, request)

    def _call(self, sent: ChatRequest, dialect: Dialect, account: Account) -> ChatReply:
        with (
            self._meter.reserve(sent, bool(dialect.length_field), account) as call,
            self._limiter.slot(self.breaker.opened),
        ):
            self.breaker.check()
            try:
                reply = self._meter.send(call, partial(self.backend.complete, sent, dialect))
            except Transient as error:
                if error.retry_after and error.retry_after <= self._config.patience:
                    self._limiter.delay(error.retry_after)
                raise
            except (Outage, BadInput) as stop:
                self.breaker.open(stop)
                raise
            self.breaker.note_success()
            return reply


def effort_note(model: str, dialect: Dialect) -> str | None:
    """Says so if the model will not get the effort that was asked for."""
    asked, name = effort_of(model), display_name(model)
    if not asked or asked == dialect.effort or asked == dialect.expected_effort == "none":
        return None
    if dialect.effort:
        return f"{name} has no effort “{asked}”, so it is asked for “{dialect.effort}”."
    return f"The effort of {name} cannot be set at this endpoint, so “{asked}” is not sent."


def _call_within_context(
    request: ChatRequest, adapted: ChatRequest, call: Send
) -> tuple[ChatRequest, ChatReply]:
    """Lowers the output limit while the context overflows, before any evidence is left out.

    A refused request is not billed. Halving is used because vLLM's count of the prompt's tokens
    is only a lower bound.
    """
    sent = adapted
    while True:
        try:
            reply = call(sent)
        except TooLong as error:
            may_help = isinstance(error, OutputTooLong) or sent.max_tokens > request.max_tokens
            if not may_help or sent.max_tokens <= MIN_TOKENS_TO_HALVE:
                raise
            sent = sent.model_copy(update={"max_tokens": sent.max_tokens // 2})
            continue
        if reply.truncated and sent is not adapted:
            raise TooLong  # only a shorter prompt leaves room for the reply
        return sent, reply
