"""The `forecastle` command. Each command imports what it needs, so `verify` loads no Dagster."""

import atexit
import gc
from collections.abc import Callable
from importlib import metadata
from typing import Annotated

import typer

from dagster_project.cli import (
    auditing,
    backtesting,
    explaining,
    exploring,
    forecasting,
    inspecting,
    keeping,
    reading,
    reviewing,
    scoring,
    sharing,
    showing,
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, keys among them
)
GROUPS: dict[str, tuple[Callable[..., None], ...]] = {
    "Forecast": (
        forecasting.ask,
        forecasting.run,
        forecasting.demo,
        inspecting.status,
        exploring.fork,
        keeping.watch,
    ),
    "Understand a forecast": (
        explaining.why,
        explaining.diff,
        showing.show,
        sharing.chat,
        exploring.search,
        exploring.interview,
    ),
    "Correct it": (reviewing.review, reviewing.approve, reviewing.withdraw),
    "Share it": (sharing.export, inspecting.verify),
    "Check documents": (reading.read, auditing.audit),
    "Keep a track record": (
        scoring.predict,
        scoring.resolve,
        scoring.score,
        backtesting.backtest,
        backtesting.import_history,
    ),
    "Look after the installation": (
        inspecting.doctor,
        keeping.ui,
        keeping.cluster,
        keeping.worker,
        keeping.remove,
        keeping.clean,
    ),
}
for group, commands in GROUPS.items():
    for command in commands:
        # A negative number is an outcome, not an option.
        takes_numbers = command in (scoring.predict, scoring.resolve)
        settings = {"ignore_unknown_options": takes_numbers}
        app.command(rich_help_panel=group, context_settings=settings)(command)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        typer.echo(f"forecastle {metadata.version('forecastle')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Cited, audited and sealed forecasts from your documents and the web."""


def main() -> None:
    # Imports make a million lasting objects, which the collector would scan again and again.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app(prog_name="forecastle")
