"""A series with its baseline, and the few figures of it that models and readers are given."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from assets.common.numbers import AMOUNT, CURRENCY_SIGNS, value_of
from resources.storage.pack_files import PackFiles
from schemas import pack
from schemas.intake import Question
from schemas.series import Baseline, Frequency, History, Projection, Series, Target

MAX_DECIMALS = 6
RECENT_VALUES = 13
YEAR = timedelta(days=365)
# A chart shows at least this much history, and at least so many times as far back as ahead.
CHARTED_DAYS: dict[Frequency, int] = {
    "daily": 90,
    "weekly": 380,
    "monthly": 560,
    "quarterly": 1_500,
    "yearly": 5_500,
}
CHARTED_HORIZONS = 3
# How far from a year before the latest value another may be, and still count as a year earlier.
YEAR_SLACK_DAYS = 6


class Observation(NamedTuple):
    day: date
    value: float


@dataclass(frozen=True)
class SeriesSummary:
    history: History
    target: Target
    projection: Projection

    @classmethod
    def of(cls, series: Series, baseline: Baseline) -> "SeriesSummary | None":
        if not (series.history and baseline.target and baseline.projection):
            return None
        return cls(series.history, baseline.target, baseline.projection)

    @classmethod
    def read(cls, files: PackFiles) -> "SeriesSummary | None":
        """A pack's series. None if it has none, or is a client's and may not show it."""
        if not {pack.SERIES, pack.BASELINE} <= files.contents.keys():
            return None
        return cls.of(files.one(pack.SERIES, Series), files.one(pack.BASELINE, Baseline))

    @cached_property
    def observations(self) -> list[Observation]:
        return list(map(Observation, self.history.days, self.history.values))

    @property
    def latest(self) -> Observation:
        return self.observations[-1]

    @property
    def previous(self) -> Observation | None:
        return next(iter(self.observations[-2:-1]), None)

    @property
    def year_earlier(self) -> Observation | None:
        day = self.latest.day - YEAR
        found = self.observations[: bisect_right(self.history.days, day)][-1:]
        is_near = found and (day - found[0].day).days <= YEAR_SLACK_DAYS
        return found[0] if is_near and found[0] != self.previous else None

    @property
    def year_range(self) -> tuple[Observation, Observation] | None:
        """The lowest and the highest value of the last year, if it has several that differ."""
        start = self.latest.day - YEAR
        newest_first = self._since(start + timedelta(days=1))[::-1]
        low, high = (pick(newest_first, key=lambda seen: seen.value) for pick in (min, max))
        return (low, high) if self.history.days[0] <= start and low.value < high.value else None

    @property
    def so_far(self) -> float | None:
        """The target's statistic over the part of its window that has passed."""
        passed = [o.value for o in self._since(self.target.first) if o.day <= self.target.last]
        match self.target.statistic if passed else "last":
            case "highest":
                return max(passed)
            case "lowest":
                return min(passed)
            case "mean":
                return round(math.fsum(passed) / len(passed), _decimals_of(passed) + 1)
            case "sum":
                return round(math.fsum(passed), _decimals_of(passed))
        return None

    @property
    def recent(self) -> list[Observation]:
        """The last values, and the last of each month in the year before them."""
        by_month = {(o.day.year, o.day.month): o for o in self._since(self.latest.day - YEAR)}
        return sorted({*by_month.values(), *self.observations[-RECENT_VALUES:]})

    @property
    def charted(self) -> list[Observation]:
        ahead = (self.target.last - self.latest.day).days
        back = max(CHARTED_DAYS[self.history.frequency], CHARTED_HORIZONS * ahead)
        first = date.fromordinal(max(self.latest.day.toordinal() - back, 1))
        return self._since(min(first, self.target.first))

    @cached_property
    def decimals(self) -> int:
        """The decimal places of the target's value. An average has more than the series."""
        return _decimals_of(self.history.values) + (self.target.statistic == "mean")

    @property
    def step(self) -> float | None:
        """What the target is a multiple of. An average can fall anywhere."""
        return None if self.target.statistic == "mean" else self.projection.step

    @cached_property
    def is_non_negative(self) -> bool:
        return min(*self.history.values, self.projection.percentile(1)) >= 0

    @property
    def is_decided(self) -> bool:
        """Whether the values so far have settled a yes/no question."""
        return self.projection.yes in (0, 1)

    def unit_for(self, question: Question) -> str | None:
        return question.unit or self.history.unit or threshold_sign(question, self.target)

    def rounded(self, value: float) -> float:
        """A value with no more precision than the series has."""
        if self.step:
            return float(f"{round(value / self.step) * self.step:.15g}")
        return value if self.decimals >= MAX_DECIMALS else round(value, self.decimals) + 0.0

    @property
    def first_shown(self) -> date:
        """The day of the earliest value that the summary draws on."""
        return min(self.charted[0], self.recent[0], self.year_earlier or self.latest).day

    def abridged(self) -> History:
        """The values that the summary draws on, and the first, which shows when they start."""
        kept = sorted({self.observations[0], *self._since(self.first_shown)})
        days, values = zip(*kept, strict=True)
        return self.history.model_copy(update={"days": days, "values": values})

    def _since(self, day: date) -> list[Observation]:
        return self.observations[bisect_left(self.history.days, day) :]


def threshold_sign(question: Question, target: Target) -> str | None:
    """The currency or per cent sign with which a yes/no question writes its threshold."""
    for found in AMOUNT.finditer(question.text):
        is_plain = not (found["scale"] or found["letter"] or found["fraction"])
        if (
            is_plain
            and target.condition
            and value_of(found["digits"]) == target.condition.threshold
        ):
            sign = found["currency"] or question.text[found.end() : found.end() + 1]
            return sign if sign in (*CURRENCY_SIGNS, "%") else None
    return None


def target_in(files: PackFiles) -> Target | None:
    return files.one(pack.BASELINE, Baseline).target if pack.BASELINE in files.contents else None


def _decimals_of(values: Sequence[float]) -> int:
    exact = (n for n in range(MAX_DECIMALS) if all(round(v, n) == v for v in values))
    return next(exact, MAX_DECIMALS)
