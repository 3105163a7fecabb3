"""The commands of the track record: predict, resolve and score."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Context

from assets.scoring.calibration import FEWEST_QUESTIONS
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, table, working
from dagster_project.cli.scorecards import record_lines
from dagster_project.services import outcomes
from schemas.forecast import percent
from schemas.inputs import inputs_of
from schemas.quantities import spelt
from schemas.record import Due, Outcome
from schemas.requests import ResolveRequest
from schemas.wording import count

if TYPE_CHECKING:
    from dagster_project.services.scores import Scorecard

RESOLVE_INPUTS = inputs_of(ResolveRequest.model_fields)
TITLES = {"live": "Forecast ahead of time", "evaluation": "Back-dated or conditional, kept apart"}


def predict(
    key: options.Key,
    odds: Annotated[
        list[str], Argument(help="70% for yes; OUTCOME=40% for each outcome; or P10 P50 P90.")
    ],
    as_json: options.Json = False,
) -> None:
    """Log your own number, to be scored beside the machine's."""
    with clear_errors(as_json):
        row = outcomes.predict(key, odds)
    if as_json:
        print_json(row.model_dump(mode="json", exclude={"format_version"}))
    else:
        typer.echo(
            "Logged: " + "; ".join(f"{n} {percent(p)}" for n, p in row.probabilities.items())
        )


@options.with_flags(RESOLVE_INPUTS, only=RESOLVE_INPUTS.keys() - {"key", "outcome"})
def resolve(
    context: Context,
    key: Annotated[str | None, Argument(help=RESOLVE_INPUTS["key"].description)] = None,
    outcome: Annotated[str | None, Argument(help=RESOLVE_INPUTS["outcome"].description)] = None,
    as_json: options.Json = False,
) -> None:
    """Record an outcome. A later one corrects an earlier one."""
    with clear_errors(as_json), working():
        result = outcomes.resolve(ResolveRequest(**options.given_in(context, RESOLVE_INPUTS)))
    for warning in result.warnings:
        typer.echo(f"Warning: {warning}", err=True)
    if as_json:
        unshown = {"resolved": {"__all__": {"format_version"}}}
        print_json(result.model_dump(mode="json", include={"resolved", "due"}, exclude=unshown))
    else:
        typer.echo("\n".join(_resolution_lines(result.resolved, result.due)))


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


def _resolution_lines(recorded: Sequence[Outcome], due: Sequence[Due]) -> Iterator[str]:
    for row in recorded:
        value = "" if row.value is None else f" ({spelt(row.value)})"
        undone = f"{'Reopened' if row.reopens else 'Annulled'} {row.key}"
        yield f"Resolved {row.key}: {row.scenario}{value}" if row.scenario else undone
    for waiting in () if recorded else due:
        yield f"Due {waiting.resolves}  {waiting.key}: {' | '.join(waiting.scenarios)}"
    if recorded:
        yield "Next: see `forecastle score`."
    else:
        yield "Next: run `forecastle resolve KEY OUTCOME`." if due else "Nothing is due."


def _score_lines(card: "Scorecard") -> Iterator[str]:
    scores, calibration, due = card.scores, card.calibration, len(card.due)
    for name, record in scores.ledgers.items():
        if record.arms:
            *lines, gap = record_lines(TITLES[name], record)
            rows = [
                [
                    f"{one.key}:r{one.revision}",
                    one.outcome,
                    f"{one.brier:.3f}",
                    f"{card.even_odds[one.key]:.3f}",
                ]
                for one in record.forecasts
            ]
            yield from (
                *lines,
                gap,
                *table(["Forecast", "Outcome", "Brier", "Even odds"], rows, indent=2),
            )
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
