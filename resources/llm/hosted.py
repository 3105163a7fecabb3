"""The backend for any OpenAI-compatible endpoint, called through the openai client."""

import json
import time
from collections.abc import Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from resources.config import Config
from resources.llm import openai_format
from resources.llm.dialect import Dialect
from resources.llm.endpoints import endpoint_for
from resources.llm.errors import Transient, timed_out
from resources.llm.provider_errors import ProviderError
from schemas.chat import ChatReply, ChatRequest

MAX_REPLY_BYTES = 20_000_000


class HostedBackend:
    dialect = Dialect()

    def __init__(self, model: str, config: Config) -> None:
        self._model = model
        self._timeout = config.timeout
        self._endpoint = endpoint_for(model, config)
        self.provider = self.address = urlsplit(self._endpoint.url).netloc.rpartition("@")[2]
        self.concurrency = config.concurrency_of(model)

    def complete(self, request: ChatRequest, dialect: Dialect) -> ChatReply:
        answer = self._post(openai_format.request_body(self._model, request, dialect))
        try:
            if isinstance(answer, bytes):
                completion = json.loads(answer)
                # Once it has begun to answer, a router can only report an error in the body.
                if not (error := completion.get("error") or completion["choices"][0].get("error")):
                    return openai_format.parse_reply(completion, request)
                if completion.get("usage"):
                    return openai_format.empty_reply(request, completion["usage"])
                code = error.get("code") if isinstance(error, dict) else None
                status = code if isinstance(code, int) else 502
                answer = self._redacted(status, json.dumps(error), {})
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Transient("sent something that is not a chat completion", billed=True) from None
        max_tokens = request.max_tokens
        if answer.hit_output_limit:
            return openai_format.empty_reply(request, {"completion_tokens": max_tokens}, "length")
        raise answer.classify(self.provider, self._model, self._endpoint.if_rejected, max_tokens)

    def close(self) -> None:
        if client := vars(self).pop("_client", None):
            client.close()

    @cached_property
    def _client(self) -> Any:
        import openai

        url, key = self._endpoint.url, self._endpoint.key or "none"
        return openai.OpenAI(base_url=url, api_key=key, timeout=self._timeout, max_retries=0)

    def _post(self, body: dict[str, Any]) -> bytes | ProviderError:
        import httpx
        import openai

        deadline, data = time.monotonic() + self._timeout, bytearray()
        timeout = timed_out(self._timeout)
        try:
            with self._client.chat.completions.with_streaming_response.create(**body) as response:
                for chunk in response.iter_bytes():  # a slow trickle never trips a read timeout
                    data += chunk
                    if time.monotonic() > deadline or len(data) > MAX_REPLY_BYTES:
                        raise timeout
        except openai.APIStatusError as error:
            return self._redacted(error.status_code, error.response.text, error.response.headers)
        except (openai.APIConnectionError, httpx.HTTPError) as error:
            if isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout):
                raise Transient("cannot be reached") from None
            if isinstance(error, openai.APITimeoutError | httpx.TimeoutException):
                raise timeout from None
            raise Transient("broke the connection", billed=True) from None
        return bytes(data)

    def _redacted(self, status: int, body: str, headers: Mapping[str, str]) -> ProviderError:
        key = self._endpoint.key or ""
        # A short key is a placeholder, and may be a word that the message needs.
        return ProviderError(status, body.replace(key, "[key]") if len(key) >= 8 else body, headers)
