"""Makes the forecast: pools the draws, recalibrates them, and blends in any market's price."""

from collections import Counter
from collections.abc import Sequence

from assets.common.probabilities import blended, publishable, tempered
from assets.forecast.ensemble import Ensemble, draw_estimates, pooled
from assets.forecast.methods import BASELINE, SMALL, Methods, methods_for
from assets.forecast.task import Task
from resources.llm.chat_models import ChatModels
from schemas.forecast import (
    BASELINE_MODEL,
    BinaryForecast,
    Draw,
    Forecast,
    ScenarioForecast,
    Settled,
    odds_of,
)
from schemas.intake import ForecastSettings
from schemas.markets import MarketSnapshot
from schemas.priors import Recalibration

THIN_MARKET_SHARE = 0.5
SETTLED_ODDS = 0.98
MAX_DRIVERS = 5
DRAW_PLACES = 12  # removes only floating-point noise


def make_forecast(
    task: Task,
    snapshot: MarketSnapshot,
    recalibrations: Sequence[Recalibration],
    settings: ForecastSettings,
    models: ChatModels,
) -> Forecast:
    if task.conditions:  # neither prices nor past outcomes reflect what a fork supposes
        snapshot, recalibrations = MarketSnapshot(), ()
    chats = [models[name] for name in settings.models]
    ensemble = draw_estimates(task, chats, settings.draws, settings.premortem)
    methods = [methods_for(name, bool(task.series)) for name in settings.models]
    names = (
        BASELINE_MODEL if m is BASELINE else c.name for m, c in zip(methods, chats, strict=True)
    )
    model = " + ".join(names)
    odds, distribution = pooled(ensemble.draws, task)
    if settled := _settled(ensemble.draws):  # a known outcome needs no market and no calibration
        snapshot, recalibrations = MarketSnapshot(), ()
        odds = _following(settled, odds, task.framed.names)
    if task.series and task.series.is_decided and task.outside_view:  # likewise, by the series
        snapshot, recalibrations, odds = MarketSnapshot(), (), list(task.outside_view)
    calibration = next((r for r in recalibrations if r.model == model and not distribution), None)
    own = publishable(tempered(publishable(odds), calibration.exponent) if calibration else odds)
    prices, weight = snapshot.prices(task.framed.names), _market_weight(snapshot, methods)
    draws = list(map(_rounded, ensemble.draws))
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
        small_model=all(chosen is SMALL for chosen in methods),
        scenarios=scenarios,
        binary_forecasts=tuple(
            BinaryForecast(**dict(proposition), probability=odds_of(proposition, scenarios))
            for proposition in task.framed.propositions
        ),
        distribution=distribution,
        calibration=calibration,
        market_weight=weight,
        draws=tuple(draws),
        leans=tuple(ensemble.leans),
        drivers=_drivers(ensemble),
        settled=settled,
        baseline=task.baseline,
        is_prior=all(draw.is_prior for draw in draws),
        framed_from=task.framed.framed_from,
        disclosures=ensemble.disclosures,
        **task.framed.model_dump(include={"resolves", "resolution_source", "edges", "unit"}),
    )


def _settled(draws: Sequence[Draw]) -> Settled | None:
    """The passage that most draws say has settled it, if most agree on the outcome."""
    stated = [draw.settled for draw in draws if draw.settled]
    for scenario, votes in Counter(one.scenario for one in stated).most_common(1):
        if 2 * votes > len(draws):
            return Counter(one for one in stated if one.scenario == scenario).most_common(1)[0][0]
    return None


def _following(settled: Settled, odds: list[float], names: Sequence[str]) -> list[float]:
    """Raises the settled outcome to near certainty. The rest allows for a wrong source."""
    prices = [SETTLED_ODDS if name == settled.scenario else None for name in names]
    is_lower = settled.scenario and odds[names.index(settled.scenario)] < SETTLED_ODDS
    return list(blended(odds, prices, 1)) if is_lower else odds


def _market_weight(snapshot: MarketSnapshot, methods: Sequence[Methods]) -> float:
    """The market's share of the forecast, as set by the ensemble's most capable model."""
    if not snapshot.matches:
        return 0
    weight = min(chosen.market_weight for chosen in methods)
    is_thin = all(match.is_thin for match in snapshot.matches)
    return round(weight * (THIN_MARKET_SHARE if is_thin else 1), 2)


def _rounded(draw: Draw) -> Draw:
    probabilities = tuple(round(p, DRAW_PLACES) for p in draw.probabilities)
    return draw.model_copy(update={"probabilities": probabilities})


def _scenario_forecasts(
    task: Task, stages: dict[str, Sequence[float | None]], draws: list[Draw]
) -> tuple[ScenarioForecast, ...]:
    found = []
    for place, scenario in enumerate(task.framed.scenarios):
        own = {stage: odds[place] for stage, odds in stages.items()}
        seen = [draw.probabilities[place] for draw in draws]
        extremes = {"lowest_draw": min(seen), "highest_draw": max(seen)}
        found.append(ScenarioForecast.model_validate(dict(scenario) | own | extremes))
    return tuple(found)


def _drivers(ensemble: Ensemble) -> tuple[str, ...]:
    """The claims that the draws most often named as decisive."""
    named = Counter(c for draw in ensemble.draws if draw.role == "draw" for c in draw.decisive)
    return tuple(claim_id for claim_id, _ in named.most_common(MAX_DRIVERS))
