"""What every command does alike: progress on standard error, and errors without a traceback."""

import json
import logging
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout

import typer

from assets.engine.events import RunPlanned, StepStarted
from dagster_project.services.flag_wording import with_flags
from resources.storage.staging import pausing_when_full
from schemas.stops import Stop

BAR_WIDTH = 20
STAGE_WORDS = {
    "research": "Researching the sources",
    "knowledge": "Building the knowledge graph",
    "simulation": "Preparing the simulation",
    "forecast": "Forecasting",
    "publication": "Preparing the report",
}
# Dagster runs a step as soon as it can, and these come long before the rest of their stages.
EARLY_STEPS = ("baseline", "research_receipt")
SET_DEADLINE = " Set it with --resolves."


@contextmanager
def clear_errors(as_json: bool) -> Iterator[None]:
    try:
        with pausing_when_full():
            yield
    except OSError as error:
        _fail(
            Stop(f"{error}.", "Check the path, its permissions and the free disk space."), as_json
        )
    except Stop as stop:
        _fail(stop, as_json)


def _fail(stop: Stop, as_json: bool) -> None:
    next_action = with_flags(" ".join(stop.next_actions))
    typer.echo(f"Error: {stop.cause}\nNext: {next_action}", err=True)
    if as_json:
        print_json({"error": stop.cause, "next_action": next_action})
    raise typer.Exit(stop.exit_code)


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2))


def labelled(fields: Mapping[str, str | None]) -> list[str]:
    """A line for each field that has a value."""
    return [
        f"{name + ': ':<12}{' '.join(text.splitlines())}" for name, text in fields.items() if text
    ]


def table(header: Sequence[str], rows: Sequence[Sequence[str]], indent: int = 0) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        yield (" " * indent + "  ".join(map(str.ljust, row, widths))).rstrip()


class ProgressLines(logging.Handler):
    """Names each stage as it starts, and reports slow work, beside a bar of the run's steps."""

    def __init__(self) -> None:
        super().__init__()
        self._started = time.monotonic()
        self._steps: tuple[str, ...] = ()
        self._begun: set[str] = set()
        self._stages: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        match record.args:
            case (RunPlanned(assets, stages_off),):
                self._steps, self._begun, self._stages = assets, set(), set(stages_off)
            case (StepStarted(asset, stage),):
                self._begun.add(asset)
                if stage not in self._stages and asset not in EARLY_STEPS:
                    self._stages.add(stage)
                    self._print(STAGE_WORDS.get(stage, stage.title()))
            case _:
                self._print(record.getMessage())

    def _print(self, words: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        done = BAR_WIDTH * len(self._begun) // (len(self._steps) or 1)
        bar = f"[{'#' * done:-<{BAR_WIDTH}}]  " if self._steps else ""
        typer.echo(f"{minutes:2d}:{seconds:02d}  {bar}{words}", err=True)


@contextmanager
def working() -> Iterator[Callable[..., None]]:
    """Shows progress, keeps libraries off standard output, and ends on SIGTERM as on Ctrl-C.

    Yields the way to print to the real standard output meanwhile.
    """
    stdout = sys.stdout
    log, lines = logging.getLogger("forecastle"), ProgressLines()
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(lines)
    on_int = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    on_term = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        with redirect_stdout(sys.stderr):
            yield lambda text, err=False: typer.echo(text, sys.stderr if err else stdout)
    finally:
        signal.signal(signal.SIGINT, on_int)
        signal.signal(signal.SIGTERM, on_term)
        log.removeHandler(lines)
