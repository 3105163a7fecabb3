"""The commands of the track record: predict, resolve and score."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated

import typer
from typer import Argument, Option

from assets.intake.questions import check_date
from assets.scoring import resolving
from assets.scoring.calibrating import FEWEST_QUESTIONS
from assets.scoring.own_forecasts import log_forecast
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, working
from dagster_project.cli.scorecards import record_lines
from resources.config import Config, load_config
from resources.home import Home
from resources.markets.client import Markets
from resources.web.client import Web
from schemas.forecast import percent
from schemas.priors import Calibration
from schemas.quantities import spelt
from schemas.record import Due, Outcome, Scores
from schemas.stops import BadInput
from schemas.wording import count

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
        row = log_forecast(key, odds, Home(load_config().home).ledger)
    if as_json:
        print_json(row.model_dump(mode="json", exclude={"format_version"}))
    else:
        typer.echo(
            "Logged: " + "; ".join(f"{n} {percent(p)}" for n, p in row.probabilities.items())
        )


def resolve(
    key: Annotated[str | None, Argument(help="Leave it out to list what is due.")] = None,
    outcome: Annotated[str | None, Argument(help="A scenario's name, a number or a date.")] = None,
    on: Annotated[str | None, Option(metavar="DATE", help="When it became known.")] = None,
    annul: Annotated[bool, Option("--annul", help="Score it no more.")] = False,
    reopen: Annotated[bool, Option("--reopen", help="Take back an outcome.")] = False,
    only: Annotated[bool, Option("--only", help="Leave its other dates alone.")] = False,
    reason: Annotated[str | None, Option(help="A note for the ledger.")] = None,
    poll: Annotated[bool, Option("--poll", help="Ask the matched markets first.")] = False,
    as_json: options.Json = False,
) -> None:
    """Record an outcome. A later one corrects an earlier one."""
    with clear_errors(as_json), working():
        config = load_config()
        home = Home(config.home)
        if bool(key) != (outcome is not None) + annul + reopen:
            raise BadInput(
                "Give a key, with its outcome, --annul or --reopen.", "See `resolve --help`."
            )
        recorded = _polled(config) if poll else []
        if key:
            ruling = resolving.Ruling(outcome, check_date("--on", on), reason, reopen, only)
            recorded += resolving.resolve(key, ruling, home.ledger)
        if recorded:
            from dagster_project.record import refresh_record

            refresh_record(home)
        due = home.ledger.due(date.today())
    if as_json:
        print_json(
            {
                "resolved": [
                    o.model_dump(mode="json", exclude={"format_version"}) for o in recorded
                ],
                "due": [waiting.model_dump(mode="json") for waiting in due],
            }
        )
    else:
        typer.echo("\n".join(_resolution_lines(recorded, due)))


def score(as_json: options.Json = False) -> None:
    """Show the track record, the calibration, and how much is due."""
    from dagster_project.record import refresh_record

    with clear_errors(as_json), working():
        home = Home(load_config().home)
        home.ledger.due(date.today())  # a damaged ledger is better reported here than by Dagster
        scores, calibration = refresh_record(home)
        due, backtests = home.ledger.due(date.today()), home.ledger.backtests.rows()
    if as_json:
        print_json(
            {name: record.model_dump(mode="json") for name, record in scores.ledgers.items()}
            | {
                "calibration": [
                    r.model_dump() | {"adopted": r.is_adopted} for r in calibration.recalibrations
                ],
                "due": [waiting.model_dump(mode="json") for waiting in due],
                "backtests": [run.model_dump(mode="json") for run in backtests],
            }
        )
    else:
        typer.echo("\n".join(_score_lines(scores, calibration, len(due), home)))


def _polled(config: Config) -> list[Outcome]:
    recorded, failures = resolving.poll_markets(Home(config.home).ledger, Markets(Web(config)))
    for failure in failures:
        typer.echo(f"Warning: {failure}", err=True)
    return recorded


def _resolution_lines(recorded: list[Outcome], due: list[Due]) -> Iterator[str]:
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


def _score_lines(scores: Scores, calibration: Calibration, due: int, home: Home) -> Iterator[str]:
    for name, record in scores.ledgers.items():
        if record.arms:
            *lines, gap = record_lines(TITLES[name], record)
            yield from (*lines, f"  Reliability plot: {home.reliability_plot(name)}", gap)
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
