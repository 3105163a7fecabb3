"""Divides the range of a numeric or date question into bands, which serve as its scenarios."""

import math
import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import count, pairwise
from typing import Any

from assets.common.quantities import quantity_for
from assets.common.series_summary import SeriesSummary
from schemas.forecast import Proposition, Scenario
from schemas.intake import Question
from schemas.quantities import Quantity, as_number, spelt, unit_of_low_end
from schemas.stops import BadInput

MAX_EDGES = 5
MIN_STEPS = 4.9  # of a series, in its range: then no round band is narrower than a step
MAX_TAIL = 0.2  # of the distance from P10 to P90
DATE_BANDS = 4
WIDE_RATIO = 100  # of a range's ends, beyond which its bands grow by a factor
DAY = timedelta(days=1)
_COUNTS = re.compile(r"\b(how many|number of) (?!thousand|\w+illion|percent|basis)", re.I)


def is_a_count(question: Question, series: SeriesSummary | None = None) -> bool:
    """Whether the answer is a whole number of things, as in "How many seats…?"."""
    if series and not (series.step == 1 and series.is_non_negative):
        return False
    given = [*(question.span or ()), *question.thresholds]
    is_whole = all(isinstance(n, float | int) and n >= 0 and n == int(n) for n in given)
    return is_whole and bool(_COUNTS.search(question.text)) and unit_scale(question) == 1


def unit_scale(question: Question, unit: str | None = None) -> float:
    """The size of the answer's unit: a million if the answer is in millions, and usually one."""
    try:
        return denoised(1e9 / as_number(quantity_for("1 billion", question, unit)))
    except BadInput:  # a date, or a unit that takes no scale
        return 1


def spans_powers_of_ten(low: float, high: float) -> bool:
    return low > 0 and high > WIDE_RATIO * low


def denoised(number: float) -> float:
    """Rounds to 15 significant digits, which removes floating-point noise."""
    return float(f"{number:.15g}")


def band_edges(
    span: tuple[Quantity, Quantity], question: Question, series: SeriesSummary | None = None
) -> list[Quantity]:
    """Where the bands meet: at the user's thresholds, or else evenly, at round values.

    A count's edges lie halfway between whole numbers.
    """
    (low, high), thresholds = span, question.thresholds
    if isinstance(low, date) and isinstance(high, date):
        cuts = [low + (high - low) * part // DATE_BANDS for part in range(1, DATE_BANDS + 1)]
        return [*sorted({day + DAY for day in thresholds or cuts if isinstance(day, date)})]
    low, high = as_number(low), as_number(high)
    if spans_powers_of_ten(low, high):
        round_edges = _round_powers(low, high)
    else:
        round_edges = _round_numbers(low, high, series.step if series else None)
    usual = [edge for edge in round_edges if not edge == low == 0]
    edges = [as_number(edge) for edge in thresholds] or usual
    if is_a_count(question, series):
        return [*sorted({max(math.ceil(edge), 1) - 0.5 for edge in edges})]
    return [*edges]


def span_of(series: SeriesSummary) -> tuple[float, float]:
    """The baseline's middle 90%, widened if need be so that each band holds a possible value."""
    low, p10, p50, p90, high = map(series.projection.percentile, (5, 10, 50, 90, 95))
    if p10 < p50 < p90:  # a long tail would leave most of the odds in one band
        reach = MAX_TAIL * (p90 - p10)
        low, high = max(low, p10 - reach), min(high, p90 + reach)
    least = MIN_STEPS * (series.step or max(abs(low), abs(high)) / 1e4 or 1)
    if (lacking := least - (high - low)) > 0:
        low = max(low - lacking / 2, 0 if series.is_non_negative else -math.inf)
        high = low + least
    return float(f"{low:.8g}"), float(f"{high:.8g}")


def band_scenarios(
    edges: Sequence[Quantity],
    are_counts: bool,
    unit: str | None,
    suffix: str,
    repeats_unit: bool = True,
) -> tuple[list[Scenario], list[Proposition]]:
    """A scenario for each band, and for each edge the yes/no question whether it is reached."""
    ends: list[Any] = [None, *edges, None]
    low_unit = unit if repeats_unit else unit_of_low_end(unit)
    names = [
        _count_name(low, high, unit) if are_counts else _band_name(low, high, unit, low_unit)
        for low, high in pairwise(ends)
    ]
    propositions = []
    for first_above, edge in enumerate(edges, start=1):
        if isinstance(edge, date):
            predicate, bands = f"happen by {spelt(edge - DAY)}", names[:first_above]
        else:
            threshold = edge + (0.5 if are_counts else 0.0)
            predicate, bands = f"be {spelt(threshold, unit)} or more", names[first_above:]
        text = f"Will it {predicate}?"
        rule = f"Yes if the answer lies in “{'” or “'.join(bands)}”{suffix}"
        propositions.append(Proposition(statement=text, scenarios=bands, resolution_criteria=rule))
    scenarios = [Scenario(name=n, resolution_criteria=f"The answer is: {n}{suffix}") for n in names]
    return scenarios, propositions


def _round_numbers(low: float, high: float, series_step: float | None) -> list[float]:
    """Bands of 0.25 would hold unequal shares of a series in tenths, so it gets none."""
    magnitudes = count(math.floor(math.log10(high - low)) - 1)
    steps = (
        factor * 10.0**magnitude
        for magnitude in magnitudes
        for factor in (1, 2, 2.5, 5)
        if not (factor == 2.5 and math.isclose(series_step or 0, 10.0**magnitude))
    )
    while True:
        step = next(steps)
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if len(multiples) <= MAX_EDGES:
            return [*dict.fromkeys(denoised(n * step) for n in multiples)]


def _round_powers(low: float, high: float) -> list[float]:
    """Round edges on a log scale: 3, 10, 30 and 100, or in a wider range 10, 1,000 and 100,000."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))

    def inside(*digits: int) -> list[float]:
        numbers = (float(f"{digit}e{power}") for power in powers for digit in digits)
        return [number for number in numbers if low < number < high]

    if len(inside(1, 3)) <= MAX_EDGES:
        return inside(1, 3)
    stride = math.ceil(len(inside(1)) / MAX_EDGES)
    return inside(1)[(len(inside(1)) - 1) % stride // 2 :: stride]


def _band_name(
    low: Quantity | None, high: Quantity | None, unit: str | None, low_unit: str | None
) -> str:
    if isinstance(high, date):
        return f"{spelt(low)} to {spelt(high - DAY)}" if low else f"By {spelt(high - DAY)}"
    if isinstance(low, date):
        return f"After {spelt(low - DAY)}, or never"
    if low is not None and high is not None:
        return f"{spelt(low, low_unit)} to under {spelt(high, unit)}"
    return f"Under {spelt(high or 0, unit)}" if low is None else f"{spelt(low, unit)} or more"


def _count_name(low: float | None, high: float | None, unit: str | None) -> str:
    first = low + 0.5 if low else 0
    if high is None:
        return f"{spelt(first, unit)} or more"
    last = spelt(high - 0.5, unit)
    return f"{spelt(first)} to {last}" if high - first > 1 else last
