"""Weighs the methods, and sets the width, by their errors in rolling back-tests."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from assets.forecast.baseline.timeline import Floats, Steps
from schemas.series import PERCENTILES

LEVELS = np.array(PERCENTILES) / 100
P10, P50, P90 = (PERCENTILES.index(percent) for percent in (10, 50, 90))
SHARPNESS = 2.0  # how fast a method's weight falls with its loss, for each root of a test
WIDTH_PSEUDO_COUNT = 10  # the tests that the methods' own width counts for
WIDTH_LIMITS = 0.5, 3.0


@dataclass(frozen=True)
class Combination:
    weights: Floats
    width: float = 1

    def of(self, quantiles: Floats) -> Floats:
        """Averages the methods' quantiles (the last two axes), and stretches them about P50."""
        return stretched(self.weights @ quantiles, np.array(self.width))


@dataclass(frozen=True)
class Hindcasts:
    """Each method's forecast from earlier origins, and what followed."""

    origins: Steps
    horizon: int
    quantiles: Floats  # by origin, method and level
    outcomes: Floats

    def known_at(self, origin: int) -> "Hindcasts":
        known: NDArray[np.bool_] = self.origins + self.horizon <= origin
        return Hindcasts(
            self.origins[known], self.horizon, self.quantiles[known], self.outcomes[known]
        )

    @property
    def independent(self) -> float:
        """How many tests they are worth, since those that overlap share their luck."""
        return 1 + float((np.diff(self.origins) / self.horizon).clip(max=1).sum())

    def fit(self, prior: Floats) -> Combination:
        if not len(self.origins):
            return Combination(prior / prior.sum())
        weights = prior * self._relative_losses() ** -(SHARPNESS * np.sqrt(self.independent))
        thousandths = np.rint(1000 * weights / weights.sum())  # so that no rounding error shows
        weights = thousandths / thousandths.sum()
        return Combination(weights, self._width(Combination(weights).of(self.quantiles)))

    def _relative_losses(self) -> Floats:
        """Each method's loss over the best one's. No test counts for more for being in a crisis."""
        losses = pinball(self.quantiles, self.outcomes[:, None], LEVELS)
        usual = losses.mean(axis=1, keepdims=True)
        shares = np.divide(losses, usual, out=np.ones_like(losses), where=usual > 0).mean(axis=0)
        return np.asarray((shares + 1e-3) / (shares.min() + 1e-3))

    def _width(self, combined: Floats) -> float:
        """The stretch that would have put 80% of outcomes in P10-P90, shrunk towards none."""
        errors = self.outcomes - combined[:, P50]
        room = np.where(errors > 0, combined[:, P90], combined[:, P10]) - combined[:, P50]
        if not room.any():
            return 1
        needed = np.quantile(errors[room != 0] / room[room != 0], 0.8).clip(*WIDTH_LIMITS)
        trust = self.independent / (self.independent + WIDTH_PSEUDO_COUNT)
        return round(float(needed**trust), 2)


def stretched(quantiles: Floats, factor: Floats) -> Floats:
    """Widens about P50. Positive quantiles below it fall by proportions, and so stay positive."""
    median = quantiles[..., [P50]]
    is_falling = (quantiles[..., [0]] > 0) & (quantiles < median)
    shares = np.divide(quantiles, median, out=np.ones_like(quantiles), where=is_falling)
    return np.where(is_falling, median * shares**factor, median + factor * (quantiles - median))


def pinball(quantiles: Floats, outcomes: Floats, levels: Floats) -> Floats:
    """The mean pinball loss over the levels, which are the last axis."""
    misses = outcomes[..., None] - quantiles
    return np.asarray((misses * (levels - (misses < 0))).mean(axis=-1))
