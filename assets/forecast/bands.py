"""Cuts a range of numbers or dates into bands, and fits one distribution over them."""

import math
import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import accumulate, count, pairwise
from typing import Any

from schemas.forecast import Proposition, Scenario, Scenarios
from schemas.intake import Question
from schemas.quantities import Distribution, Quantity, as_number, edge_at, spelt

MOST_EDGES = 5
DATE_BANDS = 4
FINENESS = 200  # a quantile is given to about this part of the range
LONGEST_DAYS = 36_500
DAY = timedelta(days=1)
_COUNTS = re.compile(r"\b(how many|number of) (?!thousand|\w+illion|percent|basis)", re.I)


def is_a_count(question: Question) -> bool:
    given = [*(question.span or ()), *question.thresholds]
    is_whole = all(isinstance(n, float | int) and n >= 0 and n == int(n) for n in given)
    return is_whole and bool(_COUNTS.search(question.text))


def edges_over(span: tuple[Quantity, Quantity], question: Question) -> list[Quantity]:
    """The user's thresholds, or else round ones. A count's edges lie between whole numbers."""
    (low, high), thresholds = span, question.thresholds
    if isinstance(low, date) and isinstance(high, date):
        cuts = [low + (high - low) * part // DATE_BANDS for part in range(1, DATE_BANDS + 1)]
        return [*sorted({day + DAY for day in thresholds or cuts if isinstance(day, date)})]
    low, high = as_number(low), as_number(high)
    usual = [edge for edge in _round_numbers(low, high) if not edge == low == 0]
    edges = [as_number(edge) for edge in thresholds] or usual
    if is_a_count(question):
        return [*sorted({max(math.ceil(edge), 1) - 0.5 for edge in edges})]
    return [*edges]


def framed_by(
    edges: Sequence[Quantity], are_counts: bool, unit: str | None, terms: str
) -> tuple[list[Scenario], list[Proposition]]:
    """The bands, and for each edge the question whether it is reached."""
    ends: list[Any] = [None, *edges, None]
    names = [(_count_name if are_counts else _band_name)(*band, unit) for band in pairwise(ends)]
    propositions = []
    for first_above, edge in enumerate(edges, start=1):
        if isinstance(edge, date):
            claim, bands = f"happen by {spelt(edge - DAY)}", names[:first_above]
        else:
            claim, bands = f"be {spelt(edge + 0.5 * are_counts, unit)} or more", names[first_above:]
        criteria = f"Yes if the answer lies in “{'” or “'.join(bands)}”{terms}"
        propositions.append(
            Proposition(
                statement=f"Will it {claim}?", scenarios=tuple(bands), resolution_criteria=criteria
            )
        )
    scenarios = [Scenario(name=n, resolution_criteria=f"The answer is: {n}{terms}") for n in names]
    return scenarios, propositions


def tidy(points: Sequence[float], framed: Scenarios, as_of: date) -> Distribution:
    """Any three finite numbers make a distribution: they are sorted, rounded and kept apart."""
    assert framed.span
    if isinstance(framed.span[0], date):
        first = as_of.toordinal()
        days = _apart([round(min(max(p, first), first + LONGEST_DAYS)) for p in sorted(points)])
        low, middle, high = map(date.fromordinal, days)
        return Distribution(p10=low, p50=middle, p90=high)
    width = as_number(framed.span[1]) - as_number(framed.span[0])
    step = 10.0 ** math.floor(math.log10(max(width / FINENESS, *(abs(p) * 1e-9 for p in points))))
    p10, p50, p90 = (_clean(n * step) for n in _apart([round(p / step) for p in sorted(points)]))
    return Distribution(p10=p10, p50=p50, p90=p90)


def quantiles_of(odds: Sequence[float], framed: Scenarios) -> list[float]:
    """Each band is taken to be flat, and an open one to be as wide as the others."""
    assert framed.span
    inner = [edge_at(edge) for edge in framed.edges]
    width = (as_number(framed.span[1]) - as_number(framed.span[0])) / max(len(inner) - 1, 1)
    bounds, shares = [inner[0] - width, *inner, inner[-1] + width], [0, *accumulate(odds)]

    def at(share: float) -> float:
        band = next(n for n, reached in enumerate(shares[1:]) if reached >= share)
        return (
            bounds[band] + (bounds[band + 1] - bounds[band]) * (share - shares[band]) / odds[band]
        )

    return [at(0.1), at(0.5), at(0.9)]


def _round_numbers(low: float, high: float) -> list[float]:
    magnitudes = count(math.floor(math.log10(high - low)) - 1)
    steps = (factor * 10.0**magnitude for magnitude in magnitudes for factor in (1, 2, 2.5, 5))
    while True:
        step = next(steps)
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if len(multiples) <= MOST_EDGES:
            return [*dict.fromkeys(_clean(n * step) for n in multiples)]


def _band_name(low: Quantity | None, high: Quantity | None, unit: str | None) -> str:
    if isinstance(high, date):
        return f"{spelt(low)} to {spelt(high - DAY)}" if low else f"By {spelt(high - DAY)}"
    if isinstance(low, date):
        return f"After {spelt(low - DAY)}, or never"
    if low is not None and high is not None:
        return f"{spelt(low, unit)} to under {spelt(high, unit)}"
    return f"Under {spelt(high or 0, unit)}" if low is None else f"{spelt(low, unit)} or more"


def _count_name(low: float | None, high: float | None, unit: str | None) -> str:
    first = low + 0.5 if low else 0
    if high is None:
        return f"{spelt(first, unit)} or more"
    return f"{spelt(first)} to " * (high - first > 1) + spelt(high - 0.5, unit)


def _apart(rising: list[int]) -> list[int]:
    return list(accumulate(rising, lambda before, own: max(own, before + 1)))


def _clean(number: float) -> float:
    return float(f"{number:.12g}")
