"""Asks, runs, forks, loads and verifies one forecast, for callers in Python."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal

from assets.operations.forks import WhatIf, validate_fork
from assets.operations.registration import ValidatedRequest, validate_questions, validate_rerun
from assets.publication.verification import Verification, open_verified, verify_pack
from resources.config import Config, load_config
from resources.storage.home import Home
from resources.storage.key_folder import find_revision
from schemas.builds import Usage
from schemas.forecast import Forecast
from schemas.intake import Depth
from schemas.requests import (
    QUESTION_INPUTS,
    QuestionInput,
    SettingsOverrides,
    as_typed,
)


@dataclass(frozen=True)
class Result:
    """How a run ended. A pause or a refusal is a result, and no exception."""

    key: str
    state: Literal["sealed", "paused", "refused", "failed"]
    pack: Path | None
    cause: str | None
    next_action: str | None
    usage: Usage


def ask(
    question: str,
    *,
    options: Sequence[str] = (),
    docs: str | Path | Sequence[str | Path] = (),
    as_of: date | str | None = None,
    resolves: date | str | None = None,
    criteria: str | None = None,
    id: str | None = None,
    type: Literal["yes-no", "number", "date", "open"] | None = None,
    range: tuple[float, float] | tuple[date, date] | None = None,
    web: bool | None = None,
    model: str | None = None,
    depth: Depth | None = None,
    simulate: bool | None = None,
    language: str | None = None,
    max_cost: float | None = None,
    max_tokens: int | None = None,
    **others: Any,
) -> Result:
    """Registers a question and runs it. Asking again resumes it. Raises BadInput.

    `others` are any further fields of a question, or settings, by their names in a question file.
    """
    fields = {name: others.pop(name) for name in QUESTION_INPUTS if name in others}
    asked = QuestionInput(
        question,
        id,
        tuple(options),
        str(as_of) if as_of else None,
        str(resolves) if resolves else None,
        criteria,
        type=type,
        range="..".join(map(str, range)) if range else None,
        **{name: as_typed(value) for name, value in fields.items()},
    )
    named = {"web": web, "model": model, "depth": depth, "simulate": simulate, "language": language}
    config = _config(max_cost, max_tokens)
    settings = SettingsOverrides.of_arguments(named | {"docs": docs} | others)
    return _run(validate_questions([asked], settings, config)[0], config)


def run(
    key: str, *, max_cost: float | None = None, max_tokens: int | None = None, **settings: Any
) -> Result:
    """Brings a key up to date, with any settings changed."""
    config = _config(max_cost, max_tokens)
    return _run(validate_rerun(key, SettingsOverrides.of_arguments(settings), config), config)


def fork(
    key: str,
    what_if: WhatIf,
    *,
    max_cost: float | None = None,
    max_tokens: int | None = None,
    **settings: Any,
) -> Result:
    """Registers and runs a what-if, on the research of a sealed forecast."""
    config = _config(max_cost, max_tokens)
    return _run(
        validate_fork(key, what_if, SettingsOverrides.of_arguments(settings), config), config
    )


def _config(max_cost: float | None, max_tokens: int | None) -> Config:
    caps = {"max_cost": max_cost, "max_tokens": max_tokens}
    given = {name: cap for name, cap in caps.items() if cap is not None}
    return load_config(research_only=False, dry_run=False, **given)


def _run(request: ValidatedRequest, config: Config) -> Result:
    from dagster_project.services.runs import run_all  # it loads Dagster

    (outcome,) = run_all([request], config)
    stop = outcome.stop
    return Result(
        key=outcome.key,
        state=stop.state if stop else "sealed",
        pack=outcome.pack,
        cause=stop.cause_in_context if stop else None,
        next_action=stop.next_actions[0] if stop else None,
        usage=outcome.tally.usage,
    )


def load_forecast(key_or_pack: str | Path) -> Forecast:
    """From KEY, KEY:r2 or a pack's folder. Raises Refusal if the pack does not verify."""
    folder = Path(key_or_pack)
    if isinstance(key_or_pack, str) and not folder.is_dir():
        key_folder, revision = find_revision(Home(load_config().home), key_or_pack)
        folder = key_folder.pack(revision)
    files, _ = open_verified(folder)
    return files.one("forecast.json", Forecast)


def verify(pack: str | Path) -> Verification:
    """Checks a pack on its own. It is sound if `verified`; otherwise `problems` says why not."""
    return verify_pack(Path(pack))
