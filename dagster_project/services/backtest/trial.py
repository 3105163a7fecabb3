"""One trial's research and model calls, kept apart from the keys and reused on resuming."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from assets.common.probabilities import publishable
from assets.engine.reuse import produce
from assets.engine.run_context import RunContext
from assets.forecast.aggregation import make_forecast
from assets.forecast.briefing import task_from
from assets.forecast.ensemble import pooled
from assets.forecast.estimators import estimator_for
from assets.forecast.markets import take_snapshot
from assets.forecast.scenarios import frame_scenarios
from assets.forecast.task import Task
from dagster_project.services.backtest.baselines import Odds
from dagster_project.stages import recipes
from resources.encoders import Encoders
from resources.llm.account import Account
from resources.llm.chat_models import ChatModels
from resources.llm.gateway import Gateway
from resources.markets.client import Markets
from resources.storage.home import Home
from schemas.backtest import Trial
from schemas.base import digest_of
from schemas.builds import Usage
from schemas.forecast import Forecast
from schemas.intake import ForecastSettings, Registration, Settings
from schemas.keys import make_key
from schemas.ledgers import Research
from schemas.markets import Market, MarketSnapshot, Match
from schemas.priors import Recalibration


@dataclass
class TrialRunner:
    """Forecasts one trial. `demand` is what each of its parts would cost with nothing stored."""

    trial: Trial
    settings: Settings
    gateway: Gateway
    demand: dict[str, Usage] = field(default_factory=dict)

    @property
    def can_research(self) -> bool:
        return bool(self.settings.docs or self.settings.searches_web)

    def one_prompt(self) -> Odds:
        task = self._bare_task
        with self._models("one-prompt") as models:
            draws = estimator_for(task, 1, models[self.settings.forecasters[0]]).estimates()
        return publishable(pooled(draws, task)[0])

    def forecast(
        self,
        arm: str,
        outside_view: Odds | None = None,
        recalibrations: Sequence[Recalibration] = (),
    ) -> Forecast | None:
        """An arm's forecast, or None if the research gate refuses. Only the blend sees a market."""
        if not self.briefed:
            return None
        task = replace(self.briefed, outside_view=outside_view)
        snapshot = self.snapshot if arm == "blend" else MarketSnapshot()
        settings = ForecastSettings.of(self.settings)
        with self._models(arm) as models:
            return make_forecast(task, snapshot, recalibrations, settings, models)

    @cached_property
    def briefed(self) -> Task | None:
        """The task with its evidence. Research ends at the dossier, as nothing later counts."""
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
        findings = built["research_plan"], research, built["actor_dossier"]
        return task_from(self.trial.question, self._bare_task.framed, *findings, self._run.encoders)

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
        if not self.settings.reads_markets:
            return MarketSnapshot()
        with self._models("market") as models:
            chat = models[self.settings.forecasters[0]]
            return take_snapshot(question, self._bare_task.framed, Markets(self._run.web), chat)

    @cached_property
    def _bare_task(self) -> Task:
        question, store = self.trial.question, Home(self.gateway.config.home).store
        return Task(question, frame_scenarios(question, [], None), [], encoders=Encoders(store))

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
