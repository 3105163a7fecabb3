"""A series' figures as excerpts, so that a sentence can cite them and be checked against them."""

from assets.common.assertions import Excerpt
from assets.common.series_facts import series_facts
from assets.common.series_summary import SeriesSummary
from schemas.forecast import Forecast
from schemas.intake import Question

ORIGIN = "The series"


def series_excerpts(
    summary: SeriesSummary | None, forecast: Forecast, question: Question
) -> dict[str, Excerpt]:
    if not (summary and forecast.baseline):
        return {}
    history = summary.history
    facts = series_facts(summary, forecast.baseline, summary.unit_for(question))
    return {
        name: Excerpt(text, ORIGIN, title=history.name, is_private=history.is_private)
        for name, text in facts.items()
    }
