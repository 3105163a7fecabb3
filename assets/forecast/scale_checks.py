"""Tells a draw in the wrong unit, such as 69000000000 for 69 billion, from one that is bold."""

import re
from collections.abc import Sequence
from statistics import median_low

from assets.common.numbers import LARGEST
from assets.forecast.bands import is_a_count
from assets.forecast.task import Task
from schemas.forecast import Draw
from schemas.quantities import Distribution, as_number, spelt

FAR = 100  # times beyond the range, where the usual slip is by a thousand or more
FAR_IN_PERCENT = 20  # here it is by a hundred: a fraction, or basis points
FAR_FROM_OTHER_DRAWS = 50
_PERCENT_UNIT = re.compile(r"[%％]|per ?cent|basis point|\b(bps?|pp)\b", re.IGNORECASE)


def scale_error(percentiles: Sequence[float], task: Task) -> str | None:
    """Why the percentiles cannot be taken, in words for the model."""
    if task.question.kind == "date":
        return None
    middle, (least, most) = sorted(percentiles)[1], _sizes_in_range(task)
    if middle < 0 and is_a_count(task.question):
        return "a count cannot be negative"
    far = FAR_IN_PERCENT if _PERCENT_UNIT.search(task.framed.unit or "") else FAR
    size = max(map(abs, percentiles))
    if abs(middle) > most * far or size >= LARGEST or 0 < size < least / far:
        return f"the percentiles must be in the unit and scale of the range, {range_in_words(task)}"
    return None


def scale_doubt(percentiles: Sequence[float], task: Task) -> str | None:
    """What looks like a slip but may be meant, and so stands if the model says it again."""
    if task.question.kind == "date":
        if sorted(percentiles)[1] < task.question.as_of.toordinal():
            return "p50 is before the as-of date. Check the year, and repeat it only if it is meant"
        return None
    least, most = _sizes_in_range(task)
    if not least and 0 < max(map(abs, percentiles)) < most / FAR:
        return (
            f"the percentiles are very small for the range, {range_in_words(task)}. "
            "Correct them if they are in another unit or scale, and otherwise repeat them"
        )
    return None


def without_strays(draws: Sequence[Draw]) -> list[Draw]:
    """Leaves out those on another scale than the majority's, if there is a majority.

    A range that starts at zero holds both 69 and 69 billion, so it cannot tell them apart.
    """
    spreads = [draw.distribution for draw in draws if draw.distribution]
    if not spreads:
        return list(draws)
    usual_size = median_low(map(_size, spreads))
    usual = next(spread for spread in spreads if _size(spread) == usual_size)
    kept = [d for d in draws if d.distribution and not _differ_in_scale(d.distribution, usual)]
    return kept if 2 * len(kept) > len(draws) else list(draws)


def range_in_words(task: Task) -> str:
    assert task.framed.span
    return " to ".join(spelt(end, task.framed.unit) for end in task.framed.span)


def _sizes_in_range(task: Task) -> tuple[float, float]:
    """The least and the greatest absolute value that the range and the thresholds cover."""
    marks = [as_number(mark) for mark in (*(task.framed.span or ()), *task.question.thresholds)]
    sizes = [abs(mark) for mark in marks]
    return 0 if min(marks) <= 0 <= max(marks) else min(sizes), max(sizes)


def _size(spread: Distribution) -> float:
    return max(abs(as_number(value)) for value in spread.percentiles.values())


def _differ_in_scale(one: Distribution, other: Distribution) -> bool:
    """A slip moves the median too, which a longer tail does not. Zero is zero in any unit."""
    small, large = sorted((one, other), key=_size)
    small_median, large_median = abs(as_number(small.p50)), abs(as_number(large.p50))
    return (
        0 < _size(small) * FAR_FROM_OTHER_DRAWS <= _size(large)
        and small_median * FAR_FROM_OTHER_DRAWS <= large_median
    )
