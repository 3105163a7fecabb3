"""A series' figures as the report words them. The audit holds the report's lines to the same."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from assets.common.series_facts import period_name, two_figures
from assets.common.series_summary import Observation, SeriesSummary, threshold_sign
from assets.publication.layout.analyst import PERCENTILES
from assets.publication.layout.wording import Wording
from schemas.forecast import Forecast, percent
from schemas.intake import Question
from schemas.quantities import Distribution, as_number, spelt, unit_of_low_end
from schemas.series import Comparison, Frequency, Statistic, Target

# The slots of our phrases that hold something from the series or its baseline.
SLOTS = frozenset(
    {"target", "condition_met", "latest", "latest_period", "so_far", "series_name"}
    | {"series_source", "series_start", "frequency", "low_end", "middle", "high_end"}
    | {"tests", "tests_since", "coverage", "typical_error", "loss_change", "methods"}
)
STATISTICS: dict[Statistic, str] = {
    "highest": "the highest value from {first} to {last}",
    "lowest": "the lowest value from {first} to {last}",
    "mean": "the average from {first} to {last}",
    "sum": "the total from {first} to {last}",
}
COMPARISONS: dict[Comparison, str] = {
    ">": "above {value}",
    ">=": "at or above {value}",
    "<": "below {value}",
    "<=": "at or below {value}",
}
PERIOD_MONTHS: dict[Frequency | None, int] = {"monthly": 1, "quarterly": 3, "yearly": 12}


class Row(NamedTuple):
    name: str
    first: str
    second: str


@dataclass(frozen=True)
class SeriesFigures:
    """`summary` is None in a client's copy that may not show the series."""

    question: Question
    forecast: Forecast
    target: Target
    summary: SeriesSummary | None
    w: Wording

    @property
    def unit(self) -> str | None:
        own = self.summary.unit_for(self.question) if self.summary else None
        return self.forecast.unit or own or threshold_sign(self.question, self.target)

    @property
    def spread(self) -> Distribution:
        """The published percentiles of the target, or for a yes/no question the baseline's."""
        spread = self.forecast.distribution or self.forecast.baseline
        assert spread
        return spread

    @property
    def is_for_a_period(self) -> bool:
        """Whether the target is the value of one whole month, quarter or year."""
        months = PERIOD_MONTHS.get(self.summary.history.frequency if self.summary else None)
        last = self.target.last
        ends_one = months and last.month % months == 0 and (last + timedelta(days=1)).day == 1
        return bool(ends_one) and self.target.statistic == "last"

    @property
    def was_moved(self) -> bool:
        """Whether a model's estimate differs from the baseline."""
        if self.forecast.distribution:
            return self.forecast.distribution != self.forecast.baseline
        return any(s.from_evidence != s.outside_view for s in self.forecast.scenarios)

    @cached_property
    def slots(self) -> dict[str, str]:
        slots = {"target": self._target_in_words()}
        if condition := self.target.condition:
            template = self.w.label(COMPARISONS[condition.comparison])
            slots["condition_met"] = template.format(value=spelt(condition.threshold, self.unit))
        if self.summary:
            slots |= self._history_slots(self.summary) | self._baseline_slots(self.summary)
        return slots

    @property
    def recent_rows(self) -> list[Row]:
        """The table of recent values: what each is, its value and its period."""
        if not (summary := self.summary):
            return []
        low, high = summary.year_range or (None, None)
        shown: dict[str, Observation | None] = {
            "Latest value": summary.latest,
            "The one before": summary.previous,
            "A year earlier": summary.year_earlier,
            "Low of the last 12 months": low,
            "High of the last 12 months": high,
        }
        return [
            Row(self.w.label(name), spelt(seen.value, self.unit), self.period(seen.day))
            for name, seen in shown.items()
            if seen
        ]

    @property
    def compared_rows(self) -> list[Row]:
        """The table of the baseline beside the published forecast."""
        forecast, w = self.forecast, self.w
        if forecast.distribution and forecast.baseline:
            pairs = zip(forecast.baseline, forecast.distribution, strict=True)
            return [
                Row(w.label(PERCENTILES[name]), spelt(before, self.unit), spelt(now, self.unit))
                for (name, before), (_, now) in pairs
            ]
        names = w.outcomes(forecast)
        return [
            Row(names[s.name], percent(s.outside_view or 0), percent(s.probability))
            for s in forecast.scenarios
        ]

    @property
    def chart_labels(self) -> list[str]:
        """The figures on the fan chart: the latest value, and the target's P90, P50 and P10."""
        latest = [self.summary.latest.value] if self.summary else []
        ends = [as_number(value) for _, value in self.spread][::-1]
        return [spelt(v) for v in (*latest, *(() if self.target.statistic == "sum" else ends))]

    def period(self, day: date) -> str:
        assert self.summary
        frequency = self.summary.history.frequency
        if self.w.language == "en":
            return period_name(day, frequency)
        if frequency == "quarterly":
            return f"{day.year}年第{(day.month + 2) // 3}季度"
        length = {"monthly": len("YYYY-MM"), "yearly": len("YYYY")}.get(frequency)
        return self.w.period(day.isoformat()[:length])

    def _target_in_words(self) -> str:
        target, w = self.target, self.w
        if self.is_for_a_period:
            return w.label("the value for {period}").format(period=self.period(target.last))
        template = STATISTICS.get(target.statistic, "the value on {last}")
        return w.label(template).format(first=w.date(target.first), last=w.date(target.last))

    def _history_slots(self, summary: SeriesSummary) -> dict[str, str]:
        history = summary.history
        slots = {
            "latest": spelt(summary.latest.value, self.unit),
            "latest_period": self.period(summary.latest.day),
            "series_name": history.name,
            "series_source": history.credit or history.source,
            "series_start": self.period(history.days[0]),
            "frequency": self.w.label(history.frequency),
        }
        if summary.so_far is not None:
            slots["so_far"] = spelt(summary.so_far, self.unit)
        return slots

    def _baseline_slots(self, summary: SeriesSummary) -> dict[str, str]:
        w, baseline, projection = self.w, self.forecast.baseline, summary.projection
        assert baseline
        weights = {name: round(weight, 2) for name, weight in projection.weights.items()}
        heaviest = sorted(filter(weights.get, weights), key=lambda name: -weights[name])
        slots = {
            "low_end": spelt(baseline.p10, unit_of_low_end(self.unit)),
            "middle": spelt(baseline.p50, self.unit),
            "high_end": spelt(baseline.p90, self.unit),
            "methods": w.listed(f"{w.translate(n)} ({percent(weights[n])})" for n in heaviest),
        }
        if record := projection.record:
            error_unit = w.label("percentage points") if self.unit == "%" else self.unit
            slots |= {
                "tests": f"{record.forecasts:,}",
                "tests_since": self.period(record.since),
                "coverage": percent(round(record.coverage, 2)),
                "typical_error": spelt(two_figures(record.typical_error), error_unit),
            }
            if record.loss_ratio is not None:
                slots["loss_change"] = percent(round(abs(1 - record.loss_ratio), 2))
        return slots
