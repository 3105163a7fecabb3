"""`forecastle ui` and `forecastle app`, each in a process of its own."""

import socket
import threading
from contextlib import contextmanager, suppress

import psutil

from tests.support import still_running, wait_for

TOKEN = "the-tests-own-token"
RUN_SECONDS = 900


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(user, *flags):
    """Asserts at the end that it stopped cleanly, and left no process behind."""
    with started(user, "ui", free_port(), *flags) as (url, server):
        yield url
        family = psutil.Process(server.pid).children(recursive=True)
    assert server.returncode == 0
    wait_for(lambda: not still_running(family))


@contextmanager
def serving_app(user):
    """Sign in at `{url}/?token={TOKEN}`. It has no daemon: `user.run_queued()` does that work."""
    with started_app(user, free_port(), "--no-dagster") as (url, _):
        yield url


def started_app(user, port, *flags):
    user.variables["FORECASTLE_APP_TOKEN"] = TOKEN
    return started(user, "app", port, "--no-browser", *flags)


@contextmanager
def started(user, command, port, *flags):
    with (output := user.folder / f"{command}.log").open("a") as log:
        server = user.start("forecastle", command, "--port", port, *flags, stdout=log, stderr=log)
    try:
        wait_for(lambda: is_listening(port) or server.poll() is not None)
        assert server.poll() is None, output.read_text()
        yield f"http://127.0.0.1:{port}", server
    finally:
        server.terminate()
        server.wait(120)


@contextmanager
def model_held(standin):
    """The model answers only once the block has ended. Gives a way to wait for a call to it."""
    is_held, may_go_on = threading.Event(), threading.Event()

    def hold(_):
        is_held.set()
        may_go_on.wait(RUN_SECONDS)

    standin.fault = hold
    try:
        yield lambda: wait_for(is_held.is_set, RUN_SECONDS)
    finally:
        standin.fault = None
        may_go_on.set()
