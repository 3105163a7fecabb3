"""Forecastle from Python. Settings that are not arguments are read as the CLI reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from assets.intake.questions import Asked
from assets.intake.registration import Choices, admit
from assets.publication.verification import Verification, open_verified, verify_pack
from resources.config import load_config
from resources.home import Home
from schemas.builds import Usage
from schemas.forecast import Forecast
from schemas.intake import Depth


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
) -> Result:
    """Registers a question and runs it. Asking again resumes it. Raises BadInput."""
    from dagster_project.running import run_all

    caps = {"max_cost": max_cost, "max_tokens": max_tokens}
    config = load_config(
        research_only=False, dry_run=False, **{n: v for n, v in caps.items() if v is not None}
    )
    asked = Asked(
        question,
        id,
        tuple(options),
        str(as_of) if as_of else None,
        str(resolves) if resolves else None,
        criteria,
        docs=tuple(map(str, [docs] if isinstance(docs, str | Path) else docs)),
        type=type,
        range="..".join(map(str, range)) if range else None,
    )
    choices = Choices(web=web, model=model, depth=depth, simulate=simulate, language=language)
    (ending,) = run_all(admit([asked], choices, config), config)
    stop = ending.stop
    return Result(
        key=ending.key,
        state=stop.state if stop else "sealed",
        pack=ending.pack,
        cause=stop.cause_in_context if stop else None,
        next_action=stop.next_actions[0] if stop else None,
        usage=ending.tally.usage,
    )


def load_forecast(key_or_pack: str | Path) -> Forecast:
    """From KEY, KEY:r2 or a pack's folder. Raises Refusal if the pack does not verify."""
    folder = Path(key_or_pack)
    if isinstance(key_or_pack, str) and not folder.is_dir():
        slot, revision = Home(load_config().home).revision(key_or_pack)
        folder = slot.pack(revision)
    files, _ = open_verified(folder)
    return files.one("forecast.json", Forecast)


def verify(pack: str | Path) -> Verification:
    """Checks a pack on its own. It is sound if `verified`; otherwise `problems` says why not."""
    return verify_pack(Path(pack))
