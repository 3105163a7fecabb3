"""`forecastle ui`, with its real daemon."""

import socket
from contextlib import contextmanager, suppress

from tests.support import wait_for


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(user):
    port = free_port()
    with (user.folder / "ui.log").open("a") as log:
        server = user.start("forecastle", "ui", "--port", port, stdout=log, stderr=log)
    try:
        wait_for(lambda: is_listening(port) or server.poll() is not None)
        assert server.poll() is None, (user.folder / "ui.log").read_text()
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait(120)
