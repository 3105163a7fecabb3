"""The forecast assets. They are fixed before any prose, and take nothing from the simulation."""

from dataclasses import replace
from functools import partial

from assets.common.rejections import rejection_of
from assets.common.series_summary import SeriesSummary
from assets.engine.decorators import artifact
from assets.forecast import estimators, frame, market_match, previews
from assets.forecast.aggregation import make_forecast
from assets.forecast.briefing import task_from
from assets.forecast.markets import snapshot_still_holds, take_snapshot
from assets.forecast.methods import calls_of
from assets.forecast.outside_view import find_reference_class
from assets.forecast.public_frame import frame_in_public, is_fit_for_clients
from assets.forecast.scenarios import frame_from_series
from assets.forecast.series_baseline import make_baseline
from assets.forecast.series_view import with_series
from resources.encoders import Encoders
from resources.llm.chat_models import ChatModels
from resources.markets.client import Markets
from resources.storage.store import Store
from resources.web.client import Web
from schemas.actors import ActorDossier
from schemas.forecast import Forecast, Scenarios
from schemas.forks import ForkOverlay
from schemas.gates import Handoff, Verdict
from schemas.intake import ForecastSettings, Question
from schemas.ledgers import Decisions, Research
from schemas.markets import MarketSnapshot
from schemas.priors import Priors, ReferenceClass
from schemas.research import Evidence, ResearchPlan, SourceLedger
from schemas.series import Baseline, Series


@artifact(previews.baseline)
def baseline(question: Question, series: Series, store: Store) -> Baseline:
    """The statistical forecast from the question's own series, with its record on that series."""
    return make_baseline(question, series.history, store) if series.history else Baseline()


@artifact(
    previews.scenarios,
    files=[frame.PROMPT.path],
    likely_calls=partial(calls_of, "scenarios"),
    after_gate="evidence",
)
def scenarios(
    question: Question,
    series: Series,
    baseline: Baseline,
    evidence: Evidence,
    source_ledger: SourceLedger,
    review_decisions: Decisions,
    research_gate: Handoff,
    priors: Priors,
    forecast_settings: ForecastSettings,
    store: Store,
    models: ChatModels,
) -> Scenarios:
    """The possible outcomes, each with the criteria, date and source that would settle it."""
    if inherited := priors.inherits("scenarios"):  # so that two dates can be compared
        earlier = store.load(inherited, Scenarios)
        if is_fit_for_clients(earlier, question, source_ledger):
            return earlier
    if summary := SeriesSummary.of(series, baseline):
        return frame_from_series(question, summary)
    chat = models[forecast_settings.models[0]]
    decisions = review_decisions.decisions
    passages = [p for p in evidence.passages if not rejection_of(p.quote, decisions)]
    return frame_in_public(question, passages, source_ledger, chat)


@artifact(previews.reference_class)
def reference_class(
    question: Question, scenarios: Scenarios, baseline: Baseline, priors: Priors, encoders: Encoders
) -> ReferenceClass:
    """The base rate among similar resolved questions, if such rates have predicted outcomes."""
    if baseline.projection:  # which is the better outside view
        return ReferenceClass()
    encoders = encoders.suited_to(question.text)
    return find_reference_class(question, scenarios.resolves, priors, encoders)


@artifact(
    previews.market_snapshot,
    files=[market_match.PROMPT.path],
    still_holds=snapshot_still_holds,
    likely_calls=partial(calls_of, "market_snapshot"),
)
def market_snapshot(
    question: Question,
    scenarios: Scenarios,
    forecast_settings: ForecastSettings,
    web: Web,
    models: ChatModels,
) -> MarketSnapshot:
    """The prediction markets that resolve as the question does, priced on the as-of date."""
    if not forecast_settings.reads_markets:
        return MarketSnapshot()
    return take_snapshot(question, scenarios, Markets(web), models[forecast_settings.models[0]])


@artifact(
    previews.forecast,
    files=estimators.FILES,
    likely_calls=partial(calls_of, "forecast"),
)
def forecast(
    question: Question,
    scenarios: Scenarios,
    reference_class: ReferenceClass,
    series: Series,
    baseline: Baseline,
    research_plan: ResearchPlan,
    research: Research,
    actor_dossier: ActorDossier,
    research_audit: Verdict,
    market_snapshot: MarketSnapshot,
    priors: Priors,
    fork_overlay: ForkOverlay,
    forecast_settings: ForecastSettings,
    encoders: Encoders,
    models: ChatModels,
) -> Forecast:
    """A probability for each scenario, from the base rate, the evidence and any market's price."""
    conditions = fork_overlay.conditions
    task = task_from(question, scenarios, research_plan, research, actor_dossier, encoders)
    task = replace(task, outside_view=reference_class.probabilities, conditions=conditions)
    if summary := SeriesSummary.of(series, baseline):
        task = with_series(task, summary)
    result = make_forecast(task, market_snapshot, priors.recalibrations, forecast_settings, models)
    comparable = [point for point in priors.trail if tuple(point.probabilities) == scenarios.names]
    return result.model_copy(update={"earlier": () if conditions else tuple(comparable)})
