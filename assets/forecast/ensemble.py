"""Draws independent estimates from each model, pools them, and has the pool criticised."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any

from assets.common.probabilities import pool, publishable
from assets.forecast.distribution_fit import from_percentiles
from assets.forecast.estimators import estimator_for
from assets.forecast.scale_checks import range_in_words, without_strays
from assets.forecast.stated_odds import StatedOdds
from assets.forecast.task import Task
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.forecast import Draw, DrawRole, Lean, percent
from schemas.quantities import Distribution, as_number


@dataclass(frozen=True)
class Drawn:
    draws: list[Draw]
    leans: list[Lean]
    disclosures: tuple[Disclosure, ...]


def draw_estimates(task: Task, chats: Sequence[Chat], draws: int, premortem: bool) -> Drawn:
    """The models take turns. A critique or a premortem counts as one more draw, and no more."""
    turns = [max(1, len(range(place, draws, len(chats)))) for place in range(len(chats))]
    estimators = [estimator_for(task, own, chat) for own, chat in zip(turns, chats, strict=True)]
    drawn = without_strays([draw for estimator in estimators for draw in estimator.estimates()])
    if 2 * len(drawn) <= sum(turns):
        raise _out_of_scale(task)
    lead = estimators[0]
    jobs: list[Any] = [lead.leans]
    if isinstance(lead, StatedOdds):
        roles: list[DrawRole] = ["critique", "premortem"] if premortem else ["critique"]
        jobs += [partial(lead.estimate, 0, role, _in_words(drawn, task)) for role in roles]
    leans, *reviews = chats[0].each("Weighing the estimate", lambda job: job(), jobs)
    kept = drawn + [r for r in reviews if r and r in without_strays([*drawn, r])]
    notes = [*dict.fromkeys(note for estimator in estimators for note in estimator.disclosures)]
    asked = sum(turns) + len(reviews)
    if len(kept) < asked:
        notes.append(disclosure("draws_left_out", draws=asked, left_out=asked - len(kept)))
    return Drawn(kept, leans, tuple(notes))


def pooled(draws: Sequence[Draw], task: Task) -> tuple[list[float], Distribution | None]:
    """A quantity gets the median of each percentile, which no one draw can carry."""
    if not task.framed.edges:
        return pool([draw.probabilities for draw in draws]), None
    stated = [draw.distribution.percentiles.values() for draw in draws if draw.distribution]
    if not stated:
        raise _out_of_scale(task)
    medians = [median(map(as_number, column)) for column in zip(*stated, strict=True)]
    spread = from_percentiles(medians, task)
    return spread.bands(task.framed.edges), spread


def _out_of_scale(task: Task) -> Unusable:
    return Unusable(
        f"Too many of the draws were out of scale with the range, {range_in_words(task)}, "
        "even when the model was asked again.",
        "Check that `range` and `unit` suit the question and each other, "
        "or name a stronger model with `model`.",
    )


def _in_words(draws: Sequence[Draw], task: Task) -> str:
    odds, spread = pooled(draws, task)
    if spread:
        return ", ".join(f"{name} {value}" for name, value in spread.percentiles.items())
    shown = zip(task.framed.names, publishable(odds), strict=True)
    return ", ".join(f"“{name}” {percent(probability)}" for name, probability in shown)
