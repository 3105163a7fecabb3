"""The scale on which a series is forecast: its values, their square roots or their logarithms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import boxcox, inv_boxcox

from assets.forecast.baseline.timeline import Floats

POWERS = (1, 0.5, 0)  # of the Box-Cox transformation


@dataclass(frozen=True)
class Scale:
    original: Floats
    power: float

    @classmethod
    def of(cls, values: Floats) -> "Scale":
        """For a positive series, takes the power under which its changes are likeliest."""
        if values.min() <= 0 or not np.ptp(values):
            return cls(values, 1)
        relative = values / np.exp(np.log(values).mean())
        return cls(
            values, min(POWERS, key=lambda p: np.abs(np.diff(boxcox(relative, p))).sum().round(9))
        )

    @cached_property
    def values(self) -> Floats:
        if self.power == 1:
            return self.original
        return np.asarray(boxcox(self.original / self.original[0], self.power))

    def restored(self, paths: Floats, origin: int) -> Floats:
        """Past the record so far, growth is linear: a steep season would compound absurdly."""
        if self.power == 1:
            return paths
        record, zero = self.values[: origin + 1].max(), boxcox(0, self.power)
        within = inv_boxcox(paths.clip(zero, record), self.power)
        beyond = (paths - record).clip(min=0) * within ** (1 - self.power)
        return np.asarray((within + beyond) * self.original[0])
