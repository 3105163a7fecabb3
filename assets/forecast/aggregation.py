"""Takes the pooled draws through the calibration and the market, to one coherent forecast."""

from collections import Counter
from collections.abc import Sequence

from assets.common.probabilities import blended, publishable, tempered
from assets.forecast.ensemble import Drawn, draw_estimates, pooled
from assets.forecast.task import Task
from resources.llm.chat_models import ChatModels
from schemas.forecast import BinaryForecast, Draw, Forecast, ScenarioForecast, odds_of
from schemas.intake import ForecastSettings
from schemas.markets import MarketSnapshot
from schemas.priors import Recalibration

# Published comparisons give a liquid market two thirds. The small model has earned less.
MARKET_WEIGHT = 2 / 3
MARKET_WEIGHT_OVER_SMALL_MODEL = 0.9
THIN_MARKET_SHARE = 0.5
MOST_DRIVERS = 5
DRAW_PLACES = 12  # a draw keeps its own value, less the noise of arithmetic


def make_forecast(
    task: Task,
    snapshot: MarketSnapshot,
    recalibrations: Sequence[Recalibration],
    settings: ForecastSettings,
    models: ChatModels,
) -> Forecast:
    if task.conditions:  # neither a price nor the record knows of what a fork supposes
        snapshot, recalibrations = MarketSnapshot(), ()
    chats = [models[name] for name in settings.models]
    drawn = draw_estimates(task, chats, settings.draws, settings.premortem)
    model, is_small = " + ".join(chat.name for chat in chats), all(c.is_small for c in chats)
    odds, spread = pooled(drawn.draws, task)
    calibration = next((r for r in recalibrations if r.model == model and not spread), None)
    own = publishable(tempered(publishable(odds), calibration.exponent) if calibration else odds)
    prices, weight = snapshot.prices(task.framed.names), _market_weight(snapshot, is_small)
    draws = [
        d.model_copy(
            update={"probabilities": tuple(round(p, DRAW_PLACES) for p in d.probabilities)}
        )
        for d in drawn.draws
    ]
    stages: dict[str, Sequence[float | None]] = {
        "outside_view": task.outside_view or [None] * len(own),
        "from_evidence": publishable(odds),
        "without_market": own,
        "market": prices,
        "probability": publishable(blended(own, prices, weight)) if weight else own,
    }
    scenarios = _scenario_forecasts(task, stages, draws)
    return Forecast(
        question=task.question.text,
        kind=task.question.kind,
        conditional_on=task.conditions,
        as_of=task.question.as_of,
        model=model,
        small_model=is_small,
        scenarios=scenarios,
        binary_forecasts=tuple(
            BinaryForecast(**dict(asked), probability=odds_of(asked, scenarios))
            for asked in task.framed.propositions
        ),
        distribution=spread,
        calibration=calibration,
        market_weight=weight,
        draws=tuple(draws),
        leans=tuple(drawn.leans),
        drivers=_drivers(drawn),
        framed_from=task.framed.framed_from,
        disclosures=drawn.disclosures,
        **task.framed.model_dump(include={"resolves", "resolution_source", "edges", "unit"}),
    )


def _market_weight(snapshot: MarketSnapshot, is_small: bool) -> float:
    if not snapshot.matches:
        return 0
    weight = MARKET_WEIGHT_OVER_SMALL_MODEL if is_small else MARKET_WEIGHT
    is_thin = all(match.is_thin for match in snapshot.matches)
    return round(weight * (THIN_MARKET_SHARE if is_thin else 1), 2)


def _scenario_forecasts(
    task: Task, stages: dict[str, Sequence[float | None]], draws: list[Draw]
) -> tuple[ScenarioForecast, ...]:
    found = []
    for place, scenario in enumerate(task.framed.scenarios):
        own = {stage: odds[place] for stage, odds in stages.items()}
        seen = [draw.probabilities[place] for draw in draws]
        spread = {"lowest_draw": min(seen), "highest_draw": max(seen)}
        found.append(ScenarioForecast.model_validate(dict(scenario) | own | spread))
    return tuple(found)


def _drivers(drawn: Drawn) -> tuple[str, ...]:
    named = Counter(c for draw in drawn.draws if draw.role == "draw" for c in draw.decisive)
    return tuple(claim_id for claim_id, _ in named.most_common(MOST_DRIVERS))
