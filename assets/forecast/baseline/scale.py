"""The scale on which a series is forecast: its logarithms, if it moves by proportions."""

from dataclasses import dataclass

import numpy as np

from assets.forecast.baseline.timeline import Floats


@dataclass(frozen=True)
class Scale:
    values: Floats
    is_in_logs: bool

    @classmethod
    def of(cls, values: Floats) -> "Scale":
        """Takes whichever scale makes the changes likelier, as a Box-Cox fit does."""
        if values.min() > 0:
            logs = np.log(values)
            if np.abs(np.diff(logs)).sum() * np.exp(logs.mean()) < np.abs(np.diff(values)).sum():
                return cls(logs, is_in_logs=True)
        return cls(values, is_in_logs=False)

    def restored(self, paths: Floats, origin: int) -> Floats:
        """Past the record so far, growth is linear: a steep season would compound absurdly."""
        if not self.is_in_logs:
            return paths
        record = self.values[: origin + 1].max()
        return np.asarray(np.exp(paths.clip(max=record)) * (1 + (paths - record).clip(min=0)))
