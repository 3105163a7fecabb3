"""The values that a series can take: its bounds, and the steps that it moves in."""

from dataclasses import dataclass
from math import gcd, inf

import numpy as np

from assets.forecast.baseline.timeline import Floats

DIGITS = 9  # significant digits; any more are the noise of floating point
TICK_CHANGES, FEW_CHANGES = 16, 3  # the latest changes show the tick, if there are enough
FULL = 100


@dataclass(frozen=True)
class Support:
    low: float
    high: float
    decimals: int
    tick: float
    anchor: float

    @classmethod
    def of(cls, values: Floats) -> "Support":
        """Zero is a bound if it was never crossed, and 100 if it was met twice and never passed."""
        is_capped = values.max() == FULL and (values == FULL).sum() > 1 and np.ptp(values) > 0
        most = DIGITS - int(np.ceil(np.log10(np.abs(values).max() or 1)))
        exact = values.round(most)
        fewest = (n for n in range(most) if np.allclose(values.round(n), exact, 1e-12, 0))
        decimals = next(fewest, max(most, 0))
        changes = np.diff(np.rint(values * 10.0**decimals))
        latest = [int(change) for change in changes[changes != 0][-TICK_CHANGES:]]
        return cls(
            low=0 if values.min() >= 0 else -inf,
            high=FULL if is_capped else 0 if values.min() < 0 >= values.max() else inf,
            decimals=decimals,
            tick=(gcd(*latest) if len(latest) >= FEW_CHANGES else 1) / 10**decimals,
            anchor=float(values[-1]),
        )

    @property
    def step(self) -> float:
        """What every value is a multiple of: the tick, or else the last decimal place."""
        is_on_tick = round(self.anchor / self.tick, 6).is_integer()
        return self.tick if is_on_tick else 1 / 10.0**self.decimals

    def bounded(self, values: Floats) -> Floats:
        return values.clip(self.low, self.high)

    def nearest(self, values: Floats) -> Floats:
        """The nearest values that it can take, so that a tie with a threshold is a tie."""
        ticks = np.rint((values - self.anchor) / self.tick)
        return rounded(self.bounded(self.anchor + ticks * self.tick), self.decimals)


def rounded(values: Floats, decimals: int) -> Floats:
    return values.round(decimals) + 0.0  # adding zero turns -0.0 into 0.0
