"""The Dagster instance in the home, which the CLI and the web UI share.

`python -m dagster_project.instance` creates it, and prints the folder to use as DAGSTER_HOME.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from filelock import FileLock

from resources.config import load_config
from resources.home import Home

SETTINGS = Path(__file__).with_name("dagster.yaml")


@contextmanager
def open_instance(home: Home) -> Iterator[dg.DagsterInstance]:
    if not (home.dagster / SETTINGS.name).exists():
        home.staging.write(home.dagster / SETTINGS.name, SETTINGS.read_bytes())
    with FileLock(home.dagster / "setup.lock"):  # two first runs would both create its tables
        reference = InstanceRef.from_dir(str(home.dagster), overrides=_faster_log(home))
        instance = dg.DagsterInstance.from_ref(reference)
    with instance:
        yield instance


def _faster_log(home: Home) -> dict[str, object]:
    """Unless the user has chosen where Dagster keeps its events."""
    if re.search(r"(?m)^(event_log_)?storage:", (home.dagster / SETTINGS.name).read_text()):
        return {}
    usual = {"base_dir": str(home.dagster / "history" / "runs")}
    kept_open = {"module": "dagster_project.event_log", "class": "KeptOpenEventLog"}
    return {"event_log_storage": kept_open | {"config": usual}}


if __name__ == "__main__":
    with open_instance(Home(load_config().home)) as created:
        print(created.root_directory)
