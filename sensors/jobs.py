"""The jobs that materialize assets, and what every job shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg

from assets.engine.decorators import failure_of
from schemas.stops import Stop

RESEARCH_RECEIPT = "research_receipt"
SCORING = dg.AssetSelection.groups("scoring")
NO_RETRIES = {"dagster/max_retries": "0"}  # a refusal would only be refused again
WORK_TAG, RETRIES = "forecastle/work", 2
TICK_SECONDS = 30  # Dagster ends a tick at 60, so slow work is left for the next

forecast_job = dg.define_asset_job(
    "forecast_key",
    dg.AssetSelection.all() - SCORING,
    tags=NO_RETRIES,
    description="Brings one key up to date, reusing all it can.",
)
score_job = dg.define_asset_job(
    "score",
    SCORING - dg.AssetSelection.assets("drift"),
    description="Scores the ledgers, and fits the calibration again.",
)
research_job = dg.define_asset_job(
    "research_key",
    dg.AssetSelection.assets(RESEARCH_RECEIPT).upstream(),
    tags=NO_RETRIES,
    description="Stops at a sealed research pack, from which forecast_key can go on.",
)
drift_job = dg.define_asset_job(
    "compare",
    dg.AssetSelection.assets("drift"),
    description="Compares new forecasts with the last.",
)


@contextmanager
def clear_failures() -> Iterator[None]:
    try:
        yield
    except Stop as stop:
        raise failure_of(stop) from None


def attempt(work: str, context: dg.SensorEvaluationContext, **details: Any) -> dg.RunRequest:
    """Dagster never repeats a run key, so work whose run was killed needs a new one."""
    failed = dg.RunsFilter(tags={WORK_TAG: work}, statuses=[dg.DagsterRunStatus.FAILURE])
    number = min(context.instance.get_runs_count(failed), RETRIES)
    tags = details.pop("tags", {}) | {WORK_TAG: work}
    return dg.RunRequest(run_key=f"{work}-{number}", tags=tags, **details)
