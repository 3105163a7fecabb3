"""Pins what a new key takes from the track record."""

from datetime import timedelta

from resources.home import Home
from schemas.base import json_lines
from schemas.intake import Registration
from schemas.priors import Priors, option_set

MOST_CASES = 30_000  # the work of finding a class's skill grows with their square


def gather_priors(asked: Registration, home: Home) -> Priors:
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
    )
