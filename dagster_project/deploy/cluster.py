"""Moves a home's Dagster to Postgres and Celery, and starts a worker on it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from dagster_project.instance import SETTINGS, is_cluster, open_instance, require_cluster
from resources.storage.home import Home
from schemas.stops import BadInput

ADDITIONS = Path(__file__).with_name("cluster.yaml")


def set_up(home: Home, runs: int) -> None:
    """Adds Postgres and Celery to the home's dagster.yaml. Earlier history stays in SQLite."""
    require_cluster()
    home.create()
    file, before = home.dagster / SETTINGS.name, SETTINGS.read_text()
    with suppress(FileNotFoundError):
        before = file.read_text()
    text = before if is_cluster(home) else before + ADDITIONS.read_text()
    home.staging.write(file, re.sub(r"(max_concurrent_runs:) \d+", rf"\1 {runs}", text).encode())
    try:
        with open_instance(home):  # which makes its tables
            pass
    except Exception:
        home.staging.write(file, before.encode())
        raise


def work(home: Home, slots: int) -> None:
    if not is_cluster(home):
        raise BadInput(f"{home.root} is not a cluster's home.", "Run `forecastle cluster` first.")
    with open_instance(home):  # so that a wrong address shows now, and not in the first run
        from dagster_celery.make_app import make_app
        from dagster_celery.tasks import create_execute_job_task
    os.environ |= {"FORECASTLE_HOME": str(home.root), "DAGSTER_HOME": str(home.dagster)}
    broker = os.environ["FORECASTLE_BROKER_URL"]
    app = make_app({"broker": broker, "backend": broker})
    # A run that a busy worker held in reserve would wait for it, and be lost with it.
    app.conf.update(worker_prefetch_multiplier=1, worker_disable_prefetch=True)
    create_execute_job_task(app)
    alone = ["--without-gossip", "--without-mingle", f"--hostname=forecastle-{os.getpid()}@%h"]
    app.worker_main(["worker", f"--concurrency={slots}", "--loglevel=INFO", *alone])
