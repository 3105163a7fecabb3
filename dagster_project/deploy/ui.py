"""What Dagster's web UI and daemon need: the home's lock, a port, an instance and variables."""

import fcntl
import os
import socket
import sys
from pathlib import Path

from resources.storage.home import Home
from resources.storage.locks import is_locked
from schemas.stops import BadInput

HOST = "127.0.0.1"
WORKSPACE = Path(__file__).with_name("workspace.yaml")


def bind(port: int, setting: str = "port") -> socket.socket:
    """A socket on loopback, which refuses connections until its server is ready and listens."""
    bound = socket.socket()
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        bound.bind((HOST, port))
    except (OSError, OverflowError) as error:
        bound.close()
        why = f": {error.strerror}" if isinstance(error, OSError) else ""
        raise BadInput(f"Port {port} cannot be used{why}.", f"Give another `{setting}`.") from None
    return bound


def prepare(home: Home) -> None:
    """Creates Dagster's instance, and ends the runs that were killed so that they are retried."""
    from assets.engine.orphans import recover
    from dagster_project.instance import is_cluster, open_instance

    home.inbox.mkdir(exist_ok=True)
    with open_instance(home) as instance:
        recover(instance, home, at_once=not is_cluster(home))  # a worker's run may be alive


def environment(home: Home) -> dict[str, str]:
    """The variables of Dagster's processes."""
    tools = Path(sys.executable).parent
    return os.environ | {
        "FORECASTLE_HOME": str(home.root),
        "DAGSTER_HOME": str(home.dagster),
        "PATH": f"{tools}{os.pathsep}{os.environ.get('PATH', '')}",
        "PYTHONSAFEPATH": "1",  # an assets.py in the working folder would hide our package
    }


def claim(home: Home, url: str) -> int:
    """Takes the home's UI lock, since two daemons would each fire every sensor."""
    home.create()
    descriptor = os.open(_lock_of(home), os.O_CREAT | os.O_RDWR, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        where = f", at {other}" if (other := _lock_of(home).read_text()) else ""
        raise BadInput(
            f"The UI is already running on this home{where}.", "Use that one, or stop it."
        ) from None
    os.ftruncate(descriptor, 0)
    os.write(descriptor, url.encode())
    return descriptor


def has_daemon(home: Home) -> bool:
    """Whether `forecastle app` or `forecastle ui` is running a daemon on the home."""
    return is_locked(_lock_of(home))


def _lock_of(home: Home) -> Path:
    return home.root / "ui.lock"
