"""Starts Dagster's web UI and daemon on the home."""

import fcntl
import os
import signal
import socket
import sys
from pathlib import Path
from typing import NoReturn

from assets.engine.orphans import recover
from dagster_project.instance import is_cluster, open_instance
from resources.storage.home import Home
from schemas.stops import BadInput

HOST = "127.0.0.1"
WORKSPACE = Path(__file__).with_name("workspace.yaml")


def serve(home: Home, port: int) -> NoReturn:
    """Replaces this process with `dagster dev`, which then gets its signals and holds the lock."""
    home.create()
    home.inbox.mkdir(exist_ok=True)
    _claim(home)
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError):
        raise BadInput(f"Port {port} cannot be used.", "Give another `port`.") from None
    with open_instance(home) as instance:
        recover(instance, home, at_once=not is_cluster(home))  # a worker's run may be alive
    tools = Path(sys.executable).parent
    settings = {
        "FORECASTLE_HOME": str(home.root),
        "DAGSTER_HOME": str(home.dagster),
        "PATH": f"{tools}{os.pathsep}{os.environ.get('PATH', '')}",
        "PYTHONSAFEPATH": "1",  # an assets.py in the working folder would hide our package
        "PYTHONWARNINGS": os.environ.get("PYTHONWARNINGS", "ignore:Function `dev_command`"),
    }
    print(f"Dagster will be at http://{HOST}:{port}\nThe inbox is {home.inbox}", flush=True)
    where = ["--workspace", str(WORKSPACE), "--host", HOST, "--port", str(port)]
    command = [sys.executable, "-m", "dagster", "dev", *where, "--log-level", "warning"]
    # A script's `&` ignores SIGINT. Dagster would then ignore SIGTERM too, and never stop.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execve(sys.executable, command, os.environ | settings)


def _claim(home: Home) -> None:
    """Takes the home's UI lock, since two daemons would each fire every sensor."""
    descriptor = os.open(home.root / "ui.lock", os.O_CREAT | os.O_RDWR)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise BadInput(
            "The UI is already running on this home.", "Use that one, or stop it."
        ) from None
    os.set_inheritable(descriptor, True)
