"""One HTTP exchange, within a total deadline and a size limit. It follows no redirect."""

import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urljoin, urlsplit

from resources.documents import decoding
from resources.runtime.limiter import retry_after
from schemas.web import FetchOutcome

REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class Request:
    url: str
    headers: Mapping[str, str]
    params: Mapping[str, Any] | None = None
    body: object = field(default=None, repr=False)  # with one, it is a POST of JSON


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes = field(repr=False)

    @property
    def redirect(self) -> str | None:
        location = self.headers.get("location") if self.status in REDIRECTS else None
        with suppress(ValueError):
            return urljoin(self.url, location) if location else None
        return None

    @property
    def may_pass(self) -> bool:
        return self.status in (408, 429) or self.status >= 500

    @property
    def retry_after(self) -> float | None:
        return retry_after(self.headers)

    def checked(self) -> "Reply":
        if self.status not in (200, 203):
            outcome: FetchOutcome = "unavailable" if self.may_pass else "missing"
            raise Failure(outcome, f"answered {self.status}", self)
        return self


class Failure(Exception):
    """Its message is the cause, worded to follow an address or a service's name."""

    def __init__(self, outcome: FetchOutcome, cause: str, reply: Reply | None = None) -> None:
        super().__init__(cause)
        self.outcome = outcome
        self.reply = reply


def send(request: Request, seconds: float, address: str | None = None) -> Reply:
    """`address` is the one to connect to, so that a second look-up cannot name another."""
    import asyncio

    import httpx

    try:
        # Only cancelling can end a trickle, which never trips a socket's time-out.
        return asyncio.run(asyncio.wait_for(_exchange(request, address), seconds))
    except TimeoutError:
        raise Failure("timed out", "did not send its whole reply in time") from None
    except (httpx.InvalidURL, UnicodeError):
        raise Failure("missing", "is not a valid address") from None
    except httpx.ConnectError as error:
        is_untrusted = "CERTIFICATE" in str(error)
        cause = "has a certificate that cannot be trusted" if is_untrusted else "cannot be reached"
        raise Failure("unavailable", cause) from None
    except (httpx.HTTPError, OSError, zlib.error):
        raise Failure("unavailable", "broke off its reply") from None


async def _exchange(request: Request, address: str | None) -> Reply:
    import httpx

    url, proxy = httpx.URL(request.url), _proxy_for(request.url)
    headers = {"Host": url.netloc.decode(), "Accept-Encoding": "gzip", **request.headers}
    async with (
        httpx.AsyncClient(verify=_trust(), proxy=proxy, trust_env=False, timeout=None) as client,
        client.stream(
            "GET" if request.body is None else "POST",
            url.copy_with(host=address) if address and not proxy else url,
            params=request.params,
            json=request.body,
            headers=headers,
            extensions={} if proxy else {"sni_hostname": url.raw_host.decode()},
        ) as response,
    ):
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            _check_size(len(body))
    return Reply(request.url, response.status_code, response.headers, _unpacked(bytes(body)))


def _unpacked(body: bytes) -> bytes:
    """By its first bytes, since an archive may replay a page without the header that said so."""
    if body.startswith(b"\x1f\x8b"):
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
        body = unpacker.decompress(body, decoding.MAX_BYTES + 1)
        _check_size(len(body))
        if not unpacker.eof:
            raise zlib.error
    return body


def _check_size(size: int) -> None:
    if size > decoding.MAX_BYTES:
        raise Failure("too large", decoding.TOO_LARGE)


def _proxy_for(url: str) -> str | None:
    from urllib.request import getproxies, proxy_bypass

    parts = urlsplit(url)
    is_direct = parts.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(parts.netloc)
    return None if is_direct else getproxies().get(parts.scheme)


@cache
def _trust() -> Any:
    import httpx

    return httpx.create_ssl_context()
