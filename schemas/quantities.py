"""Numbers and dates as answers, and the one distribution from which all their odds are read."""

import math
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import Self

from pydantic import model_validator

from schemas.base import Record
from schemas.wording import long_date

Quantity = float | date

_LOG_ODDS_AT_P90 = math.log(9)


def as_number(value: Quantity) -> float:
    return value.toordinal() if isinstance(value, date) else value


def edge_at(value: Quantity) -> float:
    """A band that starts on a day holds the whole of that day."""
    return as_number(value) - 0.5 * isinstance(value, date)


def spelt(value: Quantity, unit: str | None = None) -> str:
    if isinstance(value, date):
        return long_date(value)
    digits = f"{value:,.10f}" if abs(value) < 1 else f"{float(f'{value:.12g}'):,}"
    number = digits.rstrip("0").rstrip(".") if "." in digits and "e" not in digits else digits
    if unit in ("$", "€", "£", "¥"):
        return "-" * (value < 0) + unit + number.lstrip("-")
    return number + (unit if unit == "%" else f" {unit}" if unit else "")


class Distribution(Record):
    """Each side of the median is half a logistic curve, whose tail is longer than a bell's."""

    p10: Quantity
    p50: Quantity
    p90: Quantity

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if not self.points[0] < self.points[1] < self.points[2]:
            raise ValueError("p10, p50 and p90 must rise")
        return self

    @property
    def points(self) -> tuple[float, float, float]:
        return as_number(self.p10), as_number(self.p50), as_number(self.p90)

    def below(self, number: float) -> float:
        gap = number - self.points[1]
        return 0.5 + 0.5 * math.tanh(gap / self._scale(gap) / 2)

    def quantile(self, share: float) -> float:
        log_odds = math.log(share / (1 - share))
        return self.points[1] + log_odds * self._scale(log_odds)

    def bands(self, edges: Sequence[Quantity]) -> list[float]:
        """The odds below the first edge, between each two, and from the last."""
        shares = [0, *(self.below(edge_at(edge)) for edge in edges), 1]
        return [high - low for low, high in pairwise(shares)]

    def _scale(self, side: float) -> float:
        low, middle, high = self.points
        return (high - middle if side > 0 else middle - low) / _LOG_ODDS_AT_P90
