"""Everything that Dagster loads."""

import dagster as dg

from assets.declare import workbench
from assets.forecast import defs as forecast
from assets.intake import defs as intake
from assets.knowledge import defs as knowledge
from assets.publication import defs as publication
from assets.research import defs as research
from assets.scoring import defs as scoring
from assets.simulation import defs as simulation
from sensors.jobs import ask_job, forecast_job, research_job, score_job
from sensors.queue import run_queued_keys
from sensors.resolution import resolve_and_score

STAGES = (intake, research, knowledge, simulation, forecast, publication, scoring)
ASSETS = [
    value
    for stage in STAGES
    for value in vars(stage).values()
    if isinstance(value, dg.AssetsDefinition)
]

defs = dg.Definitions(
    assets=ASSETS,
    jobs=[ask_job, forecast_job, research_job, score_job],
    sensors=[run_queued_keys, resolve_and_score],
    resources={"workbench": workbench},
    # One process loads each model once; a process for each step would load them all again.
    executor=dg.in_process_executor,
)
