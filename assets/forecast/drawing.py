"""Draws independent estimates from each model, pools them, and has the pool criticised."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from assets.forecast.bands import tidy
from assets.forecast.estimators import estimator_for
from assets.forecast.stated_odds import StatedOdds
from assets.forecast.task import Task
from resources.models.chat import Chat
from resources.probabilities import pool, publishable
from schemas.base import Disclosure
from schemas.forecast import Draw, DrawRole, Lean, percent
from schemas.quantities import Distribution


@dataclass(frozen=True)
class Drawn:
    draws: list[Draw]
    leans: list[Lean]
    disclosures: tuple[Disclosure, ...]


def draw_estimates(task: Task, chats: Sequence[Chat], draws: int, premortem: bool) -> Drawn:
    """The models take turns. A critique or a premortem counts as one more draw, and no more."""
    estimators = [
        estimator_for(task, max(1, len(range(place, draws, len(chats)))), chat)
        for place, chat in enumerate(chats)
    ]
    drawn = [draw for estimator in estimators for draw in estimator.estimates()]
    lead = estimators[0]
    jobs: list[Any] = [lead.leans]
    if isinstance(lead, StatedOdds):
        roles: list[DrawRole] = ["critique", "premortem"] if premortem else ["critique"]
        jobs += [partial(lead.estimate, 0, role, _in_words(drawn, task)) for role in roles]
    leans, *reviews = chats[0].each("Weighing the estimate", lambda job: job(), jobs)
    notes = dict.fromkeys(note for estimator in estimators for note in estimator.disclosures)
    return Drawn([*drawn, *reviews], leans, tuple(notes))


def pooled(draws: Sequence[Draw], task: Task) -> tuple[list[float], Distribution | None]:
    """A quantity's draws are pooled by their quantiles, so that it keeps one distribution."""
    if not task.framed.edges:
        return pool([draw.probabilities for draw in draws]), None
    points = pool([draw.distribution.points for draw in draws if draw.distribution])
    spread = tidy(points, task.framed, task.question.as_of)
    return spread.bands(task.framed.edges), spread


def _in_words(draws: Sequence[Draw], task: Task) -> str:
    odds, spread = pooled(draws, task)
    if spread:
        return ", ".join(f"{name} {value}" for name, value in spread)
    shown = zip(task.framed.names, publishable(odds), strict=True)
    return ", ".join(f"“{name}” {percent(probability)}" for name, probability in shown)
