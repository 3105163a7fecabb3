"""Fixes what a new key takes from the track record, so that later outcomes cannot change it."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.base import json_lines
from schemas.forecast import Forecast
from schemas.intake import Registration
from schemas.keys import id_of, is_fork
from schemas.ledgers import ON_ACTORS, ON_SOURCES
from schemas.priors import Earlier, Priors, Waypoint, option_set
from schemas.publication import Provenance
from schemas.stops import Refusal

CARRIED = ("research_settings", "exemplar", "research_plan", "lanes", "knowledge_graph", "forecast")
MOST_CASES = 30_000  # the work of finding a class's skill grows with their square
MOST_WAYPOINTS = 52


def pin_priors(key_folder: KeyFolder, registration: Registration) -> None:
    """Saves the key's priors, and copies its earlier dates' decisions on sources and actors."""
    key_folder.pin(gather_priors(registration, key_folder.home, key_folder.key))
    earlier = [] if key_folder.decisions() else _earlier_keys(key_folder.key, key_folder.home)
    made = [decision for other in earlier for decision in other.decisions()]
    latest = {one.subject: one for one in made if one.status in (*ON_SOURCES, *ON_ACTORS)}
    for decision in latest.values():
        key_folder.record_decision(decision)


def _earlier_keys(key: str, home: Home) -> list[KeyFolder]:
    dates = home.key_names(f"{id_of(key)}@*")
    return [KeyFolder(home, other) for other in dates if other < key and not is_fork(other)]


def gather_priors(registration: Registration, home: Home, key: str | None = None) -> Priors:
    """What was known by the as-of date. An outcome of that very day stays out of a past one."""
    question = registration.question
    cutoff = question.as_of + timedelta(days=0 if question.as_of < registration.asked_on else 2)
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
        earlier=_earlier(key, registration, home) if key else None,
        trail=tuple(_trail(key, home)) if key else (),
    )


def _trail(key: str, home: Home) -> Iterator[Waypoint]:
    """The probabilities on each of the question's earlier dates."""
    for key_folder in _earlier_keys(key, home)[-MOST_WAYPOINTS:]:
        with suppress(Refusal):  # it was never sealed, or its pack is gone
            forecast = key_folder.sealed(key_folder.latest_revision(), "forecast.json", Forecast)
            yield Waypoint(
                as_of=forecast.as_of,
                probabilities={s.name: s.probability for s in forecast.scenarios},
                prices={s.name: s.market for s in forecast.scenarios if s.market is not None},
            )


def _earlier(key: str, registration: Registration, home: Home) -> Earlier | None:
    """What the previous date hands on. Scenarios carry over only on the same, open terms."""
    sealed = (other for other in reversed(_earlier_keys(key, home)) if other.latest_revision())
    if not (previous := next(sealed, None)):
        return None
    try:
        revision = previous.latest_revision()
        builds = previous.sealed(revision, "provenance.json", Provenance).builds
        resolves = previous.sealed(revision, "forecast.json", Forecast).resolves
    except Refusal:
        return None
    theirs, ours = previous.registration(), registration.question
    dates = {"as_of": ours.as_of, "resolves": ours.resolves, "first_asked": ours.first_asked}
    has_same_deadline = ours.resolves in (theirs.question.resolves, resolves)
    has_same_terms = has_same_deadline and theirs.question.model_copy(update=dates) == ours
    carried = [*CARRIED, *(["scenarios"] if has_same_terms and resolves >= ours.as_of else [])]
    kept = {name: builds[name].output for name in carried}
    at_hand = {name: digest for name, digest in kept.items() if home.store.has(digest)}
    return Earlier(as_of=theirs.question.as_of, artifacts=at_hand)
