"""What our subclasses of Dagster's event logs save, in a run that reuses every asset."""

import json
import statistics
import tempfile
import time
from pathlib import Path

from tests.slow import cluster
from tests.standin import StandIn
from tests.support import User

REPEATS = 3
OWN_POSTGRES_LOG = "dagster_project.postgres_log\n  class: PooledEventLog"
DAGSTERS_POSTGRES_LOG = "dagster_postgres\n  class: PostgresEventLogStorage"


def seconds_with(settings: str, user: User) -> float:
    """The median time to materialize the whole key under this dagster.yaml, after a warm-up."""
    (user.home / "dagster" / "dagster.yaml").write_text(settings)
    times = []
    for _ in range(REPEATS + 1):
        started = time.perf_counter()
        assert user.materialize().success
        times.append(time.perf_counter() - started)
    return round(statistics.median(times[1:]), 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, StandIn() as standin:
        user = User(Path(folder), standin.url)
        user.ask("--no-simulation")
        file = user.home / "dagster" / "dagster.yaml"
        ours = file.read_text()
        plain = f"{ours}\nstorage:\n  sqlite:\n    base_dir: {folder}/plain\n"
        figures = {"SQLite, Dagster's": seconds_with(plain, user)}
        figures["SQLite, ours"] = seconds_with(ours, user)
        with cluster.servers() as user.variables:
            user.cli("cluster")
            ours = file.read_text()
            plain = ours.replace(OWN_POSTGRES_LOG, DAGSTERS_POSTGRES_LOG)
            figures["Postgres, Dagster's"] = seconds_with(plain, user)
            figures["Postgres, ours"] = seconds_with(ours, user)
    print(json.dumps(figures, indent=2))
