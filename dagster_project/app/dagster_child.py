"""Starts and stops the process that holds Dagster's daemon and UI, with all that it starts."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psutil

from dagster_project.app.guard import TOKEN_VARIABLE, Access
from dagster_project.deploy.ui import HOST, environment, prepare
from resources.runtime.processes import ProcessGroup, processes
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.stops import Stop

GRACE_SECONDS = 30


@dataclass(frozen=True)
class DagsterChild:
    process: subprocess.Popen[bytes]
    log: ProcessGroup | None  # None if it writes to this process's own output

    def failure(self) -> Stop:
        why = self.log.last_output() if self.log else "see its output above."
        return Stop(
            f"Dagster's daemon has stopped: {why}",
            "Start it again. Its runs go on from where they were.",
        )


@contextmanager
def running_dagster(
    home: Home,
    listener: socket.socket,
    access: Access | None = None,
    public_origin: str | None = None,
) -> Iterator[DagsterChild]:
    """With the app's `access` it needs the token, links to the app, and keeps off its terminal.

    The group's watchdog kills the daemon and its runs if this process is killed.
    """
    prepare(home)
    variables = {name: v for name, v in environment(home).items() if name != TOKEN_VARIABLE}
    sign_in = None
    streams: dict[str, Any] = {"stdout": None, "stderr": None}
    if access:
        variables["FORECASTLE_APP_URL"] = f"http://{HOST}:{access.port}"
        sign_in, streams = [access.token, access.port], {}
    with processes() as group:
        child = group.start(
            [sys.executable, "-m", "dagster_project.app.dagster_server"],
            cwd=None,  # the working folder's forecastle.toml applies to the runs too
            env=variables,
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            **streams,
        )
        assert child.stdin
        with child.stdin:
            child.stdin.write(json.dumps([listener.fileno(), sign_in, public_origin]).encode())
        try:
            yield DagsterChild(child, group if access else None)
        finally:
            _interrupt_runs(child, home)


def _interrupt_runs(child: subprocess.Popen[bytes], home: Home) -> None:
    """Lets calls in flight end and be recorded, so that none is paid for twice."""
    folders = (KeyFolder(home, key) for key in home.key_names())
    activities = [folder.activity() for folder in folders if folder.is_running()]
    runs = []
    for activity in filter(None, activities):
        with suppress(OSError, psutil.Error):
            if os.getpgid(activity.pid) == child.pid:
                runs.append(psutil.Process(activity.pid))
    child.kill()  # first, or the daemon would retry them
    for run in runs:
        with suppress(psutil.Error):
            run.send_signal(signal.SIGINT)
    if runs:
        with suppress(OSError):  # the terminal may be gone
            print("Stopping the runs. Their work so far is kept.", flush=True)
    deadline = time.monotonic() + GRACE_SECONDS
    while any(map(_is_alive, runs)) and time.monotonic() < deadline:
        time.sleep(0.1)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
