"""Everything that Dagster loads."""

from collections.abc import Iterator

import dagster as dg

from assets.engine.decorators import run_context_for
from assets.engine.run_context import RunContext
from dagster_project.services.overview import remembered_status
from dagster_project.stages import ASSETS, ROOTS
from resources.storage.signatures import Signatures
from sensors.ask import ask_job, fork_job
from sensors.inbox import inbox_job, read_inbox
from sensors.jobs import drift_job, forecast_job, research_job, score_job
from sensors.queue import run_queued_keys
from sensors.resolution import resolve_and_score, resolve_job
from sensors.review import approve_job, review_job
from sensors.sync import sync_sensor
from sensors.watch import alert_on_drift, rerun_watched


@dg.resource(description="The home, the models and the lock of the key that is being run.")
def workbench(context: dg.InitResourceContext) -> Iterator[RunContext]:
    with run_context_for(context) as run_context:
        yield run_context
    remembered_status(
        run_context.key_folder, run_context.config, Signatures()
    )  # so that `status` need not wait


defs = dg.Definitions(
    assets=ASSETS,
    jobs=[
        *(ask_job, fork_job, review_job, approve_job, resolve_job, inbox_job),
        *(forecast_job, research_job, score_job, drift_job),
    ],
    sensors=[
        run_queued_keys,
        read_inbox,
        rerun_watched,
        alert_on_drift,
        resolve_and_score,
        sync_sensor(ROOTS),
    ],
    resources={"workbench": workbench},
    # One process loads each model once; a process for each step would load them all again.
    executor=dg.in_process_executor,
)
