"""Chooses how a model forecasts: a capable one states probabilities, the small one cannot."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from assets.forecast import frame, likely_calls, market_match
from assets.forecast.local.estimator import LocalEstimator
from assets.forecast.series_view import BaselineEstimator
from assets.forecast.stated_odds import StatedOdds
from assets.forecast.task import Estimator, Task
from resources.llm.chat import Chat
from resources.llm.names import is_small
from schemas.builds import Calls
from schemas.intake import Question, Registration
from schemas.research import Passage


@dataclass(frozen=True)
class Methods:
    """The steps that depend on the model. In an ensemble, each model has its own."""

    frame: Callable[[Question, Sequence[Passage], Chat], frame.Frame]
    pair_markets: market_match.Pairer
    estimator: Callable[[Task, int, Chat], Estimator]
    can_draw_again: bool  # whether a second estimate could differ from the first
    market_weight: float
    likely_calls: Callable[[Registration], dict[str, Calls]]


CAPABLE = Methods(
    frame=frame.ask_for_frame,
    pair_markets=market_match.pair_by_model,
    estimator=StatedOdds,
    can_draw_again=True,
    market_weight=2 / 3,  # what published comparisons give a liquid market
    likely_calls=likely_calls.with_capable_model,
)
SMALL = Methods(
    frame=lambda question, passages, chat: frame.Frame(),
    pair_markets=market_match.pair_by_wording,
    estimator=LocalEstimator,
    can_draw_again=False,
    market_weight=0.9,  # the small model has shown less skill
    likely_calls=likely_calls.with_small_model,
)
BASELINE = replace(SMALL, estimator=BaselineEstimator, likely_calls=lambda registration: {})


def methods_for(model: str, has_series: bool = False) -> Methods:
    """With a series, its baseline takes the small model's place."""
    return (BASELINE if has_series else SMALL) if is_small(model) else CAPABLE


def calls_of(asset: str, registration: Registration) -> Calls:
    settings = registration.settings
    methods = methods_for(settings.model_for("forecast"), settings.has_series)
    return methods.likely_calls(registration).get(asset, Calls(0, 0, 0))
