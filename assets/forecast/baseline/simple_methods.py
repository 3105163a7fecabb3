"""The classical methods: a point forecast each, with its own past errors laid round it.

This is filtered historical simulation. Whole paths of errors are reused, so that ties, jumps and
the dependence between days come from the series and not from an assumed distribution.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assets.forecast.baseline.timeline import Floats, Steps, Timeline

RANDOM_WALK = "random walk"
PATHS = 200
SEASONS = 5  # how many earlier years, or weeks, show the pattern
MEMORY_YEARS, MEMORY_STEPS = 8, 40  # errors are taken from the longer of these
RECENT_STEPS = 12  # volatility is measured over these, or over a quarter if that is longer

PointForecast = Callable[[Steps, Steps], Floats]


@dataclass(frozen=True)
class SimpleMethods:
    """A point forecast takes a column of origins and a row of steps ahead of them."""

    timeline: Timeline
    values: Floats  # the timeline's, on the scale of the forecast

    @cached_property
    def by_name(self) -> dict[str, PointForecast]:
        methods: dict[str, PointForecast] = {
            RANDOM_WALK: self._last_value,
            "trend": self._trend,
            "recent level": self._recent_level,
        }
        if 1 < self.timeline.year <= self.timeline.now / 2:
            methods["seasonal change"] = self._seasonal_change
            methods["seasonal level"] = self._seasonal_level
        return methods

    def paths(self, name: str, origin: int, steps: Steps) -> Floats:
        """Possible futures, one a row, from the values up to the origin."""
        return self.by_name[name](np.array([[origin]]), steps) + self._errors(name, origin, steps)

    def _errors(self, name: str, origin: int, steps: Steps) -> Floats:
        """Paths of past errors at today's volatility. Short ones are chained to reach further."""
        reach = min(int(steps[-1]), max(int(self.timeline.is_covered[:origin].sum()) // 4, 1))
        starts = self._starts(origin, reach)[:, None]
        links, within = np.divmod(steps - 1, reach)
        needed, columns = np.unique(np.append(within + 1, reach), return_inverse=True)
        errors = self.values[starts + needed] - self.by_name[name](starts, needed)
        errors *= self._volatility[origin] / self._volatility[starts]
        if name == RANDOM_WALK:
            errors = np.vstack([errors, -errors])
        errors -= np.median(errors, axis=0)
        if not links[-1]:
            return np.asarray(errors[:, columns[:-1]])
        drawn = np.random.default_rng(0).integers(len(errors), size=(PATHS, links[-1] + 1))
        ends = errors[drawn, -1] - errors[:, -1].mean()
        before = ends.cumsum(axis=1) - ends
        return np.asarray(before[:, links] + errors[drawn[:, links], columns[:-1]])

    def _starts(self, origin: int, reach: int) -> Steps:
        """Earlier origins whose outcomes were known at this one."""
        line = self.timeline
        known = np.flatnonzero(line.is_covered[: origin - reach + 1])
        if line.is_covered[known + reach].any():
            known = known[line.is_covered[known + reach]]
        memory = max(MEMORY_YEARS * line.year, MEMORY_STEPS)
        earliest = max(min(line.year, len(known) // 3), len(known) - memory)
        spread = np.linspace(earliest, len(known) - 1, min(PATHS, len(known) - earliest))
        return known[spread.round().astype(np.intp)]

    def _last_value(self, origins: Steps, steps: Steps) -> Floats:
        return self.values[origins] + np.zeros(len(steps))

    def _trend(self, origins: Steps, steps: Steps) -> Floats:
        span = np.minimum(origins, max(self.timeline.year, RECENT_STEPS))
        slope = (self.values[origins] - self.values[origins - span]) / np.maximum(span, 1)
        return np.asarray(self.values[origins] + slope * steps)

    def _recent_level(self, origins: Steps, steps: Steps) -> Floats:
        """The median of the latest values: of those on the same weekday, in a daily series."""
        week = self.timeline.week
        back = np.arange(1, RECENT_STEPS + 1)[:, None, None] * week
        rows = origins + np.arange(1, week + 1) - back
        rows = np.where(rows < 0, rows % np.maximum((origins + 1) // week * week, 1), rows)
        return np.asarray(np.median(self.values[rows], axis=0)[:, (steps - 1) % week])

    def _seasonal_change(self, origins: Steps, steps: Steps) -> Floats:
        """The last value, plus the median change over the same stretch of earlier years."""
        years, within = np.divmod(steps - 1, self.timeline.year)
        then = self._same_time_in_earlier_years(origins)

        def change(ahead: Steps) -> Floats:
            later = np.minimum(then + ahead, origins)
            return np.asarray(np.median(self.values[later] - self.values[then], axis=0))

        yearly = change(np.array([self.timeline.year]))
        return np.asarray(self.values[origins] + change(within + 1) + years * yearly)

    def _seasonal_level(self, origins: Steps, steps: Steps) -> Floats:
        """The median value at that time of earlier years."""
        rows = self._same_time_in_earlier_years(origins) + (steps - 1) % self.timeline.year + 1
        return np.asarray(np.median(self.values[np.minimum(rows, origins)], axis=0))

    def _same_time_in_earlier_years(self, origins: Steps) -> Steps:
        """One layer a year. Where the history is shorter, its years are repeated."""
        available = np.maximum(origins // self.timeline.year, 1)
        back = np.arange(SEASONS)[:, None, None] % available + 1
        rows = origins - self.timeline.years(back)
        return np.where(origins < self.timeline.year, origins, rows.clip(min=0))

    @cached_property
    def _volatility(self) -> Floats:
        """At each step, the mean size of recent changes plus that of changes over a longer time."""
        is_covered = self.timeline.is_covered
        moved = np.abs(np.diff(self.values[is_covered], prepend=self.values[0])).cumsum()
        steps = np.arange(len(moved))
        recent = max(self.timeline.year // 4, RECENT_STEPS)
        sizes = [
            (moved - moved[(steps - span).clip(min=0)]) / steps.clip(1, span)
            for span in (recent, recent * MEMORY_YEARS)
        ]
        # A time with no change has no scale of its own, and takes the one before, or the first.
        total = np.asarray(sum(sizes))[is_covered.cumsum() - 1]
        moving = np.flatnonzero(total > 0)
        if not len(moving):
            return np.ones(len(total))
        latest = np.searchsorted(moving, np.arange(len(total)), side="right") - 1
        return np.asarray(total[moving[latest.clip(min=0)]])
