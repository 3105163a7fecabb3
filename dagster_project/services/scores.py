"""Brings the scoring assets up to date through Dagster, and reads them."""

from datetime import date
from pathlib import Path

from pydantic import Field

from dagster_project.definitions import defs
from dagster_project.instance import open_instance
from dagster_project.services.defaults import home_of
from dagster_project.services.runs import QUIET
from resources.config import Config
from resources.storage.home import Home
from schemas.backtest import Backtest
from schemas.base import Record
from schemas.priors import Calibration
from schemas.record import Due, Scores
from sensors.jobs import score_job


class Scorecard(Record):
    scores: Scores
    calibration: Calibration
    even_odds: dict[str, float] = Field(description="The Brier score that they get, by key")
    due: tuple[Due, ...]
    backtests: tuple[Backtest, ...]
    plots: dict[str, Path] = Field(description="The reliability plot of each ledger")


def score(config: Config | None = None) -> Scorecard:
    """The track record, brought up to date."""
    home = home_of(config)
    due = home.ledger.due(date.today())  # a damaged ledger is better reported here than by Dagster
    scores, calibration = refresh_record(home)
    outcomes = {key: len(entry.scenarios) for key, entry in home.ledger.latest_entries().items()}
    return Scorecard(
        scores=scores,
        calibration=calibration,
        even_odds={key: 0.25 if count == 2 else 1 - 1 / count for key, count in outcomes.items()},
        due=tuple(due),
        backtests=home.ledger.backtests.rows(),
        plots={name: home.reliability_plot(name) for name in scores.ledgers},
    )


def refresh_record(home: Home) -> tuple[Scores, Calibration]:
    home.create()
    with open_instance(home) as instance:
        defs.resolve_job_def(score_job.name).execute_in_process(QUIET, instance)
    return (
        Scores.model_validate_json(home.scoring("scores").read_bytes()),
        Calibration.model_validate_json(home.scoring("calibration").read_bytes()),
    )
