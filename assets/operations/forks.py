"""Registers a what-if: a new key that inherits one revision's research, graph and scenarios."""

import re
from dataclasses import dataclass, replace
from datetime import date

from assets.common.periods import periods_in
from assets.operations.questions import check_date, one_line
from assets.operations.registration import FORK_SETTINGS, ValidatedRequest, amended
from resources.config import Config
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder, find_revision
from schemas.actors import ActorDossier, actor_named
from schemas.builds import Build
from schemas.forecast import Forecast
from schemas.forks import BASELINE_CANNOT_SUPPOSE, ActorChange, Fork, ForkOverlay, SupposedEvent
from schemas.intake import Question
from schemas.keys import fork_key, is_fork
from schemas.publication import Provenance
from schemas.requests import SettingsOverrides
from schemas.stops import BadInput
from schemas.world import WorldState

INHERITED = ("synthesis", "knowledge_graph", "reference_class", "market_snapshot", "series")
LONGEST_TEXT = 500


@dataclass(frozen=True)
class WhatIf:
    """What a fork supposes, as the user typed it."""

    name: str
    events: tuple[str, ...] = ()
    on: str | None = None
    actor: str | None = None
    change: str | None = None


def validate_fork(
    base_name: str, what_if: WhatIf, overrides: SettingsOverrides, config: Config
) -> ValidatedRequest:
    home = Home(config.home)
    base, revision = find_revision(home, base_name)
    if is_fork(base.key):
        raise BadInput(f"{base.key} is a fork itself.", "Fork its base, and give `event` twice.")
    key_folder, saved = KeyFolder(home, fork_key(base.key, what_if.name)), base.registration()
    fork, pinned = _fork(base, revision, what_if), key_folder.fork()
    if pinned and pinned.overlay.conditions != fork.overlay.conditions:
        raise BadInput(f"{key_folder.key} already supposes something else.", "Choose another name.")
    question = home.store.load(fork.inherited["question"].output, Question)
    own = key_folder.registration().settings.model_dump(include=FORK_SETTINGS) if pinned else {}
    settings = saved.settings.model_copy(update={"guided": False} | own)
    saved = saved.model_copy(update={"question": question, "settings": settings})
    return replace(amended(key_folder, saved, overrides, config), fork=fork)


def _fork(base: KeyFolder, revision: int, what_if: WhatIf) -> Fork:
    if bool(what_if.actor) != bool(what_if.change) or not (what_if.events or what_if.actor):
        raise BadInput("The fork supposes nothing.", "Give `event`, or `actor` with `change`.")
    forecast = base.sealed(revision, "forecast.json", Forecast)
    if forecast.is_baseline:
        raise BadInput(*BASELINE_CANNOT_SUPPOSE)
    changes = []
    if what_if.actor and what_if.change:
        actor = actor_named(
            what_if.actor, base.sealed(revision, "actors.json", ActorDossier).actors
        )
        changes.append(
            ActorChange(actor_id=actor.actor_id, name=actor.name, text=_text(what_if.change))
        )
    endings = base.sealed(revision, "simulation/world-state.json", WorldState).endings
    day = check_date("event's", what_if.on)
    overlay = ForkOverlay(
        events=tuple(_event(text, day, forecast) for text in what_if.events),
        changes=tuple(changes),
        base_revision=revision,
        base_odds={scenario.name: scenario.from_evidence for scenario in forecast.scenarios},
        base_shares={ending.scenario: ending.mean for ending in endings},
    )
    builds = base.sealed(revision, "provenance.json", Provenance).builds
    names = tuple(name for name in INHERITED if name in builds)  # an old pack has no series
    return Fork(overlay=overlay, inherited=_with_ancestors(names, builds))


def _event(text: str, given: date | None, forecast: Forecast) -> SupposedEvent:
    day = given or _day_named(text, forecast.as_of)
    if not forecast.as_of <= day <= forecast.resolves:
        raise BadInput(
            f"The event's date {day} is outside the forecast's horizon.",
            f"Give `on` a date from {forecast.as_of} to {forecast.resolves}.",
        )
    return SupposedEvent(day=day, text=_text(text))


def _day_named(text: str, as_of: date) -> date:
    """The event's date: the first day ahead after "on" or a comma, or else the as-of date."""
    for found in periods_in(text, as_of):
        is_led = re.search(r"(\bon|,) $", text[: found.start], re.IGNORECASE)
        if found.form == "day" and is_led:
            if not found.period:
                words = text[found.start : found.end]
                raise BadInput(f"“{words}” does not name one day.", "Give it as `on=YYYY-MM-DD`.")
            if found.period.last >= as_of:
                return found.period.last
    return as_of


def _text(typed: str) -> str:
    if not 0 < len(text := one_line(typed)) <= LONGEST_TEXT:
        raise BadInput(f"A supposition needs from 1 to {LONGEST_TEXT} characters.", "Reword it.")
    return text


def _with_ancestors(names: tuple[str, ...], builds: dict[str, Build]) -> dict[str, Build]:
    found = {name: builds[name] for name in names}
    for name in names:
        found |= _with_ancestors(tuple(builds[name].inputs.keys() - found.keys()), builds)
    return dict(sorted(found.items()))
