"""Runs every method from the last value and from earlier origins."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np
from scipy.special import ndtri, stdtrit

from assets.forecast.baseline import pretrained
from assets.forecast.baseline.combination import LEVELS, Combination, Hindcasts, stretched
from assets.forecast.baseline.pretrained import CHRONOS
from assets.forecast.baseline.scale import Scale
from assets.forecast.baseline.simple_methods import RANDOM_WALK, SimpleMethods
from assets.forecast.baseline.support import Support
from assets.forecast.baseline.timeline import Floats, Steps, Timeline
from resources.storage.store import Store
from schemas.series import Statistic

TESTS, TEST_YEARS = 40, 4  # at most so many origins, over at least so many years
LEAST_CONTEXT = 8  # the values that an origin needs before it, and that Chronos needs
WALK_PRIOR = 3  # the random walk's weight before any test, against 1 for each other method
# A sum is forecast as a mean, and multiplied out afterwards.
REDUCE: dict[Statistic, Callable[..., Floats]] = {
    "last": np.mean,
    "highest": np.max,
    "lowest": np.min,
    "mean": np.mean,
    "sum": np.mean,
}


@dataclass(frozen=True)
class Ensemble:
    """The forecast of a statistic of the given steps after the last value."""

    timeline: Timeline
    statistic: Statistic
    steps: Steps
    store: Store
    is_walk_alone: bool = False

    @cached_property
    def names(self) -> list[str]:
        if self.is_walk_alone:
            return [RANDOM_WALK]
        has_context = len(self.timeline.observed) >= LEAST_CONTEXT
        return [*self._simple.by_name, *([CHRONOS] if has_context else [])]

    @cached_property
    def support(self) -> Support:
        return Support.of(self.timeline.values)

    @cached_property
    def prior(self) -> Floats:
        return np.array([WALK_PRIOR if name == RANDOM_WALK else 1.0 for name in self.names])

    @cached_property
    def combination(self) -> Combination:
        return self.hindcasts.fit(self.prior)

    def quantiles(self) -> Floats:
        (by_method,) = self._by_method([self.timeline.now], self.steps)
        return self.combination.of(by_method)

    def quantiles_at(self, steps: Steps) -> Floats:
        """Of the series itself, one row a step."""
        now = self.timeline.now
        (paths,) = self._paths([now], steps)
        by_method = [_quantiles(each, self._known(now) / steps[:, None]) for each in paths]
        return self.combination.of(np.stack(by_method, axis=1))

    @cached_property
    def hindcasts(self) -> Hindcasts:
        """At the question's horizon, or at the longest that the history allows."""
        line = self.timeline
        horizon = min(int(self.steps[-1]), max(line.now // 3, 1))
        steps = np.unique(np.ceil(self.steps * horizon / self.steps[-1]).astype(np.intp))
        origins = self._origins(horizon)
        outcomes = REDUCE[self.statistic](line.values[origins[:, None] + steps], axis=1)
        return Hindcasts(origins, horizon, self._by_method(origins.tolist(), steps), outcomes)

    def _origins(self, horizon: int) -> Steps:
        """Evenly spaced steps, on the last value's weekday, whose outcomes are known."""
        line = self.timeline
        earliest = max(LEAST_CONTEXT, min(2 * line.year, line.now // 3))
        span = min(max(TEST_YEARS * line.year, TESTS * horizon // 4), line.now - earliest)
        spacing = max(round(span / TESTS / line.week), 1) * line.week
        wanted = np.arange(line.now - ceil(horizon / spacing) * spacing, earliest - 1, -spacing)
        return np.sort(wanted[line.is_covered[wanted] & line.is_covered[wanted + horizon]][:TESTS])

    def _by_method(self, origins: list[int], steps: Steps) -> Floats:
        """The statistic's quantiles, by origin, method and level."""
        reduce = REDUCE[self.statistic]
        found = [
            [_quantiles(reduce(each, axis=1), self._known(origin) / steps[-1:]) for each in paths]
            for origin, paths in zip(origins, self._paths(origins, steps), strict=True)
        ]
        return np.array(found).reshape(len(origins), len(self.names), len(LEVELS))

    def _paths(self, origins: list[int], steps: Steps) -> Iterator[list[Floats]]:
        """For each origin, each method's paths."""
        stride, scale = pretrained.stride_for(self.timeline, int(steps[-1])), self._scale
        asked = origins if CHRONOS in self.names else []
        deciles = pretrained.deciles(scale.values, asked, stride, self.store)
        simple = [name for name in self.names if name != CHRONOS]
        for place, origin in enumerate(origins):
            paths = [self._simple.paths(name, origin, steps) for name in simple]
            if deciles:
                paths.append(pretrained.paths(deciles[place], stride, steps, template=paths[0]))
            yield [self.support.bounded(scale.restored(each, origin)) for each in paths]

    def _known(self, origin: int) -> int:
        return int(self.timeline.is_covered[:origin].sum())

    @cached_property
    def _scale(self) -> Scale:
        return Scale.of(self.timeline.values)

    @cached_property
    def _simple(self) -> SimpleMethods:
        return SimpleMethods(self.timeline, self._scale.values)


def _quantiles(samples: Floats, horizons_seen: Floats) -> Floats:
    """Quantiles down the first axis, widened as Student's t is when the history is short."""
    found = np.quantile(samples, LEVELS, axis=0).T
    levels = np.where(LEVELS == 0.5, 0.51, LEVELS)
    return stretched(found, stdtrit(horizons_seen + 2, levels) / ndtri(levels))
