"""The table that sets the analyst's own number beside the model's."""

from typing import NamedTuple

from assets.publication.layout.wording import Wording
from schemas.analyst import AnalystView
from schemas.forecast import Forecast, percent
from schemas.quantities import Distribution, spelt

NO_FIGURE = "–"
PERCENTILES = {
    "p10": "Low (10th percentile)",
    "p50": "Central estimate",
    "p90": "High (90th percentile)",
}


class ComparedRow(NamedTuple):
    name: str
    analyst: str
    model: str


def compared_rows(view: AnalystView, forecast: Forecast, w: Wording) -> list[ComparedRow]:
    """A row for each percentile or outcome. Another revision's outcomes have no model's figure."""
    if view.distribution:
        return [
            ComparedRow(
                w.label(label),
                _percentile(view.distribution, point, view.unit, w),
                _percentile(forecast.distribution, point, forecast.unit, w),
            )
            for point, label in PERCENTILES.items()
        ]
    shown = w.outcomes(forecast)
    odds = {scenario.name: percent(scenario.probability) for scenario in forecast.scenarios}
    return [
        ComparedRow(shown.get(name, name), percent(own), odds.get(name, NO_FIGURE))
        for name, own in view.probabilities.items()
    ]


def _percentile(spread: Distribution | None, point: str, unit: str | None, w: Wording) -> str:
    return w.translate(spelt(getattr(spread, point), unit)) if spread else NO_FIGURE
