"""The `forecastle` command. Each command imports what it needs, so `verify` loads no Dagster."""

import atexit
import gc
import os
from collections.abc import Callable
from importlib import metadata
from typing import Annotated

import typer

from dagster_project.cli import serve
from dagster_project.cli.admin import clean, cluster, remove, ui, worker
from dagster_project.cli.ask import ask, demo, fork, run
from dagster_project.cli.audit import audit
from dagster_project.cli.backtest import backtest, import_history
from dagster_project.cli.chat import chat, interview, search
from dagster_project.cli.diff import diff
from dagster_project.cli.doctor import doctor
from dagster_project.cli.export import export
from dagster_project.cli.read import read
from dagster_project.cli.resolve import predict, resolve
from dagster_project.cli.review import approve, review, withdraw
from dagster_project.cli.score import score
from dagster_project.cli.show import show
from dagster_project.cli.status import status
from dagster_project.cli.verify import verify
from dagster_project.cli.watch import watch
from dagster_project.cli.why import why

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, keys among them
)
GROUPS: dict[str, tuple[Callable[..., None], ...]] = {
    "Forecast": (serve.app, ask, run, demo, status, fork, watch),
    "Understand a forecast": (why, diff, show, chat, search, interview),
    "Correct it": (review, approve, withdraw),
    "Share it": (export, verify),
    "Check documents": (read, audit),
    "Keep a track record": (predict, resolve, score, backtest, import_history),
    "Look after the installation": (doctor, serve.mcp, ui, cluster, worker, remove, clean),
}
for group, commands in GROUPS.items():
    for command in commands:
        # A negative number is an outcome, not an option.
        takes_numbers = command in (predict, resolve)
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
    # By default NumPy's threads spin for 2**28 cycles after each product, waiting for another.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    app(prog_name="forecastle")
