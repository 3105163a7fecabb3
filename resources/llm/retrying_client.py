"""Calls one model with retries, backoff, a concurrency limit, caps and a circuit breaker."""

from functools import partial
from typing import Any

from resources.config import Config
from resources.llm.account import Account
from resources.llm.backend import Backend
from resources.llm.budget import Budget
from resources.llm.circuit_breaker import CircuitBreaker
from resources.llm.dialect import Dialect, with_text_tool_call
from resources.llm.dialect_cache import DialectCache
from resources.llm.errors import BadRequest, Outage, TooLong, Transient
from resources.llm.meter import Meter
from resources.llm.names import kind_of
from resources.llm.truncation import TruncationDetector
from resources.runtime.limiter import Limiter
from resources.runtime.progress import log
from resources.storage.home import Home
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
        self._limiter = Limiter(home, backend.address, backend.concurrency)
        self._dialect = DialectCache(backend, model, home.store)
        self._truncation = TruncationDetector() if kind_of(model) == "hosted" else None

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
        with self._dialect.trial(request):
            for _ in range(MAX_ADAPTATIONS):
                dialect = self._dialect.current
                try:
                    return self._attempt(request, dialect, account)
                except BadRequest as error:
                    provider_error = str(error)
                    if not self._dialect.learn_from_error(provider_error, request, dialect):
                        break
            self._dialect.revert()
            raise Outage(
                f"{self.backend.provider} refused a request: {provider_error[:200]}",
                "Check that the model is a chat model, or name another with `model`.",
            )

    def _attempt(self, request: ChatRequest, dialect: Dialect, account: Account) -> ChatReply:
        call = partial(self._call, dialect=dialect, account=account)
        reply = call(sent := dialect.adapt(request))
        if self._truncation and self._truncation.was_truncated(sent, reply, call):
            message = "%s cut a prompt to %d tokens; raise its context length"
            log.info(message, self.backend.provider, reply.input_tokens)
            raise TooLong
        self._dialect.learn_from_reply(reply, sent)
        return with_text_tool_call(reply) if request.tools and not reply.tool_calls else reply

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
