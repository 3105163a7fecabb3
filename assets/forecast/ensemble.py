"""Draws independent estimates from each model, pools them, and has the pool criticised."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from assets.common.probabilities import pool, publishable
from assets.forecast.distribution_fit import from_percentiles
from assets.forecast.estimators import estimator_for
from assets.forecast.methods import methods_for
from assets.forecast.scale_checks import range_in_words, without_outliers
from assets.forecast.task import Task
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.forecast import Draw, Lean, percent
from schemas.quantities import Distribution, as_number


@dataclass(frozen=True)
class Ensemble:
    draws: list[Draw]
    leans: list[Lean]
    disclosures: tuple[Disclosure, ...]


def draw_estimates(task: Task, chats: Sequence[Chat], draws: int, premortem: bool) -> Ensemble:
    """Shares the draws among the models. The first one's reviews each count as one more draw."""
    quotas = [_quota(place, draws, chats) for place in range(len(chats))]
    estimators = [estimator_for(task, n, chat) for n, chat in zip(quotas, chats, strict=True)]
    drawn = without_outliers([draw for estimator in estimators for draw in estimator.estimates()])
    if 2 * len(drawn) <= sum(quotas):
        raise _out_of_scale(task)
    lead = estimators[0]
    jobs: list[Any] = [lead.leans, *lead.reviews(_in_words(drawn, task), premortem)]
    leans, *reviews = chats[0].each("Weighing the estimate", lambda job: job(), jobs)
    kept = drawn + [r for r in reviews if r and r in without_outliers([*drawn, r])]
    notes = [*dict.fromkeys(note for estimator in estimators for note in estimator.disclosures)]
    asked = sum(quotas) + len(reviews)
    if len(kept) < asked:
        notes.append(disclosure("draws_left_out", draws=asked, left_out=asked - len(kept)))
    return Ensemble(kept, leans, tuple(notes))


def _quota(place: int, draws: int, chats: Sequence[Chat]) -> int:
    share = len(range(place, draws, len(chats)))
    return max(1, share) if methods_for(chats[place].route.model).can_draw_again else 1


def pooled(draws: Sequence[Draw], task: Task) -> tuple[list[float], Distribution | None]:
    """Pools the draws. A quantity gets the median of each percentile, which resists outliers."""
    if not task.framed.edges:
        return pool([draw.probabilities for draw in draws]), None
    stated = [draw.distribution.percentiles.values() for draw in draws if draw.distribution]
    if not stated:
        raise _out_of_scale(task)
    medians = [median(map(as_number, column)) for column in zip(*stated, strict=True)]
    distribution = from_percentiles(medians, task)
    return distribution.bands(task.framed.edges), distribution


def _out_of_scale(task: Task) -> Unusable:
    return Unusable(
        f"Too many of the draws were out of scale with the range, {range_in_words(task)}, "
        "even when the model was asked again.",
        "Check that `range` and `unit` suit the question and each other, "
        "or name a stronger model with `model`.",
    )


def _in_words(draws: Sequence[Draw], task: Task) -> str:
    odds, distribution = pooled(draws, task)
    if distribution:
        return ", ".join(f"{name} {value}" for name, value in distribution.percentiles.items())
    shown = zip(task.framed.names, publishable(odds), strict=True)
    return ", ".join(f"“{name}” {percent(probability)}" for name, probability in shown)
