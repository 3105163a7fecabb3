"""One trial's research and model calls, kept apart from the keys and reused on resuming."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from datetime import date
from functools import cached_property
from typing import Any

from assets.common.probabilities import publishable
from assets.common.series_summary import SeriesSummary
from assets.common.targets import read_target
from assets.engine.reuse import produce
from assets.engine.run_context import RunContext
from assets.forecast.aggregation import make_forecast
from assets.forecast.baseline.projection import project
from assets.forecast.briefing import task_from
from assets.forecast.ensemble import pooled
from assets.forecast.estimators import estimator_for
from assets.forecast.markets import take_snapshot
from assets.forecast.scenarios import frame_from_series, frame_scenarios
from assets.forecast.series_view import with_series
from assets.forecast.task import Task
from assets.intake.series import series_for
from dagster_project.services.backtest.baselines import Odds
from dagster_project.stages import recipes
from resources.encoders import Encoders
from resources.llm.account import Account
from resources.llm.chat_models import ChatModels
from resources.llm.gateway import Gateway
from resources.llm.names import is_small
from resources.markets.client import Markets
from resources.storage.home import Home
from schemas.actors import ActorDossier
from schemas.backtest import Trial
from schemas.base import digest_of
from schemas.builds import Usage
from schemas.forecast import Forecast
from schemas.intake import ForecastSettings, Registration, Settings
from schemas.keys import make_key
from schemas.ledgers import Research
from schemas.markets import Market, MarketSnapshot, Match
from schemas.priors import Recalibration
from schemas.quantities import Distribution, as_number
from schemas.research import ResearchPlan
from schemas.series import PERCENTILES, History, Projection, Target

Histories = dict[tuple[str, date], History | None]


@dataclass
class TrialRunner:
    """Forecasts one trial. `demand` is what each of its parts would cost with nothing stored."""

    trial: Trial
    settings: Settings
    gateway: Gateway
    histories: Histories  # shared, since trials ask about the same series
    demand: dict[str, Usage] = field(default_factory=dict)

    @property
    def can_research(self) -> bool:
        return bool(self.settings.docs or self.settings.searches_web)

    def can_frame(self, arm: str) -> bool:
        """A number needs a scale: from its range, a capable model, or in the blend its series."""
        question = self.trial.question
        is_given = question.options or question.span or (arm == "blend" and self.trial.series)
        return bool(is_given) or not is_small(self.settings.forecasters[0])

    def baseline(self) -> Odds | None:
        return self._answer_of(self._series.projection) if self._series else None

    def random_walk(self) -> Odds | None:
        asked = self.history_and_target()
        return self._answer_of(self._projected(*asked, walk_alone=True)) if asked else None

    def one_prompt(self) -> Odds | None:
        if not self.can_frame("one-prompt"):
            return None
        task = self._bare_task
        with self._models("one-prompt") as models:
            draws = estimator_for(task, 1, models[self.settings.forecasters[0]]).estimates()
        odds, distribution = pooled(draws, task)
        return percentiles_of(distribution) or publishable(odds)

    def forecast(
        self,
        arm: str,
        outside_view: Odds | None = None,
        recalibrations: Sequence[Recalibration] = (),
    ) -> Forecast | None:
        """An arm's forecast, or None if the research gate refuses.

        Only the blend sees a market or a series.
        """
        if not self._findings:
            return None
        question, series = self.trial.question, self._series if arm == "blend" else None
        framed = frame_from_series(question, series) if series else self._bare_task.framed
        task = task_from(question, framed, *self._findings, self._run.encoders)
        task = with_series(task, series) if series else replace(task, outside_view=outside_view)
        snapshot = self.snapshot if arm == "blend" else MarketSnapshot()
        settings = ForecastSettings.of(self.settings)
        with self._models(arm) as models:
            return make_forecast(task, snapshot, recalibrations, settings, models)

    def history_and_target(self) -> tuple[History, Target] | None:
        """The series as it stood on the as-of date, and what the question asks of it."""
        question, name = self.trial.question, self.trial.series
        if not name:
            return None
        if (name, question.as_of) not in self.histories:
            folder = self._run.key_folder
            self.histories[name, question.as_of] = series_for(
                folder.registration(), folder, self._run.web
            ).history
        history = self.histories[name, question.as_of]
        return (history, read_target(question, history)) if history else None

    @cached_property
    def _series(self) -> SeriesSummary | None:
        asked = self.history_and_target()
        return SeriesSummary(*asked, self._projected(*asked)) if asked else None

    def _projected(self, history: History, target: Target, walk_alone: bool = False) -> Projection:
        store = Home(self.gateway.config.home).store
        return project(history, target, self.trial.question.as_of, store, walk_alone=walk_alone)

    def _answer_of(self, projection: Projection) -> Odds:
        if (yes := projection.yes) is None:
            return projection.percentiles
        options = self.trial.question.options
        return publishable([yes if name.casefold() == "yes" else 1 - yes for name in options])

    @cached_property
    def _findings(self) -> tuple[ResearchPlan, Research, ActorDossier] | None:
        """Research ends at the dossier, as nothing later counts."""
        if not self.can_research:
            return None
        built: dict[str, Any] = {}
        self.demand["research"] = Usage()
        for recipe in recipes("actor_dossier"):
            product = produce(recipe, self._run)
            built[recipe.name] = product.artifact
            self.demand["research"] += product.build.demand
            if recipe.name == "research_gate" and built[recipe.name].failures:
                return None
        research = Research(**{part.name: built[part.name] for part in fields(Research)})
        return built["research_plan"], research, built["actor_dossier"]

    @cached_property
    def snapshot(self) -> MarketSnapshot:
        question = self.trial.question
        if self.trial.price is not None:
            market = Market(
                exchange="forecastbench",
                market_id=self.trial.question_id,
                question=question.text,
                rules="",
                url="",
                closes=question.resolves,
            )
            given = Match(market=market, scenario="yes", price=self.trial.price, is_thin=False)
            return MarketSnapshot(matches=(given,))
        if self.trial.is_number or not self.settings.reads_markets:
            return MarketSnapshot()
        with self._models("market") as models:
            chat = models[self.settings.forecasters[0]]
            return take_snapshot(question, self._bare_task.framed, Markets(self._run.web), chat)

    @cached_property
    def _bare_task(self) -> Task:
        question, store = self.trial.question, Home(self.gateway.config.home).store
        if question.options or question.span:
            framed = frame_scenarios(question, [], None)
        else:
            with self._models("frame") as models:
                framed = frame_scenarios(question, [], models[self.settings.forecasters[0]])
        return Task(question, framed, [], encoders=Encoders(store))

    @contextmanager
    def _models(self, purpose: str) -> Iterator[ChatModels]:
        account = Account(self._run.key_folder, "forecast", purpose)
        with account.discarding_unusable_replies():
            yield ChatModels(self.gateway, self.settings, account)
        self.demand[purpose] = account.demand

    @cached_property
    def _run(self) -> RunContext:
        asked = Registration(question=self.trial.question, settings=self.settings)
        name = digest_of([asked.question.digest, asked.settings.digest])[:20]
        run = RunContext(self.gateway, make_key(name, asked.question.as_of), area="backtests")
        run.key_folder.register(asked)
        return run


def percentiles_of(distribution: Distribution | None) -> Odds | None:
    """The curve's percentiles, with the three that were stated left exactly as they were."""
    if not distribution:
        return None
    stated = {name: as_number(value) for name, value in distribution.percentiles.items()}
    return tuple(stated.get(f"p{n}", distribution.quantile(n / 100)) for n in PERCENTILES)
