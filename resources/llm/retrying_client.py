"""The line to one model: the only retry layer, with its limit, budget and circuit breaker."""

from functools import partial
from typing import Any

from resources.config import Config
from resources.llm.account import Account
from resources.llm.backend import Backend
from resources.llm.budget import Budget
from resources.llm.circuit_breaker import CircuitBreaker
from resources.llm.dialect import Dialect, with_text_tool_call
from resources.llm.dialect_cache import LearntDialect
from resources.llm.errors import BadRequest, Outage, TooLong, Transient
from resources.llm.meter import Meter
from resources.llm.names import kind_of
from resources.llm.truncation import TruncationDetector
from resources.runtime.limiter import Limiter
from resources.runtime.progress import log
from resources.storage.home import Home
from schemas.base import digest_of
from schemas.chat import ChatReply, ChatRequest
from schemas.stops import BadInput

ATTEMPTS = 5
MAX_BACKOFF_SECONDS = 20
MAX_ADAPTATIONS = 10


class RetryingClient:
    def __init__(self, model: str, backend: Backend, config: Config, budget: Budget) -> None:
        home = Home(config.home)
        self.backend = backend
        self.breaker = CircuitBreaker()
        self._config = config
        self._meter = Meter(model, config, budget)
        self._limiter = Limiter(
            home.limits / digest_of(backend.address)[:16], home.staging, backend.concurrency
        )
        self._dialect = LearntDialect(backend, model, home.store)
        self._truncation = TruncationDetector() if kind_of(model) == "hosted" else None

    def send(self, request: ChatRequest, account: Account) -> ChatReply:
        """Each attempt that is billed, or may be, is charged to the account."""
        import tenacity

        backoff = self._config.backoff
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Transient),
            stop=self._is_hopeless,
            wait=tenacity.wait_exponential(backoff, MAX_BACKOFF_SECONDS)
            + tenacity.wait_random(0, backoff),
            sleep=self.breaker.opened.wait,  # type: ignore[arg-type]
            before_sleep=self._tell_of_retry,
            reraise=True,
        )
        try:
            return retrying(self._send_in_dialect, request, account)
        except Transient as fault:
            outage = Outage(
                f"{self.backend.provider} {fault}{_wait_asked(fault)}.",
                "Check the provider and its address, then run the key again.",
            )
            self.breaker.open(outage)
            raise outage from None

    def _is_hopeless(self, state: Any) -> bool:
        """A rate limit is no fault, so only the clock ends the wait for it."""
        asked = state.outcome.exception().retry_after
        out_of_attempts = asked is None and state.attempt_number >= ATTEMPTS
        return (
            out_of_attempts or self.breaker.note_failure() + (asked or 0) >= self._config.patience
        )

    def _tell_of_retry(self, state: Any) -> None:
        fault = state.outcome.exception()
        log.info("%s %s%s; trying again", self.backend.provider, fault, _wait_asked(fault))

    def _send_in_dialect(self, request: ChatRequest, account: Account) -> ChatReply:
        with self._dialect.trial(request):
            for _ in range(MAX_ADAPTATIONS):
                dialect = self._dialect.current
                try:
                    return self._attempt(request, dialect, account)
                except BadRequest as error:
                    provider_error = str(error)
                    if not self._dialect.learn_from_complaint(provider_error, request, dialect):
                        break
            self._dialect.give_up()
            raise Outage(
                f"{self.backend.provider} refused a request: {provider_error[:200]}",
                "Check that the model is a chat model, or name another with `model`.",
            )

    def _attempt(self, request: ChatRequest, dialect: Dialect, account: Account) -> ChatReply:
        call = partial(self._call, dialect=dialect, account=account)
        reply = call(sent := dialect.adapt(request))
        if self._truncation and self._truncation.was_cut(sent, reply, call):
            log.info(
                "%s cut a prompt to %d tokens; raise its context length",
                self.backend.provider,
                reply.input_tokens,
            )
            raise TooLong
        self._dialect.learn_from_reply(reply, sent)
        return with_text_tool_call(reply) if request.tools and not reply.tool_calls else reply

    def _call(self, sent: ChatRequest, dialect: Dialect, account: Account) -> ChatReply:
        with (
            self._meter.reserve(sent, bool(dialect.length_field), account) as call,
            self._limiter.seat(self.breaker.opened),
        ):
            self.breaker.check()
            try:
                reply = self._meter.send(call, partial(self.backend.complete, sent, dialect))
            except Transient as fault:
                if fault.retry_after and fault.retry_after <= self._config.patience:
                    self._limiter.hold_off(fault.retry_after)
                raise
            except (Outage, BadInput) as stop:
                self.breaker.open(stop)
                raise
            self.breaker.note_success()
            return reply


def _wait_asked(fault: Transient) -> str:
    return f", and asked for a wait of {fault.retry_after:.0f} seconds" if fault.retry_after else ""
