"""Cuts a range of numbers or dates into bands, and fits one distribution over them."""

import math
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import accumulate, count, pairwise

from schemas.forecast import Proposition, Scenario, Scenarios
from schemas.quantities import Distribution, Quantity, as_number, edge_at, spelt

MOST_EDGES = 5
DATE_BANDS = 4
FINENESS = 200  # a quantile is given to about this part of the range
LONGEST_DAYS = 36_500
DAY = timedelta(days=1)


def edges_over(span: tuple[Quantity, Quantity], thresholds: Sequence[Quantity]) -> list[Quantity]:
    """The user's thresholds, or else round ones. "By a date" takes that date in."""
    low, high = span
    if isinstance(low, date) and isinstance(high, date):
        cuts = [low + (high - low) * part // DATE_BANDS for part in range(1, DATE_BANDS + 1)]
        return [*sorted({day + DAY for day in thresholds or cuts if isinstance(day, date)})]
    return list(thresholds or _round_numbers(as_number(low), as_number(high)))


def band_scenarios(edges: Sequence[Quantity], unit: str | None, terms: str) -> list[Scenario]:
    ends: list[Quantity | None] = [None, *edges, None]
    names = [_band_name(low, high, unit) for low, high in pairwise(ends)]
    return [Scenario(name=n, resolution_criteria=f"The answer is: {n}{terms}") for n in names]


def threshold_propositions(
    edges: Sequence[Quantity], names: Sequence[str], unit: str | None, terms: str
) -> list[Proposition]:
    found = []
    for first_above, edge in enumerate(edges, start=1):
        if isinstance(edge, date):
            claim, bands = f"happen by {spelt(edge - DAY)}", names[:first_above]
        else:
            claim, bands = f"be {spelt(edge, unit)} or more", names[first_above:]
        criteria = f"Yes if the answer lies in “{'” or “'.join(bands)}”{terms}"
        found.append(
            Proposition(
                statement=f"Will it {claim}?", scenarios=tuple(bands), resolution_criteria=criteria
            )
        )
    return found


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


def _round_numbers(low: float, high: float) -> list[Quantity]:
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


def _apart(rising: list[int]) -> list[int]:
    return list(accumulate(rising, lambda before, own: max(own, before + 1)))


def _clean(number: float) -> float:
    return float(f"{number:.12g}")
