"""Everything that Dagster loads."""

from collections.abc import Iterator

import dagster as dg

from assets.declare import recipe_of, workbench_for
from assets.forecast import defs as forecast
from assets.intake import defs as intake
from assets.knowledge import defs as knowledge
from assets.publication import defs as publication
from assets.research import defs as research
from assets.scoring import defs as scoring
from assets.simulation import defs as simulation
from dagster_project.overview import remembered_status
from resources.signatures import Signatures
from resources.workbench import Workbench
from sensors.asking import ask_job, fork_job
from sensors.inbox import inbox_job, read_inbox
from sensors.jobs import drift_job, forecast_job, research_job, score_job
from sensors.queue import run_queued_keys
from sensors.resolution import resolve_and_score, resolve_job
from sensors.reviewing import approve_job, review_job
from sensors.syncing import sync_sensor
from sensors.watching import alert_on_drift, rerun_watched

STAGES = (intake, research, knowledge, simulation, forecast, publication, scoring)
ASSETS = [
    value
    for stage in STAGES
    for value in vars(stage).values()
    if isinstance(value, dg.AssetsDefinition)
]
ROOTS = [recipe_of(asset) for asset in ASSETS if not asset.dependency_keys]


@dg.resource(description="The home, the models and the lock of the key that is being run.")
def workbench(context: dg.InitResourceContext) -> Iterator[Workbench]:
    with workbench_for(context) as bench:
        yield bench
    remembered_status(bench.slot, bench.config, Signatures())  # so that `status` need not wait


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
