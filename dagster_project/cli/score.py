"""The `score` command: the track record."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from assets.scoring.calibration import FEWEST_QUESTIONS
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, table, working
from dagster_project.cli.track_record import record_lines
from schemas.wording import count

if TYPE_CHECKING:
    from dagster_project.services.scores import Scorecard

TITLES = {"live": "Forecast ahead of time", "evaluation": "Back-dated or conditional, kept apart"}


def score(as_json: options.Json = False) -> None:
    """Show the track record, the calibration, and how much is due."""
    from dagster_project.services import scores

    with clear_errors(as_json), working():
        card = scores.score()
    if not as_json:
        typer.echo("\n".join(_score_lines(card)))
        return
    fits = [
        fit.model_dump() | {"adopted": fit.is_adopted} for fit in card.calibration.recalibrations
    ]
    ledgers = {name: record.model_dump(mode="json") for name, record in card.scores.ledgers.items()}
    print_json(
        ledgers | {"calibration": fits} | card.model_dump(mode="json", include={"due", "backtests"})
    )


def _score_lines(card: "Scorecard") -> Iterator[str]:
    scores, calibration, even, due = card.scores, card.calibration, card.even_odds, len(card.due)
    for name, record in scores.ledgers.items():
        if record.arms:
            *lines, gap = record_lines(TITLES[name], record)
            rows = [
                [f"{f.key}:r{f.revision}", f.outcome, f"{f.brier:.3f}", f"{even[f.key]:.3f}"]
                for f in record.forecasts
            ]
            yield from (*lines, gap)
            yield from table(["Forecast", "Outcome", "Brier", "Even odds"], rows, indent=2)
            yield from (f"  Reliability plot: {card.plots[name]}", gap)
        else:
            yield from record.warnings
    if not any(record.arms for record in scores.ledgers.values()):
        yield "No forecast has been scored yet."
    for fit in calibration.recalibrations:
        verdict = "new forecasts use it" if fit.is_adopted else "too little to be used"
        yield (
            f"Calibration of {fit.model}: exponent {fit.exponent} gained {fit.gain:.3f} on "
            f"{fit.held_out} later questions; {verdict}."
        )
    if not calibration.recalibrations:
        yield f"Calibration needs {FEWEST_QUESTIONS} questions forecast ahead of time by one model."
    if due:
        yield f"Due: {count(due, 'key')}. List them with `forecastle resolve`."
