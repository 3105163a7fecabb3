"""The jobs that materialize assets, and what every job shares."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from assets.engine.advice import worded_for_dagster
from assets.engine.decorators import failure_of
from schemas.stops import Stop

RESEARCH_RECEIPT = "research_receipt"
SCORING = dg.AssetSelection.groups("scoring")
TICK_SECONDS = 30  # Dagster ends a tick at 60, so slow work is left for the next

forecast_job = dg.define_asset_job(
    "forecast_key",
    dg.AssetSelection.all() - SCORING,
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
    description="Stops at a sealed research pack, from which forecast_key can go on.",
)
drift_job = dg.define_asset_job(
    "compare",
    dg.AssetSelection.assets("drift"),
    description="Compares new forecasts with the last.",
)


@contextmanager
def clear_failures() -> Iterator[None]:
    """Shows a stop as a failure with its next action, and no traceback."""
    try:
        yield
    except Stop as stop:
        raise failure_of(stop) from None


@contextmanager
def skipping_errors(name: str, context: dg.SensorEvaluationContext) -> Iterator[None]:
    """Logs one key's or question's error, so that it holds up no other in the tick."""
    try:
        yield
    except Stop as stop:
        context.log.warning("%s was skipped: %s", name, worded_for_dagster(str(stop)))
