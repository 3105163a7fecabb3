"""A series' figures as English sentences, for a model to read and cite, and for `why`."""

from collections.abc import Iterable, Iterator
from datetime import date

from assets.common.series_summary import Observation, SeriesSummary
from schemas.forecast import percent
from schemas.quantities import Distribution, spelt
from schemas.series import Frequency, Statistic
from schemas.wording import long_date

FACT_PREFIX = "series:"
VALUE_PREFIX = f"{FACT_PREFIX}value:"
STATISTICS: dict[Statistic, str] = {
    "last": "value",
    "highest": "highest value",
    "lowest": "lowest value",
    "mean": "average",
    "sum": "total",
}


def series_facts(
    summary: SeriesSummary, baseline: Distribution, unit: str | None
) -> dict[str, str]:
    """Each fact by its id. A sealed sentence cites these ids, so an id keeps its figures."""
    facts = dict(_history_facts(summary, unit)) | dict(_baseline_facts(summary, baseline, unit))
    for seen in summary.recent[:-1]:
        facts[f"value:{seen.day}"] = f"The value was {dated(seen, summary, unit)}."
    return {FACT_PREFIX + name: text for name, text in facts.items()}


def main_facts(ids: Iterable[str]) -> list[str]:
    """The facts' ids, without the run of single values."""
    return [name for name in ids if not name.startswith(VALUE_PREFIX)]


def period_name(day: date, frequency: Frequency) -> str:
    """Names the period that ends on a day."""
    names = {
        "monthly": f"{day:%B} {day.year}",
        "quarterly": f"Q{(day.month + 2) // 3} {day.year}",
        "yearly": str(day.year),
    }
    return names.get(frequency, long_date(day))


def two_figures(number: float) -> float:
    return float(f"{number:.2g}")


def _history_facts(summary: SeriesSummary, unit: str | None) -> Iterator[tuple[str, str]]:
    latest, target = summary.latest, summary.target
    yield "latest", f"The latest value is {dated(latest, summary, unit)}."
    if earlier := summary.year_earlier:
        yield "year_earlier", f"A year earlier the value was {dated(earlier, summary, unit)}."
    if ends := summary.year_range:
        low, high = (dated(end, summary, unit) for end in ends)
        yield "year_range", f"The last 12 months' low was {low}, and their high was {high}."
    if summary.so_far is not None:
        name, since = STATISTICS[target.statistic], long_date(target.first)
        yield "so_far", f"Since {since}, the {name} so far is {spelt(summary.so_far, unit)}."


def _baseline_facts(
    summary: SeriesSummary, baseline: Distribution, unit: str | None
) -> Iterator[tuple[str, str]]:
    target, record = summary.target, summary.projection.record
    low, middle, high = (spelt(value, unit) for _, value in baseline)
    window = "on" if target.statistic == "last" else f"from {long_date(target.first)} to"
    subject = f"the {STATISTICS[target.statistic]} {window} {long_date(target.last)}"
    spread = f"at {middle}, with an 80% chance of {low} to {high}"
    yield "baseline", f"The statistical forecast puts {subject} {spread}."
    if record:
        yield (
            "record",
            f"In {record.forecasts:,} tests on the series' past, the statistical forecast's 80% "
            f"range held the outcome {percent(round(record.coverage, 2))} of the time, and its "
            f"central estimate was typically off by {spelt(two_figures(record.typical_error))}.",
        )
    else:
        yield "record", "The series is too short for the statistical forecast to be tested on it."


def dated(seen: Observation, summary: SeriesSummary, unit: str | None) -> str:
    return f"{spelt(seen.value, unit)} for {period_name(seen.day, summary.history.frequency)}"
