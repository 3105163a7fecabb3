"""Puts a history on evenly spaced steps, so that a horizon or a season is a number of steps."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from schemas.series import History

Floats = NDArray[np.float64]
Steps = NDArray[np.intp]

MONTHS = {"monthly": 1, "quarterly": 3, "yearly": 12}
WEEKS_A_YEAR = 365.25 / 7
RECENT_DAYS = 120  # the rows that show on which weekdays a daily series has values
LONG_GAP = 5  # so many times the usual wait for a value
FEW_DAYS = 8  # too few rows to tell a closed day from a missing one


@dataclass(frozen=True)
class Timeline:
    """Step 0 is the first value. A step with no value of its own carries the one before it."""

    history: History

    @cached_property
    def values(self) -> Floats:
        latest = np.searchsorted(self._rows, np.arange(self.now + 1), side="right") - 1
        return np.array(self.history.values)[latest]

    @cached_property
    def observed(self) -> Steps:
        return np.unique(self._rows)

    @cached_property
    def is_covered(self) -> NDArray[np.bool_]:
        """False in a long gap, where a carried value would look like calm."""
        steps = np.arange(self.now + 1)
        waited = steps - self.observed[np.searchsorted(self.observed, steps, side="right") - 1]
        return np.asarray(waited < LONG_GAP * np.median(np.diff(self.observed)))

    @property
    def now(self) -> int:
        return int(self._rows[-1])

    @property
    def week(self) -> int:
        """The steps in a week, or 1 if a step is longer than a day."""
        return sum(self._weekmask) if self.history.frequency == "daily" else 1

    @cached_property
    def year(self) -> int:
        return int(self.years(np.array(1)))

    def years(self, count: Steps) -> Steps:
        """The steps in so many years. Days go by whole weeks, to land on the same weekday."""
        if months := MONTHS.get(self.history.frequency):
            return count * (12 // months)
        return np.asarray(np.rint(count * WEEKS_A_YEAR).astype(np.intp) * self.week)

    def row_at(self, step: int) -> int:
        """The history's latest row by the step."""
        return int(np.searchsorted(self._rows, step, side="right")) - 1

    def ahead(self, day: date) -> int:
        """How many steps after the last value have ended by the day."""
        last = self.history.days[-1]
        if day <= last:
            return 0
        if months := MONTHS.get(self.history.frequency):
            ended = _month(day) - (day != _month_end(_month(day)))
            return max(ended - _month(last), 0) // months
        if self.history.frequency == "weekly":
            return (day - last).days // 7
        after = np.array([last, day], dtype="datetime64[D]") + 1
        return int(np.busday_count(after[0], after[1], weekmask=self._weekmask))

    def day(self, ahead: int) -> date:
        """The last day of the step that is so far after the last value."""
        last = self.history.days[-1]
        if months := MONTHS.get(self.history.frequency):
            return _month_end(_month(last) + ahead * months)
        if self.history.frequency == "weekly":
            return last + timedelta(weeks=ahead)
        found = np.busday_offset(last, ahead, "backward", weekmask=self._weekmask)
        return date.fromisoformat(str(found))

    @cached_property
    def _days(self) -> NDArray[np.datetime64]:
        return np.array(self.history.days, dtype="datetime64[D]")

    @cached_property
    def _rows(self) -> Steps:
        """Each row's step."""
        if self.history.frequency == "daily":
            return np.asarray(np.busday_count(self._days[0], self._days, weekmask=self._weekmask))
        months = MONTHS.get(self.history.frequency)
        units = self._days.astype("datetime64[M]") if months else self._days
        return np.asarray(np.rint((units - units[0]).astype(int) / (months or 7)).astype(np.intp))

    @cached_property
    def _weekmask(self) -> list[bool]:
        """The weekdays on which the series has lately had values, from Monday."""
        seen = {day.weekday() for day in self.history.days[-RECENT_DAYS:]}
        is_short = len(self.history.days) < FEW_DAYS
        return [is_short or weekday in seen for weekday in range(7)]


def _month(day: date) -> int:
    return day.year * 12 + day.month - 1


def _month_end(month: int) -> date:
    year, index = divmod(month, 12)
    return date(year, index + 1, monthrange(year, index + 1)[1])
