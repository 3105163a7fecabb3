"""Calls a service at the address that the user set for it, with retries and a circuit breaker."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from resources.web.settings import key_setting
from resources.web.throttle import LONGEST_WAIT, HostThrottle
from resources.web.transport import Failure, Reply, Request
from schemas.stops import BadInput

ATTEMPTS = 3
GIVES_UP_AFTER = 2  # calls in a row that failed every attempt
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
        self,
        path: str,
        params: Mapping[str, Any] | None = None,
        body: object = None,
        headers: Mapping[str, str] | None = None,
    ) -> Any:
        reply = self.send(path, params, body, {"Accept": "application/json", **(headers or {})})
        if reply.status in (401, 403) and self.key:
            raise BadInput(
                f"{self.name} rejected the key ({reply.status}).",
                f"Correct {key_setting(self.name)}.",
            )
        if reply.status in NO_CREDIT:
            self._failures += ["is out of credit"] * GIVES_UP_AFTER
            raise Failure("unavailable", "is out of credit", reply)
        if reply.status == 200:
            with suppress(ValueError):
                return json.loads(reply.body)
        what = (
            "sent something other than JSON" if reply.status == 200 else f"answered {reply.status}"
        )
        raise Failure("unavailable", what + self._words_of(reply), reply)

    def send(
        self,
        path: str,
        params: Mapping[str, Any] | None = None,
        body: object = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        import tenacity

        if len(self._failures) >= GIVES_UP_AFTER:
            raise Failure("unavailable", self._failures[-1])
        agent = {"User-Agent": self._config.user_agent}
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_worth_retrying),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=tenacity.wait_exponential(self._config.backoff),
            reraise=True,
        )
        try:
            reply = retrying(
                self._attempt, Request(self.url + path, {**agent, **(headers or {})}, params, body)
            )
        except Failure as failure:
            self._failures += [str(failure)] * (failure.outcome != "too large")
            raise
        self._failures.clear()
        return reply

    def _attempt(self, request: Request) -> Reply:
        reply = self._throttle.send(request, self._config.fetch_timeout)
        if reply.may_pass:
            raise Failure("unavailable", f"answered {reply.status}{self._words_of(reply)}", reply)
        return reply

    def _words_of(self, reply: Reply) -> str:
        """The service's own message, which each keeps under another name."""
        said: Any = reply.body[:2000].decode(errors="replace")
        with suppress(ValueError):
            said = json.loads(said)
        while isinstance(said, dict):
            said = next((said[n] for n in ("message", "detail", "error") if said.get(n)), "")
        text = " ".join(str(said).replace(self.key or "\0", "[key]").split())
        return "" if not text or re.search("<[a-z!]", text) else f" ({text[:120].rstrip('.')})"


def _is_worth_retrying(error: BaseException) -> bool:
    if not isinstance(error, Failure) or error.outcome != "unavailable":
        return False
    return not error.reply or (error.reply.retry_after or 0) <= LONGEST_WAIT
