"""The Dagster instance in the home, which the CLI and the web UI share.

`python -m dagster_project.instance` creates it, and prints the folder to use as DAGSTER_HOME.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from filelock import FileLock

from resources.config import load_config
from resources.storage.home import Home
from schemas.stops import BadInput, Pause

SETTINGS = Path(__file__).with_name("dagster.yaml")
WAIT_SECONDS = 10


@contextmanager
def open_instance(home: Home) -> Iterator[dg.DagsterInstance]:
    home.create()
    _write_settings(home)
    if is_cluster(home):
        require_cluster()
    with FileLock(home.dagster / "setup.lock"):  # two first runs would both create its tables
        reference = InstanceRef.from_dir(str(home.dagster), overrides=_faster_log(home))
        instance = dg.DagsterInstance.from_ref(reference)
    with instance:
        yield instance


def _write_settings(home: Home) -> None:
    """Gives a new home its dagster.yaml, and adds run retries to a file that lacks them."""
    file = home.dagster / SETTINGS.name
    if not file.exists():
        home.staging.write(file, SETTINGS.read_bytes())
    elif not re.search(r"(?m)^run_retries:", text := file.read_text()):
        home.staging.write(file, f"{text}\nrun_retries:\n  enabled: true\n".encode())


def is_cluster(home: Home) -> bool:
    file = home.dagster / SETTINGS.name
    return file.exists() and "CeleryRunLauncher" in file.read_text()


def require_cluster() -> None:
    """Checks the extra and both servers now, since Dagster and Celery would retry for minutes."""
    if not all(map(find_spec, ("dagster_celery", "dagster_postgres"))):
        raise BadInput(
            "Cluster support is not installed.",
            "Install Forecastle again with its extra `cluster`: `pip install '.[cluster]'`.",
        )
    import psycopg2
    import redis

    postgres = _address("FORECASTLE_POSTGRES_URL", "postgresql+psycopg2://", "user@host/database")
    broker = _address("FORECASTLE_BROKER_URL", "redis", "://host:6379/0")
    try:
        psycopg2.connect(postgres.replace("+psycopg2", "", 1), connect_timeout=WAIT_SECONDS).close()
        with redis.Redis.from_url(broker, socket_connect_timeout=WAIT_SECONDS) as client:
            client.ping()
    except (psycopg2.Error, redis.RedisError, ValueError) as error:
        server = "Postgres" if isinstance(error, psycopg2.Error) else "Redis"
        raise Pause(
            f"The cluster's {server} did not let us in ({type(error).__name__}).",
            "Check the server, FORECASTLE_POSTGRES_URL and FORECASTLE_BROKER_URL.",
        ) from None


def _address(variable: str, scheme: str, rest: str) -> str:
    if not (url := os.environ.get(variable, "")).startswith(scheme):
        raise BadInput(
            f"A cluster's home needs {variable}.", f"Set it to an address like {scheme}{rest}."
        )
    return url


def _faster_log(home: Home) -> dict[str, object]:
    """Selects our SQLite event log, unless the user has chosen where Dagster keeps its events."""
    if re.search(r"(?m)^(event_log_)?storage:", (home.dagster / SETTINGS.name).read_text()):
        return {}
    usual = {"base_dir": str(home.dagster / "history" / "runs")}
    kept_open = {"module": "dagster_project.event_log", "class": "KeptOpenEventLog"}
    return {"event_log_storage": kept_open | {"config": usual}}


if __name__ == "__main__":
    with open_instance(Home(load_config().home)) as created:
        print(created.root_directory)
