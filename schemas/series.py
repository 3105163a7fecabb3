"""A question's own history, what the question asks of it, and the statistical forecast."""

import operator
from bisect import bisect_right
from collections.abc import Iterable
from datetime import date
from operator import not_
from typing import Literal

from pydantic import Field

from schemas.base import Artifact, Probability, Record
from schemas.quantities import spelt
from schemas.web import Receipt
from schemas.wording import long_date

Frequency = Literal["daily", "weekly", "monthly", "quarterly", "yearly"]
Statistic = Literal["last", "highest", "lowest", "mean", "sum"]
Comparison = Literal[">", ">=", "<", "<="]
PERCENTILES = tuple(range(1, 100))
_COMPARE = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_SIDES = {">": "above", ">=": "at least", "<": "below", "<=": "at most"}


class History(Record):
    """One column of dated numbers, oldest first."""

    name: str = Field(description="The column's heading, or the service's title for it")
    source: str = Field(description="The file's name, without its folder, or PROVIDER:ID")
    unit: str | None = None
    frequency: Frequency
    days: tuple[date, ...] = Field(description="The last day of each period")
    values: tuple[float, ...]
    credit: str | None = Field(default=None, description="Whom the service asks us to name")
    url: str | None = None
    is_private: bool = False
    is_revised: bool = Field(
        default=False, exclude_if=not_, description="Read after the as-of date, so maybe revised"
    )

    def until(self, day: date) -> "History":
        """The periods that had ended by the day."""
        known = bisect_right(self.days, day)
        return self.model_copy(update={"days": self.days[:known], "values": self.values[:known]})


class Series(Artifact):
    """The history as it stood on the as-of date. Nothing in it depends on a later row."""

    history: History | None = None
    source_id: str | None = Field(default=None, description="If its file is among the documents")
    receipt: Receipt | None = Field(default=None, description="Of a service's whole reply")

    @property
    def objects(self) -> Iterable[str]:
        return filter(None, [self.receipt.sha256] if self.receipt else [])


class Condition(Record):
    """What makes a yes/no question's answer yes."""

    comparison: Comparison
    threshold: float

    def holds_for(self, value: float) -> bool:
        return bool(_COMPARE[self.comparison](value, self.threshold))


class Target(Record):
    """The number that settles the question: a statistic of the periods that end in a window.

    For "last" it is the latest value by the last day, and the first day does not matter.
    """

    statistic: Statistic
    first: date
    last: date
    condition: Condition | None = Field(default=None, description="For a yes/no question")
    unit: str | None = Field(default=None, description="The series' own, or else the question's")

    def is_touched_by(self, value: float) -> bool:
        """Whether one value in the window settles a yes/no question, whatever the others are."""
        if not self.condition or self.statistic not in ("highest", "lowest"):
            return False
        is_yes_beyond = (self.statistic == "highest") == self.condition.comparison.startswith(">")
        return self.condition.holds_for(value) == is_yes_beyond

    def __str__(self) -> str:
        names = {"last": "value", "mean": "average", "sum": "total"}
        what = names.get(self.statistic, f"{self.statistic} value")
        start = "on" if self.statistic == "last" else f"from {long_date(self.first)} to"
        return f"the {what} {start} {long_date(self.last)}"

    @property
    def in_full(self) -> str:
        """In English, with the condition."""
        if not self.condition:
            return str(self)
        side = _SIDES[self.condition.comparison]
        return f"whether {self} is {side} {spelt(self.condition.threshold, self.unit)}"


class FanPoint(Record):
    """The forecast of the series itself on one day."""

    day: date
    p10: float
    p25: float
    p50: float
    p75: float
    p90: float


class BaselineRecord(Record):
    """How the baseline did at this horizon, in rolling back-tests on the series' own past."""

    forecasts: int
    since: date
    coverage: Probability = Field(description="The share of outcomes from P10 to P90")
    loss_ratio: float | None = Field(description="Its pinball loss over a random walk's")
    typical_error: float = Field(description="The median distance from P50 to the outcome")


class Projection(Record):
    """The statistical forecast of a target."""

    percentiles: tuple[float, ...] = Field(description="P1 to P99 of the target's statistic")
    yes: Probability | None = Field(default=None, description="That the condition will hold")
    fan: tuple[FanPoint, ...] = Field(description="From the last value to the target's last day")
    weights: dict[str, Probability] = Field(description="Of each method")
    record: BaselineRecord | None = Field(description="Null if the history is too short for one")
    step: float | None = Field(default=None, description="Its values are multiples of it")

    def percentile(self, percent: int) -> float:
        return self.percentiles[PERCENTILES.index(percent)]


class Baseline(Artifact):
    """Empty for a question that has no series."""

    target: Target | None = None
    projection: Projection | None = None
