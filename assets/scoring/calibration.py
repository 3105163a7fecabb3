"""Fits one exponent to a model's odds. It is adopted only if it wins on later outcomes.

A fit on few outcomes does harm more often than good, so the test is strict.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from assets.common.probabilities import tempered
from assets.scoring.metrics import Graded, track_record
from assets.scoring.scores import graded
from resources.storage.ledger import Ledger
from schemas.priors import Calibration, Recalibration

FEWEST_QUESTIONS = 60
FITTED_SHARE = 2 / 3
EXPONENTS = (0.2, 4)


class CalibrationCase(NamedTuple):
    known_on: date
    row: Graded


def calibrate(ledger: Ledger) -> Calibration:
    """Fits each model on its live forecasts, as they were before any calibration or market."""
    cases: dict[str, list[CalibrationCase]] = defaultdict(list)
    for found in ledger.settled(ledger.live):
        if not found.entry.distribution:
            row = graded(found, "raw", [s.from_evidence for s in found.entry.scenarios])
            cases[found.entry.model].append(CalibrationCase(found.outcome.known_at.date(), row))
    fitted = {model: fit for model in sorted(cases) if (fit := recalibrate(model, cases[model]))}
    days = [case.known_on for model in fitted for case in cases[model]]
    return Calibration(known_on=max(days, default=None), recalibrations=tuple(fitted.values()))


def recalibrate(model: str, cases: Sequence[CalibrationCase]) -> Recalibration | None:
    """Fits on the earlier questions and measures the gain on the later. No question is in both."""
    rows = [case.row for case in sorted(cases, key=lambda case: case.known_on)]
    questions = list(dict.fromkeys(row.question for row in rows))
    if len(questions) < FEWEST_QUESTIONS:
        return None
    later = set(questions[round(len(questions) * FITTED_SHARE) :])
    trial = _best_exponent([row for row in rows if row.question not in later])
    raw = [row._replace(arm="raw") for row in rows if row.question in later]
    fitted = [row._replace(arm="fitted", odds=tempered(row.odds, trial)) for row in raw]
    (gain,) = track_record([*raw, *fitted]).differences
    return Recalibration(
        model=model,
        exponent=_best_exponent(rows),
        questions=len(questions),
        held_out=len(later),
        gain=gain.brier.mean,
        least_gain=gain.brier.low or 0,
    )


def _best_exponent(rows: Sequence[Graded]) -> float:
    from scipy.optimize import minimize_scalar

    def log_score(exponent: float) -> float:
        return -sum(math.log(tempered(row.odds, exponent)[row.happened]) for row in rows)

    return round(float(minimize_scalar(log_score, bounds=EXPONENTS, method="bounded").x), 2)
