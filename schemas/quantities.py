"""Numeric and date answers, and the distribution from which their probabilities are read."""

import math
from collections.abc import Generator, Sequence
from datetime import date
from decimal import Decimal
from itertools import pairwise
from operator import not_
from typing import Self

from pydantic import Field, model_validator

from schemas.base import Probability, Record
from schemas.wording import long_date

Quantity = float | date

CURRENCY_SIGNS = ("$", "€", "£", "¥")
_LOG_ODDS_AT_P90 = math.log(9)
_TIE_GAP = 1e-10  # relative to the value
_TIE_GAP_AT_ZERO = 1e-30


def as_number(value: Quantity) -> float:
    return value.toordinal() if isinstance(value, date) else value


def edge_at(value: Quantity) -> float:
    """Returns a band's edge as a number. A band that starts on a day includes all of it."""
    return value.toordinal() - 0.5 if isinstance(value, date) else value


def spelt(value: Quantity, unit: str | None = None) -> str:
    """Formats a number with its unit, or a date, for display."""
    if isinstance(value, date):
        return long_date(value)
    rounded = f"{value:.12g}"
    digits = f"{Decimal(rounded):f}" if abs(value) < 1 else f"{float(rounded):,}"
    number = digits.rstrip("0").rstrip(".") if "." in digits and "e" not in digits else digits
    if unit in CURRENCY_SIGNS:
        return ("-" if value < 0 else "") + unit + number.lstrip("-")
    return number + (unit if unit == "%" else f" {unit}" if unit else "")


def unit_of_low_end(unit: str | None) -> str | None:
    """A range repeats a sign, as in "$70 to $75", and gives a word once, at its end."""
    return unit if unit in (*CURRENCY_SIGNS, "%") else None


class Distribution(Record):
    """Each side of the median is half a logistic curve, whose tail is longer than a bell's.

    The flags are written only when set, so that a record without them keeps its bytes.
    """

    p10: Quantity
    p50: Quantity
    p90: Quantity
    is_count: bool = Field(default=False, exclude_if=not_, description="Of whole numbers")
    cut_at_zero: bool = Field(
        default=False, exclude_if=not_, description="The odds on negative values go to zero"
    )
    log_scale: bool = Field(
        default=False, exclude_if=not_, description="Up to p90 the curve is of the logarithm"
    )
    step: float | None = Field(
        default=None, gt=0, exclude_if=not_, description="The answer is a multiple of it"
    )
    known_odds: tuple[tuple[float, Probability], ...] = Field(
        default=(),
        exclude_if=not_,
        description="Bands' edges, each with the odds under it, where a series gives those",
    )

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if not as_number(self.p10) <= as_number(self.p50) <= as_number(self.p90):
            raise ValueError("p10, p50 and p90 must not fall")
        if self.log_scale and self.points[0] <= 0:
            raise ValueError("a log scale needs a positive p10")
        return self

    def __iter__(self) -> Generator[tuple[str, Quantity], None, None]:
        """The three percentiles by name, without the flags."""
        yield from self.percentiles.items()

    @property
    def percentiles(self) -> dict[str, Quantity]:
        return {"p10": self.p10, "p50": self.p50, "p90": self.p90}

    @property
    def points(self) -> tuple[float, float, float]:
        """Where the curve reaches 10%, 50% and 90%. They rise even if the percentiles are equal.

        Equal days, counts or steps reach to the ends of that day, count or step. Other equal
        numbers are spread just upwards, so that "X or more" holds the odds on X itself.
        """
        low, middle, high = as_number(self.p10), as_number(self.p50), as_number(self.p90)
        if half := self._half_step:
            low = low - half if low == middle else low
            return low, middle, high + half if high == middle else high
        gap = abs(middle) * _TIE_GAP or _TIE_GAP_AT_ZERO
        if middle == low:
            middle += gap
        return low, middle, high if high > middle else middle + gap

    @property
    def zero(self) -> float:
        """The value below which the range is negative. A count of 0 covers -0.5 to 0.5."""
        return -self._half_step

    def below(self, number: float) -> float:
        """The cumulative distribution function (CDF)."""
        if (self.log_scale and number <= 0) or (self.cut_at_zero and number <= self.zero):
            return 0
        gap = self._to_curve(number) - self._to_curve(self.points[1])
        return 0.5 + 0.5 * math.tanh(gap / self._scale(gap) / 2)

    def quantile(self, share: float) -> float:
        log_odds = math.log(share / (1 - share))
        number = self._from_curve(self._to_curve(self.points[1]) + log_odds * self._scale(log_odds))
        return max(number, self.zero) if self.cut_at_zero else number

    def bands(self, edges: Sequence[Quantity]) -> list[float]:
        """Returns the probability below the first edge, between each two, and above the last."""
        shares = [0, *map(self.below_edge, edges), 1]
        return [high - low for low, high in pairwise(shares)]

    def below_edge(self, edge: Quantity) -> float:
        """The odds under a band's edge. A step of 0.1 puts all that rounds to 4.2 above 4.2."""
        number = edge_at(edge)
        if number in (known := dict(self.known_odds)):
            return known[number]
        if self.step:
            number = (math.ceil(round(number / self.step, 6)) - 0.5) * self.step
        return self.below(number)

    @property
    def _half_step(self) -> float:
        return 0.5 if self.is_count or isinstance(self.p50, date) else (self.step or 0) / 2

    def _scale(self, side: float) -> float:
        low, middle, high = map(self._to_curve, self.points)
        return (high - middle if side > 0 else middle - low) / _LOG_ODDS_AT_P90

    def _to_curve(self, number: float) -> float:
        """Maps a number to the curve's axis: linear past p90, so the mean and CRPS exist."""
        if not self.log_scale:
            return number
        ratio = number / self.points[2]
        return math.log(ratio) if ratio < 1 else ratio - 1

    def _from_curve(self, place: float) -> float:
        if not self.log_scale:
            return place
        return self.points[2] * (math.exp(place) if place < 0 else place + 1)
