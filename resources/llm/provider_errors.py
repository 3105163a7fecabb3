"""Reads an endpoint's error: providers give the same fault different statuses and words."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from resources.llm.errors import BadRequest, Filtered, Outage, TooLong, Transient
from resources.llm.openai_format import TOO_LONG
from resources.runtime.limiter import retry_after
from schemas.stops import BadInput

ROOM_WORTH_HALVING = 1_000
TIMED_OUT = (408, 504, 524)  # a proxy gave up on a model that may have gone on working
_NO_CREDIT = (
    r"insufficient[_ ](quota|balance|credit|funds)|credit[_ ]balance"
    r"|(spend|usage|key)[_ ]limit[_ ]exceeded"
)
_FILTERED = r"content[_ ](filter|policy|exists risk|management)|moderation|flagged"
_NO_TOOLS = r"support tool|tools param"


@dataclass(frozen=True)
class ProviderError:
    status: int
    body: str
    headers: Mapping[str, str]

    @property
    def is_out_of_room(self) -> bool:
        """A reasoning model used its whole output limit, which OpenAI reports as an error."""
        return self._says("output limit was reached")

    def fault(self, provider: str, model: str, if_rejected: str, room: int) -> Exception:
        said = f"{self.status}: {self._message()}"
        if self.status == 402 or self._says(_NO_CREDIT):
            return Outage(
                f"{provider} says that the account is out of credit ({said}).",
                "Add credit, then run the key again.",
            )
        if fault := self._fault_of_request(room):
            return fault
        if self.status in (401, 403):  # its message may quote part of the key
            return BadInput(f"{provider} rejected the key ({self.status}).", if_rejected)
        if self.status in (404, 405):
            return BadInput(
                f"{provider} has no model {model} at that address ({said}).",
                "Correct `model` or FORECASTLE_BASE_URL.",
            )
        return Transient(
            f"answered {said}", retry_after=self._retry_after(), billed=self.status in TIMED_OUT
        )

    def _fault_of_request(self, room: int) -> Exception | None:
        is_invalid = self.status in (400, 422, 501)
        if self.status in (400, 403, 422) and self._says(_FILTERED):
            return Filtered()
        asked_too_much = room > ROOM_WORTH_HALVING and self._says("max_tokens.*too large")
        if is_invalid and TOO_LONG.search(self.body) and not asked_too_much:
            return TooLong()
        if self.status == 413 or self._says("request too large"):
            return TooLong()
        if is_invalid or self._says(_NO_TOOLS):
            return BadRequest(" ".join(self.body.split())[:1000])
        return None

    def _says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.body, re.IGNORECASE))

    def _message(self) -> str:
        message = self.body
        with suppress(ValueError, LookupError, TypeError):
            error = json.loads(self.body)
            message = str((error if "message" in error else error["error"])["message"])
        return " ".join(message.split())[:160]

    def _retry_after(self) -> float | None:
        asked = retry_after(self.headers)
        return 0 if asked is None and self.status == 429 else asked
