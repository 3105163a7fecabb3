"""Turns a series' baseline into the outside view, and with no key into the forecast itself."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from assets.common.probabilities import publishable
from assets.common.series_facts import series_facts
from assets.common.series_summary import SeriesSummary
from assets.forecast.distribution_fit import from_projection
from assets.forecast.task import Task
from resources.llm.chat import Chat
from schemas.base import Disclosure
from schemas.forecast import BASELINE_MODEL, Draw, Lean
from schemas.forks import BASELINE_CANNOT_SUPPOSE
from schemas.stops import BadInput


def with_series(task: Task, summary: SeriesSummary) -> Task:
    """The task with the baseline as its outside view, and with the series' figures to read."""
    task = replace(task, series=summary)
    baseline = from_projection(summary, task)
    if (yes := summary.projection.yes) is None:
        odds = baseline.bands(task.framed.edges)
    else:
        odds = [yes if name.casefold() == "yes" else 1 - yes for name in task.framed.names]
    facts = series_facts(summary, baseline, summary.unit_for(task.question))
    return replace(task, baseline=baseline, outside_view=publishable(odds), series_facts=facts)


@dataclass(frozen=True)
class BaselineEstimator:
    """Gives the baseline as it is. The small model has shown no skill at moving one."""

    task: Task
    draws: int  # always one
    chat: Chat  # never called
    disclosures: tuple[Disclosure, ...] = ()

    def estimates(self) -> list[Draw]:
        task = self.task
        if task.conditions:
            raise BadInput(*BASELINE_CANNOT_SUPPOSE)
        draw = Draw(
            model=BASELINE_MODEL,
            probabilities=task.outside_view,
            distribution=task.baseline if task.framed.edges else None,
            claim_ids=(),
            decisive=(),
        )
        return [draw]

    def reviews(self, pooled: str, premortem: bool) -> list[Callable[[], Draw | None]]:
        return []

    def leans(self) -> list[Lean]:
        return []
