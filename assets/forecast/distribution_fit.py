"""Fits a distribution to three percentiles, or to the probabilities of a question's bands."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from datetime import date
from itertools import accumulate

from assets.common.series_summary import SeriesSummary
from assets.forecast.bands import denoised, is_a_count, spans_powers_of_ten
from assets.forecast.task import Task
from schemas.quantities import Distribution, Quantity, as_number, edge_at

LOG_SCALE_RATIO = 10  # of P90 to P10
NEGLIGIBLE = 0.001
OPEN_BAND_LOG_ODDS = math.log(99)  # at most 1% lies beyond an open band's assumed end
SMALLEST = 1e-18


def from_percentiles(percentiles: Sequence[float], task: Task) -> Distribution:
    """The distribution with this P10, P50 and P90, sorted. Days and counts are made whole."""
    ordered = sorted(percentiles)
    if task.question.kind == "date":
        first, last = task.question.as_of.toordinal(), date.max.toordinal()
        p10, p50, p90 = (date.fromordinal(round(min(max(p, first), last))) for p in ordered)
        return Distribution(p10=p10, p50=p50, p90=p90)
    is_count = is_a_count(task.question, task.series)
    if task.series:
        ordered = [_possible(p, task.series) for p in ordered]
    if is_count:
        ordered = [round(max(p, 0)) for p in ordered]
    low, middle, high = (denoised(p) if abs(p) >= SMALLEST else 0 for p in ordered)
    fitted = Distribution(p10=low, p50=middle, p90=high, is_count=is_count)
    if task.series:
        if task.baseline and task.baseline.percentiles == fitted.percentiles:
            return task.baseline
        decided = _decided_edges(task.series, task.framed.edges)
        fitted = fitted.model_copy(update={"step": task.series.step, "known_odds": decided})
    if low < 0 or not _is_non_negative(task):
        return fitted
    if low > 0 and high >= LOG_SCALE_RATIO * low and high - middle > middle - low:
        return fitted.model_copy(update={"log_scale": True})
    return fitted.model_copy(update={"cut_at_zero": fitted.below(fitted.zero) > NEGLIGIBLE})


def from_projection(series: SeriesSummary, task: Task) -> Distribution:
    """The baseline, rounded. The odds at the edges come from all its percentiles, since no curve
    through three of them has its ties and its tails.
    """
    every = series.projection.percentiles
    low, middle, high = map(series.projection.percentile, (10, 50, 90))
    fitted = from_percentiles([_rounded(p, high - low) for p in (low, middle, high)], task)

    def odds_under(edge: float) -> float:
        share, on_curve = bisect_left(every, edge) / 100, fitted.below_edge(edge)
        if edge <= every[0]:
            return round(min(on_curve, 0.01), 6)
        return round(max(on_curve, share), 6) if edge > every[-1] else share

    known = tuple((edge, odds_under(edge)) for edge in map(as_number, task.framed.edges))
    return fitted.model_copy(update={"known_odds": known})


def from_band_odds(odds: Sequence[float], task: Task) -> Distribution:
    """The distribution that fits the bands' probabilities, rounded to avoid false precision."""
    percentiles = quantiles_of(odds, task)
    if task.question.kind == "number":
        width = percentiles[2] - percentiles[0]
        percentiles = [_rounded(p, width) for p in percentiles]
    return from_percentiles(percentiles, task)


def quantiles_of(odds: Sequence[float], task: Task) -> list[float]:
    """P10, P50 and P90, interpolated in log odds so that the fitted curve gives the odds back."""
    import numpy as np

    assert task.framed.span
    edges = [edge_at(edge) for edge in task.framed.edges]
    low, high = map(as_number, task.framed.span)
    lowest, highest = min(low if low > 0 else edges[0], edges[0]), max(high, edges[-1])
    in_logs = _is_non_negative(task) and spans_powers_of_ten(lowest, highest)
    if in_logs:
        edges, low, high = [math.log(edge) for edge in edges], math.log(lowest), math.log(highest)
    width = (high - low) / max(len(edges) - 1, 1)  # that of an open band
    start = edges[0] - width
    if task.question.kind == "date":
        start = max(start, edge_at(task.question.as_of))
    elif _is_non_negative(task) and not in_logs:
        start = max(start, -0.5 if is_a_count(task.question) else 0)
    cumulative = [_log_odds(share) for share in accumulate(odds[:-1])]
    first = cumulative[0] - abs(cumulative[0]) - OPEN_BAND_LOG_ODDS
    last = cumulative[-1] + abs(cumulative[-1]) + OPEN_BAND_LOG_ODDS
    found = np.interp(
        [_log_odds(share) for share in (0.1, 0.5, 0.9)],
        [first, *cumulative, last],
        [start, *edges, edges[-1] + width],
    )
    return [math.exp(point) if in_logs else float(point) for point in found]


def _possible(value: float, series: SeriesSummary) -> float:
    """The nearest value that the target can take: a high that was reached cannot be undone."""
    if series.so_far is not None and series.target.statistic in ("highest", "lowest"):
        value = (max if series.target.statistic == "highest" else min)(value, series.so_far)
    return series.rounded(value)


def _decided_edges(
    series: SeriesSummary, edges: Sequence[Quantity]
) -> tuple[tuple[float, float], ...]:
    """The edges that the high or low so far has already passed, each with the odds under it."""
    numbers, so_far = map(as_number, edges), series.so_far
    if so_far is not None and series.target.statistic == "highest":
        return tuple((edge, 0.0) for edge in numbers if edge <= so_far)
    if so_far is not None and series.target.statistic == "lowest":
        return tuple((edge, 1.0) for edge in numbers if edge > so_far)
    return ()


def _is_non_negative(task: Task) -> bool:
    """Whether the answer is a count, or neither its series nor its range goes below zero."""
    if task.series:
        return task.series.is_non_negative
    assert task.framed.span
    low, first_edge = as_number(task.framed.span[0]), as_number(task.framed.edges[0])
    return is_a_count(task.question) or (low >= 0 and first_edge > 0)


def _log_odds(share: float) -> float:
    share = min(max(share, 1e-12), 1 - 1e-12)
    return math.log(share / (1 - share))


def _rounded(number: float, width: float) -> float:
    """Rounds to three significant digits of the number or of the width, whichever is smaller."""
    size = min(abs(number), width)
    return round(number, 2 - math.floor(math.log10(size))) if size else number
