"""The `forecastle` command. Each command imports what it needs, so `verify` loads no Dagster."""

import atexit
import gc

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
    help="Cited, audited and sealed forecasts from your documents and the web.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, keys among them
)
for command in (
    forecasting.ask,
    forecasting.run,
    forecasting.demo,
    inspecting.status,
    showing.show,
    sharing.export,
    sharing.chat,
    explaining.why,
    explaining.diff,
    reviewing.review,
    reviewing.approve,
    reviewing.withdraw,
    auditing.audit,
    exploring.fork,
    exploring.interview,
    exploring.search,
    scoring.predict,
    scoring.resolve,
    scoring.score,
    backtesting.backtest,
    backtesting.import_history,
    keeping.watch,
    keeping.ui,
    keeping.cluster,
    keeping.worker,
    keeping.remove,
    keeping.clean,
    inspecting.verify,
    inspecting.doctor,
    reading.read,
):
    # A negative number is an outcome, not an option.
    takes_numbers = command in (scoring.predict, scoring.resolve)
    app.command(context_settings={"ignore_unknown_options": takes_numbers})(command)


def main() -> None:
    # Imports make a million lasting objects, which the collector would scan again and again.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app(prog_name="forecastle")
