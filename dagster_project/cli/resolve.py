"""The commands that add to the track record: predict and resolve."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer
from typer import Argument, Context, Option

from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, working
from dagster_project.services import outcomes
from schemas.analyst import AnalystView
from schemas.forecast import percent
from schemas.inputs import inputs_of
from schemas.intake import YES_NO
from schemas.quantities import spelt
from schemas.record import Due, Outcome, OwnForecast
from schemas.requests import ResolveRequest

RESOLVE_INPUTS = inputs_of(ResolveRequest.model_fields)
SHOWN = "Exports will show this number and your note. To take them out, log one without --note."
NOT_SHOWN = "It is only for scoring: exports show your latest number only if it has a --note."


def predict(
    key: options.Key,
    odds: Annotated[
        list[str], Argument(help="70% for yes; OUTCOME=40% for each outcome; or P10 P50 P90.")
    ],
    note: Annotated[
        str | None, Option(help="Your reasoning. Exports then show it, and your number.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Log your own number, to be scored beside the machine's."""
    with clear_errors(as_json):
        row = outcomes.predict(key, odds, note=note)
    if as_json:
        print_json(row.model_dump(mode="json", exclude={"format_version"}))
    else:
        typer.echo(f"Logged: {_odds(row.probabilities)}")
        if row.note and row.distribution:
            typer.echo(f"As exports show it: {own_number(row)}")
        typer.echo(SHOWN if row.note else NOT_SHOWN)


def own_number(view: AnalystView | OwnForecast) -> str:
    """The analyst's number as one line: three percentiles, or each outcome's probability."""
    if not (spread := view.distribution):
        return _odds(view.probabilities)
    points = {"P10": spread.p10, "P50": spread.p50, "P90": spread.p90}
    return "; ".join(f"{name} {spelt(value, view.unit)}" for name, value in points.items())


def _odds(probabilities: dict[str, float]) -> str:
    return "; ".join(f"{name} {percent(odds)}" for name, odds in probabilities.items())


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


def _resolution_lines(recorded: Sequence[Outcome], due: Sequence[Due]) -> Iterator[str]:
    for row in recorded:
        value = "" if row.value is None else f" ({spelt(row.value)})"
        undone = f"{'Reopened' if row.reopens else 'Annulled'} {row.key}"
        yield f"Resolved {row.key}: {row.scenario}{value}" if row.scenario else undone
        is_by_threshold = row.value is not None and (row.scenario or "").casefold() in YES_NO
        if row.reason and (row.by == "series" or is_by_threshold):
            yield f"  {row.reason}"
    for waiting in () if recorded else due:
        yield f"Due {waiting.resolves}  {waiting.key}: {' | '.join(waiting.scenarios)}"
    if recorded:
        yield "Next: see `forecastle score`."
    else:
        yield "Next: run `forecastle resolve KEY OUTCOME`." if due else "Nothing is due."
