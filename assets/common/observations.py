"""Finds in a series the value that a question waits for."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import pairwise
from math import fsum
from statistics import fmean

from dateutil.relativedelta import relativedelta

from schemas.series import Frequency, History, Target

MONTHS_IN: dict[Frequency, int] = {"monthly": 1, "quarterly": 3, "yearly": 12}
# With rows further apart than this, some are missing. A market may shut for over a week.
MAX_DAYS_APART: dict[Frequency, int] = {"daily": 11, "weekly": 10, "monthly": 31}
MAX_DAYS_APART |= {"quarterly": 92, "yearly": 366}
_STATISTICS: dict[str, Callable[[Sequence[float]], float]]
_STATISTICS = {"highest": max, "lowest": min, "mean": fmean, "sum": fsum}


def value_of(target: Target, history: History) -> float | None:
    """The target's value, or None until it has arrived. A touched threshold settles it early.

    A day with no row, such as a holiday, takes the value before it, once a later row shows that
    none is coming. Rows that are missing from a series are never passed over in that way.
    """
    if target.statistic == "last":
        known = history.until(target.last)
        return known.values[-1] if _covers(history, target.last, target.last) else None
    if not (values := values_in(history, target.first, target.last)):
        return None
    value = float(f"{_STATISTICS[target.statistic](values):.12g}")  # so that a tie stays a tie
    is_settled = target.is_touched_by(value) or _covers(history, target.first, target.last)
    if target.statistic == "sum" and _lacks_a_day(history, target):
        return None
    return value if is_settled else None


def values_in(history: History, first: date, last: date) -> tuple[float, ...]:
    return history.values[bisect_left(history.days, first) : bisect_right(history.days, last)]


def period_ends(first: date, last: date, history: History) -> list[date]:
    """The days in a window on which the series' periods end, past or future."""
    days = [first + timedelta(days=n) for n in range((last - first).days + 1)]
    latest = history.days[-1]
    if history.frequency == "daily":
        return days
    if history.frequency == "weekly":
        return [day for day in days if day.weekday() == latest.weekday()]
    ends = (day for day in days if day == day + relativedelta(day=31))
    return [day for day in ends if (day.month - latest.month) % MONTHS_IN[history.frequency] == 0]


def _lacks_a_day(history: History, target: Target) -> bool:
    """Whether a series that had a row for every day before the window skips one in it."""
    month = timedelta(days=30)
    is_unbroken = len(values_in(history, target.first - month, target.first)) > month.days
    days = (target.last - target.first).days + 1
    return is_unbroken and len(values_in(history, target.first, target.last)) < days


def _covers(history: History, first: date, last: date) -> bool:
    """Whether the rows reach the window's end, and none is missing from it."""
    days, furthest = history.days, MAX_DAYS_APART[history.frequency]
    start, end = bisect_right(days, first) - 1, bisect_left(days, last)
    if end == len(days) or (start < 0 and (days[0] > last or (days[0] - first).days >= furthest)):
        return False
    if history.frequency in MONTHS_IN and first < last:
        return set(period_ends(first, last, history)) <= set(days)
    return all((b - a).days <= furthest for a, b in pairwise(days[max(start, 0) : end + 1]))
