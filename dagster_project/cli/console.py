"""What every command does alike: progress on standard error, and errors without a traceback."""

import json
import logging
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout

import typer

from resources.staging import pausing_when_full
from schemas.stops import Stop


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
    next_action = " ".join(stop.next_actions)
    typer.echo(f"Error: {stop.cause}\nNext: {next_action}", err=True)
    if as_json:
        print_json({"error": stop.cause, "next_action": next_action})
    raise typer.Exit(stop.exit_code)


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2))


def labelled(fields: Mapping[str, str | None]) -> list[str]:
    """A line for each field that has a value."""
    return [
        f"{name + ':':<12}{' '.join(text.splitlines())}" for name, text in fields.items() if text
    ]


class ProgressLines(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._started = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        typer.echo(f"{minutes:2d}:{seconds:02d}  {record.getMessage()}", err=True)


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
