"""Postgres, Redis and FalkorDB on loopback, and workers that use them."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import falkordb_bin
import pytest

from tests.slow.serving import free_port, is_listening
from tests.support import wait_for


@contextmanager
def _running(command, port, **options):
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    ) as server:
        try:
            wait_for(lambda: is_listening(port))
            yield
        finally:
            server.send_signal(signal.SIGINT)


@contextmanager
def servers():
    """Gives the variables that name them."""
    initdb = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not (initdb and shutil.which("redis-server")):
        pytest.skip("needs Postgres and Redis installed")
    postgres, redis, graph = free_port(), free_port(), free_port()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        owner = {"cwd": folder} | ({"user": "postgres"} if os.geteuid() == 0 else {})
        if "user" in owner:  # it refuses to run as root
            shutil.chown(folder, "postgres")
        create = [initdb, "-D", "data", "-U", "test", "-E", "UTF8", "--no-sync"]
        subprocess.run(create, check=True, capture_output=True, **owner)
        tools = Path(initdb).resolve().parent
        start = [
            tools / "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(postgres),
            "-k",
            folder,
        ]
        stack.enter_context(_running(start, postgres, **owner))
        wait_for(
            lambda: (
                subprocess.run(
                    [tools / "pg_isready", "-q", "-h", folder, "-p", str(postgres)]
                ).returncode
                == 0
            )
        )
        local = ["--bind", "127.0.0.1", "--save", "", "--dir", folder]
        stack.enter_context(_running(["redis-server", "--port", str(redis), *local], redis))
        module = ["--loadmodule", falkordb_bin.get_falkordb_module()]
        stack.enter_context(
            _running(
                [falkordb_bin.get_redis_server(), "--port", str(graph), *local, *module], graph
            )
        )
        yield {
            "FORECASTLE_POSTGRES_URL": f"postgresql+psycopg2://test@127.0.0.1:{postgres}/postgres",
            "FORECASTLE_BROKER_URL": f"redis://127.0.0.1:{redis}/0",
            "FORECASTLE_GRAPH_URL": f"redis://127.0.0.1:{graph}",
        }


@contextmanager
def worker(user):
    with (user.folder / "workers.log").open("a") as log:
        process = user.start("forecastle", "worker", stdout=log, stderr=log, start_new_session=True)
    try:
        yield process
    finally:
        kill(process)


def kill(process):
    """With the process that does its runs, as when its machine is lost."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def queue(user, file, **settings):
    """Through the `ask` job, as the Launchpad would."""
    from dagster_project.definitions import defs
    from dagster_project.instance import open_instance
    from resources.storage.home import Home

    config = {"ops": {"register": {"config": {"file": str(file), "depth": "quick"} | settings}}}
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    with user.acting(), open_instance(Home(user.home)) as instance:
        defs.resolve_job_def("ask").execute_in_process(config | quiet, instance=instance)
