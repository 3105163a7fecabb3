"""Runs the app with Dagster's UI and daemon beside it, or those two alone, until stopped."""

import os
import re
import secrets
import signal
import socket
import webbrowser
from contextlib import ExitStack, suppress
from threading import Thread

import uvicorn
from pydantic import HttpUrl, ValidationError

from dagster_project.app.dagster_child import DagsterChild, running_dagster
from dagster_project.app.guard import TOKEN_VARIABLE, Access
from dagster_project.deploy.ui import HOST, bind, claim
from resources.config import Config
from resources.storage.home import Home
from schemas.stops import BadInput

CLOSING_SECONDS = 2


def serve(config: Config, port: int, dagster_port: int | None, opens_browser: bool) -> None:
    """With no `dagster_port`, Dagster is not started. A port of 0 is any free one."""
    _interrupt_on_signals()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        home, token = Home(config.home), _token()
        child, dagster_url = None, None
        if dagster_port is not None:
            stack.callback(os.close, claim(home, f"http://{HOST}:{port}" if port else ""))
        listener = stack.enter_context(bind(port))
        access = Access(token, listener.getsockname()[1])
        print("Starting Forecastle…", flush=True)
        if dagster_port is not None:
            with bind(dagster_port, "dagster_port") as its_listener:
                its_listener.listen()  # so that an early click on its link waits for it
                dagster_url = _url_of(its_listener)
                child = stack.enter_context(running_dagster(home, its_listener, access))

        from dagster_project.app.server import create_app  # slow, so Dagster is started first

        app = create_app(config, access, dagster_url)
        listener.listen()
        _announce(_url_of(listener), access, dagster_url, opens_browser)
        settings = uvicorn.Config(
            app, log_level="warning", proxy_headers=False, timeout_graceful_shutdown=CLOSING_SECONDS
        )
        _run(uvicorn.Server(settings), listener, child)


def serve_dagster(home: Home, port: int, public_url: str | None) -> None:
    """Dagster alone. Its UI needs no token, for the sake of GraphQL clients and login proxies."""
    public_origin = _origin_of(public_url) if public_url else None
    _interrupt_on_signals()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.callback(os.close, claim(home, f"http://{HOST}:{port}" if port else ""))
        with bind(port) as listener:
            print(f"Dagster will be at {_url_of(listener)}\nThe inbox is {home.inbox}", flush=True)
            child = stack.enter_context(running_dagster(home, listener, None, public_origin))
        child.process.wait()
        raise child.failure()


def _interrupt_on_signals() -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):  # a script's `&` would ignore the first
        signal.signal(stop, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # its terminal closes, with no `nohup`
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def _origin_of(public_url: str) -> str:
    """As a browser writes it: in lower case and ASCII, and without the scheme's usual port."""
    with suppress(ValidationError):
        url = HttpUrl(public_url)
        if url.path == "/" and not (url.username or url.password or url.query or url.fragment):
            return str(url).removesuffix("/")
    raise BadInput(
        "The public URL must be http:// or https:// and a host, with at most a port after it.",
        "Give one like `--public-url https://forecasts.example.com`.",
    )


def _token() -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or secrets.token_urlsafe()
    if not re.fullmatch(r"[!-~]+", token):
        raise BadInput(
            f"{TOKEN_VARIABLE} holds a space, or a character that a header cannot carry.",
            "Use only ASCII letters, digits and punctuation, or unset it for a random token.",
        )
    return token


def _url_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}"


def _announce(url: str, access: Access, dagster_url: str | None, opens_browser: bool) -> None:
    is_given = bool(os.environ.get(TOKEN_VARIABLE, "").strip())  # then it stays out of any log
    token = f"${TOKEN_VARIABLE}" if is_given else access.token
    lines = [
        f"Forecastle:  {url}/?token={token}",
        f"The API:     {url}/api/v1/openapi.json",
        f"Dagster:     {dagster_url or 'not started, so runs wait for a daemon on this home'}",
        "Press Ctrl-C to stop.",
    ]
    print("\n".join(lines), flush=True)
    if opens_browser:  # in a thread, since a browser in the terminal would block
        address = f"{url}/?token={access.single_use_token()}"
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _run(server: uvicorn.Server, listener: socket.socket, child: DagsterChild | None) -> None:
    """Serves until a signal, or until the daemon ends: without it no run would ever start."""

    def stop_after(child: DagsterChild) -> None:
        child.process.wait()
        server.should_exit = True

    if child:
        Thread(target=stop_after, args=(child,), daemon=True).start()
    server.run([listener])
    if child:
        raise child.failure()
