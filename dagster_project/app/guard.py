"""Lets in only the holder of the token, at this machine's own name, and not from another site.

Any web page can make a browser send requests to 127.0.0.1, or point a name of its own there. So
listening on loopback is not enough: the Host and the Origin are checked, even with no token.
"""

import hmac
import logging
import re
import secrets
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from resources.documents.decoding import MAX_BYTES

TOKEN_VARIABLE = "FORECASTLE_APP_TOKEN"
LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")  # at any port, as through an SSH tunnel
MAX_BODY_BYTES = MAX_BYTES + 100_000  # the largest document, in a form
# Vue compiles its templates in the browser, and both UIs start from an inline script.
POLICY = (
    "default-src 'self' data: blob:; script-src 'self' blob: 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'self' data: 'unsafe-inline'; object-src 'none'; base-uri 'self'; "
    "form-action 'self'; frame-ancestors 'none'"
)
HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
DAGSTER_SCRIPTS = "/_next/static/"  # megabytes, named by their content
REFUSALS = {
    "host": (403, "This server answers only to its own name.", "Use 127.0.0.1 or localhost."),
    "origin": (403, "The request came from another site.", "Open the app at its own address."),
    "address": (
        403,
        "The request names another host, or came from another site.",
        "Use 127.0.0.1 or localhost. Behind a proxy, start `forecastle ui` with "
        "`--public-url URL`, where URL is the proxy's address.",
    ),
    "token": (
        401,
        "The token is missing or wrong.",
        "Open the address that `forecastle app` printed, or send its token as "
        "`Authorization: Bearer TOKEN`.",
    ),
    "size": (413, "The upload is larger than the limit of 50 MB.", "Send a smaller file."),
}


@dataclass
class Access:
    """The token, and the browser's cookie that is derived from it."""

    token: str = field(repr=False)
    port: int  # the app's. A browser shares cookies between ports, so it is in the cookie's name
    _single_use: set[str] = field(default_factory=set, repr=False)

    @property
    def cookie_name(self) -> str:
        return f"forecastle_{self.port}"

    @property
    def cookie(self) -> str:
        return hmac.new(self.token.encode(), b"cookie", "sha256").hexdigest()

    def single_use_token(self) -> str:
        """For starting a browser, whose command line the machine's other users can read."""
        self._single_use.add(token := secrets.token_urlsafe())
        return token

    def signs_in(self, token: str) -> bool:
        is_single_use = token in self._single_use
        self._single_use.discard(token)
        return is_single_use or _same(token, self.token)

    def admits(self, request: HTTPConnection) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return _same(token.strip(), self.token)
        return _same(request.cookies.get(self.cookie_name, ""), self.cookie)


@dataclass
class Guard:
    """ASGI middleware, so that it covers pages, files, websockets and the API alike."""

    app: ASGIApp
    access: Access | None  # None asks for no token
    public_origin: str | None = None  # a proxy's, as a browser writes it
    _has_warned: bool = field(default=False, init=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request, send = HTTPConnection(scope), _with_headers(send, scope["path"])
        if not (answer := self._own_answer(request)):
            return await self.app(scope, receive, send)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        return await answer(scope, receive, send)

    def _own_answer(self, request: HTTPConnection) -> Response | None:
        """A refusal or a sign-in. None lets the request through."""
        if not (origins := self._own_origins(request.headers.get("host", "").lower())):
            return self._foreign("host", request)
        if _is_from_another_site(request, origins):
            return self._foreign("origin", request)
        if not (access := self.access):
            return None
        token = request.query_params.get("token")
        if token and request.scope.get("method") == "GET" and not _is_for_api(request):
            is_known = access.signs_in(token) or access.admits(request)
            return _signed_in(request, access) if is_known else _refusal("token", request)
        if not access.admits(request):
            return _refusal("token", request)
        if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return _refusal("size", request)
        return None

    def _own_origins(self, host: str) -> list[str]:
        """Where this server's pages may be, or nowhere if the Host is not its own.

        A proxy may pass its own name on, with or without its port, or put loopback's in its place.
        """
        public = [self.public_origin] if self.public_origin else []
        if _without_port(host) in LOOPBACK_NAMES:
            return [f"http://{host}", *public]
        return [url for url in public if _without_port(urlsplit(url).netloc) == _without_port(host)]

    def _foreign(self, reason: str, request: HTTPConnection) -> Response:
        if self.access:
            return _refusal(reason, request)
        if not self._has_warned:  # Dagster's pages do not show why their requests fail
            self._has_warned = True
            logging.getLogger(__name__).warning("Refused. %s %s", *REFUSALS["address"][1:])
        return _refusal("address", request)


def _without_port(host: str) -> str:
    return re.sub(r":\d+$", "", host)


def _signed_in(request: HTTPConnection, access: Access) -> Response:
    """Swaps the token in the address for a cookie, so that it stays in no history."""
    response = RedirectResponse(request.url.remove_query_params("token"), 303)
    response.set_cookie(access.cookie_name, access.cookie, httponly=True, samesite="strict")
    return response


def _is_from_another_site(request: HTTPConnection, own_origins: list[str]) -> bool:
    """Another port of this machine counts as one. It may link to a page, and do no more."""
    headers = request.headers
    if "origin" in headers and headers["origin"].lower() not in own_origins:
        return True
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return is_foreign and headers.get("sec-fetch-dest") != "document"


def _is_for_api(request: HTTPConnection) -> bool:
    return str(request.scope["path"]).startswith("/api/")


def _refusal(reason: str, request: HTTPConnection) -> Response:
    status, cause, next_action = REFUSALS[reason]
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if _is_for_api(request):
        return JSONResponse({"error": cause, "next_action": next_action}, status, headers)
    return PlainTextResponse(f"{cause}\n{next_action}\n", status, headers)


def _with_headers(send: Send, path: str) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(HEADERS)
            headers.append("Content-Security-Policy", POLICY)  # Dagster's own holds as well
            is_fixed = path.startswith(DAGSTER_SCRIPTS) and "etag" in headers
            headers.setdefault("Cache-Control", "max-age=86400" if is_fixed else "no-store")
        await send(message)

    return sending


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(), wanted.encode())
