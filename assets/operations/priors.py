"""Pins what a new key takes from the track record."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.base import json_lines
from schemas.forecast import Forecast
from schemas.intake import Registration
from schemas.keys import id_of, is_fork
from schemas.ledgers import ON_ACTORS, ON_SOURCES, Decision
from schemas.priors import Earlier, Priors, Waypoint, option_set
from schemas.publication import Provenance
from schemas.stops import Refusal

CARRIED = ("research_settings", "exemplar", "research_plan", "lanes", "knowledge_graph", "forecast")
MOST_CASES = 30_000  # the work of finding a class's skill grows with their square
MOST_WAYPOINTS = 52


def pin_priors(key_folder: KeyFolder, asked: Registration) -> None:
    """A later date also keeps the user's decisions on sources and actors."""
    key_folder.pin(gather_priors(asked, key_folder.home, key_folder.key))
    earlier = [] if key_folder.decisions() else _before(key_folder.key, key_folder.home)
    for made in _latest_decisions(earlier):
        key_folder.record_decision(made)


def _latest_decisions(slots: list[KeyFolder]) -> list[Decision]:
    made = [one for key_folder in slots for one in key_folder.decisions()]
    return list(
        {one.subject: one for one in made if one.status in (*ON_SOURCES, *ON_ACTORS)}.values()
    )


def _before(key: str, home: Home) -> list[KeyFolder]:
    return [
        KeyFolder(home, k) for k in home.key_names(f"{id_of(key)}@*") if k < key and not is_fork(k)
    ]


def gather_priors(asked: Registration, home: Home, key: str | None = None) -> Priors:
    """An outcome dated on a past as-of date may have come later that day, and so stays out."""
    question = asked.question
    cutoff = question.as_of + timedelta(days=0 if question.as_of < asked.asked_on else 2)
    cases = [
        case
        for case in home.ledger.cases()
        if case.known_on < cutoff and option_set(case.options) == option_set(question.options)
    ]
    latest = sorted(cases, key=lambda case: case.known_on)[-MOST_CASES:]
    fitted = [row for row in home.ledger.calibrations.rows() if row.is_known_before(cutoff)]
    return Priors(
        history=home.store.put(json_lines(latest)) if latest else None,
        recalibrations=tuple(r for row in fitted[-1:] for r in row.recalibrations if r.is_adopted),
        earlier=_earlier(key, asked, home) if key else None,
        trail=tuple(_trail(key, home)) if key else (),
    )


def _trail(key: str, home: Home) -> Iterator[Waypoint]:
    for key_folder in _before(key, home)[-MOST_WAYPOINTS:]:
        with suppress(Refusal):  # it was never sealed, or its pack is gone
            forecast = key_folder.sealed(key_folder.latest_revision(), "forecast.json", Forecast)
            yield Waypoint(
                as_of=forecast.as_of,
                probabilities={s.name: s.probability for s in forecast.scenarios},
                prices={s.name: s.market for s in forecast.scenarios if s.market is not None},
            )


def _earlier(key: str, asked: Registration, home: Home) -> Earlier | None:
    """Its scenarios carry over only on the same terms, while they have yet to resolve."""
    before = _before(key, home)
    if not (
        key_folder := next(
            (key_folder for key_folder in reversed(before) if key_folder.latest_revision()), None
        )
    ):
        return None
    try:
        builds = key_folder.sealed(
            key_folder.latest_revision(), "provenance.json", Provenance
        ).builds
        resolves = key_folder.sealed(
            key_folder.latest_revision(), "forecast.json", Forecast
        ).resolves
    except Refusal:
        return None
    theirs, ours = key_folder.registration(), asked.question
    dates = {"as_of": ours.as_of, "resolves": ours.resolves}
    has_same_deadline = ours.resolves in (theirs.question.resolves, resolves)
    has_same_terms = has_same_deadline and theirs.question.model_copy(update=dates) == ours
    carried = [*CARRIED, *(["scenarios"] if has_same_terms and resolves >= ours.as_of else [])]
    kept = {name: builds[name].output for name in carried}
    at_hand = {name: digest for name, digest in kept.items() if home.store.has(digest)}
    return Earlier(as_of=theirs.question.as_of, artifacts=at_hand)
