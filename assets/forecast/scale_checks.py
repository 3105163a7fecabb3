"""Detects a draw that is in the wrong unit, such as 69000000000 for 69 in billions."""

import re
from collections.abc import Sequence
from statistics import median_low

from assets.common.numbers import LARGEST
from assets.forecast.bands import is_a_count
from assets.forecast.task import Task
from schemas.forecast import Draw
from schemas.quantities import Distribution, as_number, spelt

MAX_FACTOR = 100  # beyond the range; a wrong unit is usually out by a thousand or more
MAX_PERCENT_FACTOR = 20  # a fraction or basis points are out by a hundred
OUTLIER_FACTOR = 50
_PERCENT_UNIT = re.compile(r"[%％]|per ?cent|basis point|\b(bps?|pp)\b", re.IGNORECASE)


def scale_error(percentiles: Sequence[float], task: Task) -> str | None:
    """Why the percentiles must be rejected, worded for the model; None if they are plausible."""
    if task.question.kind == "date":
        return None
    middle, (smallest, largest) = sorted(percentiles)[1], _sizes_in_range(task)
    if middle < 0 and is_a_count(task.question, task.series):
        return "a count cannot be negative"
    factor = MAX_PERCENT_FACTOR if _PERCENT_UNIT.search(task.framed.unit or "") else MAX_FACTOR
    size = max(map(abs, percentiles))
    if abs(middle) > largest * factor or size >= LARGEST or 0 < size < smallest / factor:
        return f"the percentiles must be in the unit and scale of the range, {range_in_words(task)}"
    return None


def scale_warning(percentiles: Sequence[float], task: Task) -> str | None:
    """Why the percentiles look mistaken. They stand if the model repeats them."""
    if task.question.kind == "date":
        if sorted(percentiles)[1] < task.question.as_of.toordinal():
            return "p50 is before the as-of date. Check the year, and repeat it only if it is meant"
        return None
    smallest, largest = _sizes_in_range(task)
    if not smallest and 0 < max(map(abs, percentiles)) < largest / MAX_FACTOR:
        return (
            f"the percentiles are very small for the range, {range_in_words(task)}. "
            "Correct them if they are in another unit or scale, and otherwise repeat them"
        )
    return None


def without_outliers(draws: Sequence[Draw]) -> list[Draw]:
    """Drops the draws on another scale than the majority's, if there is a majority.

    A range that starts at zero holds both 69 and 69 billion, so it cannot tell them apart.
    """
    fits = [draw.distribution for draw in draws if draw.distribution]
    if not fits:
        return list(draws)
    usual_size = median_low(map(_size, fits))
    usual = next(fit for fit in fits if _size(fit) == usual_size)
    kept = [d for d in draws if d.distribution and not _differ_in_scale(d.distribution, usual)]
    return kept if 2 * len(kept) > len(draws) else list(draws)


def range_in_words(task: Task) -> str:
    assert task.framed.span
    return " to ".join(spelt(end, task.framed.unit) for end in task.framed.span)


def _sizes_in_range(task: Task) -> tuple[float, float]:
    """The least and the greatest absolute value that the range and the thresholds cover."""
    values = list(map(as_number, (*(task.framed.span or ()), *task.question.thresholds)))
    sizes = [abs(value) for value in values]
    return 0 if min(values) <= 0 <= max(values) else min(sizes), max(sizes)


def _size(fit: Distribution) -> float:
    return max(abs(as_number(value)) for value in fit.percentiles.values())


def _differ_in_scale(one: Distribution, other: Distribution) -> bool:
    """Whether the medians and the tails are both far apart. Zero is zero in any unit."""
    small, large = sorted((one, other), key=_size)
    small_median, large_median = abs(as_number(small.p50)), abs(as_number(large.p50))
    has_far_median = small_median * OUTLIER_FACTOR <= large_median
    return has_far_median and 0 < _size(small) * OUTLIER_FACTOR <= _size(large)
