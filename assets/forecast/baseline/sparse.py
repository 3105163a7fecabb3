"""The odds that a series rises between two days, from a handful of its earlier values.

So few values allow no back-test. Instead, Gaussian processes for a random walk, a trend and a
yearly season are weighed by how well they explain the values (Bayesian model averaging). One
series says little about that, so the prior over the processes is learnt from its whole family.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
from scipy.special import softmax, stdtr

from assets.forecast.baseline.timeline import Floats

Values = Mapping[date, float]
Variogram = Callable[[Floats], Floats]  # the variance of a change over so many years

# The variances of the trend and the season, over the noise's, are weak or strong: the data choose.
PROCESSES: tuple[Variogram, ...] = (
    lambda years: years,
    lambda years: years + years**2,
    lambda years: years + 10 * years**2,
    lambda years: np.sign(years),
    lambda years: np.sign(years) + 1 - np.cos(2 * np.pi * years),
    lambda years: np.sign(years) + 10 * (1 - np.cos(2 * np.pi * years)),
)
EM_ROUNDS = 20


@dataclass(frozen=True)
class Family:
    """Series of one kind, by name."""

    series: Mapping[str, Values]

    def odds_of_rise(self, name: str, first: date, last: date) -> float:
        """Even odds for a series that has not yet been seen to move."""
        if name not in self._posteriors:
            return 0.5
        odds = [_odds_of_rise(process, self.series[name], first, last) for process in PROCESSES]
        return float(self._posteriors[name] @ odds)

    @cached_property
    def _posteriors(self) -> dict[str, Floats]:
        """The prior is fitted by expectation-maximisation, with one pseudo-count a process."""
        moving = {name: seen for name, seen in self.series.items() if len({*seen.values()}) > 1}
        if not moving:
            return {}
        fits = np.array([[_log_likelihood(p, seen) for p in PROCESSES] for seen in moving.values()])
        counts = np.ones(len(PROCESSES))
        for _ in range(EM_ROUNDS):
            posteriors = softmax(fits + np.log(counts), axis=1)
            counts = 1 + posteriors.sum(axis=0)
        return dict(zip(moving, posteriors, strict=True))


def _changes(process: Variogram, seen: Values, *later: date) -> tuple[Floats, Floats]:
    """The changes from the first value, and their covariance with each other and later days."""
    first, *rest = sorted(seen)
    years = np.array([(day - first).days for day in (*rest, *later)]) / 365.25
    covariance = process(years)[:, None] + process(years) - process(abs(years[:, None] - years))
    return np.array([seen[day] - seen[first] for day in rest]), covariance


def _log_likelihood(process: Variogram, seen: Values) -> float:
    """With the series' scale integrated out, so that its unit does not matter."""
    changes, covariance = _changes(process, seen)
    misfit = changes @ np.linalg.solve(covariance, changes)
    return float(-np.linalg.slogdet(covariance)[1] - len(changes) * np.log(misfit)) / 2


def _odds_of_rise(process: Variogram, seen: Values, first: date, last: date) -> float:
    changes, covariance = _changes(process, seen, first, last)
    n, rise = len(changes), np.array([-1, 1])
    known, across = covariance[:n, :n], covariance[:n, n:] @ rise
    gains = np.linalg.solve(known, across)
    scale = changes @ np.linalg.solve(known, changes) / n
    variance = scale * (rise @ covariance[n:, n:] @ rise - gains @ across)
    return float(stdtr(n, gains @ changes / np.sqrt(variance)))
