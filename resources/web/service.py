"""Calls a web API at the URL that the user set for it, with retries and a circuit breaker."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from resources.web.settings import key_setting
from resources.web.throttle import MAX_WAIT_SECONDS, HostThrottle
from resources.web.transport import Failure, Reply, Request
from schemas.stops import BadInput

Fields = Mapping[str, Any] | None
ATTEMPTS = 3
MAX_FAILED_CALLS = 2  # calls in a row that failed every attempt
NO_CREDIT = (402, 432, 433)


class Service:
    def __init__(self, name: str, throttle: HostThrottle) -> None:
        self.name = name
        self.url = throttle.config.url_of(name)
        self.key = throttle.config.key_of(name)
        self._throttle, self._config = throttle, throttle.config
        self._failures: list[str] = []

    @property
    def bearer(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def json(
        self, path: str, params: Fields = None, body: object = None, headers: Fields = None
    ) -> Any:
        reply = self.send(path, params, body, {"Accept": "application/json", **(headers or {})})
        if reply.status in (401, 403) and self.key:
            cause = f"{self.name} rejected the key ({reply.status})."
            raise BadInput(cause, f"Correct {key_setting(self.name)}.")
        if reply.status in NO_CREDIT:
            self._failures += ["is out of credit"] * MAX_FAILED_CALLS
            raise Failure("unavailable", "is out of credit", reply)
        cause = f"answered {reply.status}"
        if reply.status == 200:
            with suppress(ValueError):
                return json.loads(reply.body)
            cause = "sent something other than JSON"
        raise Failure("unavailable", cause + self._error_detail(reply), reply)

    def get(self, path: str, params: Fields = None) -> Reply:
        """A successful reply. One redirect is followed, if it stays within the service."""
        reply = self.send(path, params)
        if reply.redirect and reply.redirect.startswith(f"{self.url}/"):
            reply = self.send(reply.redirect.removeprefix(self.url).partition("?")[0], params)
        return reply.checked()

    def send(
        self, path: str, params: Fields = None, body: object = None, headers: Fields = None
    ) -> Reply:
        import tenacity

        if len(self._failures) >= MAX_FAILED_CALLS:
            raise Failure("unavailable", self._failures[-1])
        headers = {"User-Agent": self._config.user_agent, **(headers or {})}
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_retryable),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=tenacity.wait_exponential(self._config.backoff),
            reraise=True,
        )
        try:
            reply = retrying(self._attempt, Request(self.url + path, headers, params, body))
        except Failure as failure:
            if failure.outcome != "too large":
                self._failures.append(str(failure))
            raise
        self._failures.clear()
        return reply

    def _attempt(self, request: Request) -> Reply:
        reply = self._throttle.send(request, self._config.fetch_timeout)
        if reply.is_transient:
            raise Failure(
                "unavailable", f"answered {reply.status}{self._error_detail(reply)}", reply
            )
        return reply

    def _error_detail(self, reply: Reply) -> str:
        """Returns the service's error message in brackets, without the key, or ""."""
        message: Any = reply.body[:2000].decode(errors="replace")
        with suppress(ValueError):
            message = json.loads(message)
        while isinstance(message, dict):
            message = next(filter(None, map(message.get, ("message", "detail", "error"))), "")
        text = " ".join(str(message).replace(self.key or "\0", "[key]").split())
        return "" if not text or re.search("<[a-z!]", text) else f" ({text[:120].rstrip('.')})"


def _is_retryable(error: BaseException) -> bool:
    if not isinstance(error, Failure) or error.outcome != "unavailable":
        return False
    return not error.reply or (error.reply.retry_after or 0) <= MAX_WAIT_SECONDS
