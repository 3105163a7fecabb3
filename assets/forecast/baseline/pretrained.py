"""Turns Chronos's quantiles for each step into paths, at any horizon."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.special import stdtrit

from assets.forecast.baseline.timeline import Floats, Steps, Timeline
from resources.series import chronos
from resources.storage.store import Store

CHRONOS = "Chronos-Bolt"
CONTEXT = 512
TAIL_DEGREES = 5  # Chronos stops at P10 and P90. Beyond them the tails are Student's t


def deciles(values: Floats, origins: Sequence[int], stride: int, store: Store) -> list[Floats]:
    """For each origin, P10 to P90 (rows) at each of Chronos's steps, from the origin's value on."""
    contexts = [values[origin::-stride][:CONTEXT][::-1] for origin in origins]
    return [
        np.insert(np.sort(quantiles, axis=0), 0, context[-1], axis=1)
        for context, quantiles in zip(contexts, chronos.forecast(contexts, store), strict=True)
    ]


def paths(forecast: Floats, stride: int, steps: Steps, template: Floats) -> Floats:
    """Paths with the forecast's quantiles, that rise and fall together as the template's do.

    This is the Schaake shuffle: Chronos says nothing of how one step depends on another.
    """
    places = np.arange(forecast.shape[1]) * stride
    at_steps = np.array([np.interp(steps, places, decile) for decile in forecast])
    shares = (np.arange(len(template)) + 0.5) / len(template)
    curve = make_interp_spline(stdtrit(TAIL_DEGREES, chronos.LEVELS), at_steps, k=1)
    ranks = template.argsort(axis=0, kind="stable").argsort(axis=0)
    return np.take_along_axis(curve(stdtrit(TAIL_DEGREES, shares)), ranks, axis=0)


def stride_for(timeline: Timeline, horizon: int) -> int:
    """Every how many values Chronos is shown, so that its steps reach the horizon."""
    if horizon <= chronos.STEPS:
        return 1
    return ceil(horizon / chronos.STEPS / timeline.week) * timeline.week
