"""Each arm's answer to each trial, day by day. No arm is given an outcome that was not yet known.

An answer is the odds of each option, or for a number its percentiles from P1 to P99.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from assets.common.probabilities import blended, publishable
from assets.scoring.calibration import CalibrationCase, recalibrate
from assets.scoring.metrics import Graded
from dagster_project.services.backtest.baselines import History, Odds, Past
from dagster_project.services.backtest.frozen_values import FrozenValues
from dagster_project.services.backtest.trial import TrialRunner, percentiles_of
from resources.forecastbench import SERIES
from schemas.backtest import Arm, Trial
from schemas.builds import Usage
from schemas.forecast import Forecast
from schemas.priors import Recalibration, option_set

Results = list[tuple[Trial, dict[Arm, Odds]]]
Ways = dict[Arm, Callable[[], Odds | None]]
USES: dict[Arm, tuple[str, ...]] = {
    "market": ("market",),
    "one-prompt": ("frame", "one-prompt"),
    "evidence": ("frame", "research", "evidence"),
    "blend": ("frame", "research", "market", "blend"),
}


@dataclass
class Arms:
    names: Sequence[Arm]
    history: History
    frozen: FrozenValues
    runner_for: Callable[[Trial], TrialRunner]
    usage: dict[str, Usage] = field(default_factory=lambda: defaultdict(Usage))
    votes: dict[str, dict[tuple[str, str], Graded]] = field(default_factory=dict)
    gaps: set[str] = field(default_factory=set)
    refused: set[str] = field(default_factory=set)
    _calibration_cases: dict[str, list[CalibrationCase]] = field(default_factory=dict)

    def predict(self, trials: Sequence[Trial]) -> Iterator[tuple[Trial, dict[Arm, Odds]]]:
        """Each arm's odds on trials that come in time order. With no price, the market has none."""
        for _, on_a_day in groupby(trials, key=lambda trial: trial.question.as_of):
            alike: dict[frozenset[str], list[Trial]] = defaultdict(list)
            for trial in on_a_day:
                alike[option_set(trial.question.options)].append(trial)
            for group in alike.values():
                past, fits = Past(group, self.history), self._recalibrations(group[0])
                yield from ((trial, self._answers(trial, past, fits)) for trial in group)

    def _answers(self, trial: Trial, past: Past, fits: list[Recalibration]) -> dict[Arm, Odds]:
        runner = self.runner_for(replace(trial, outcome=None, known_on=None))
        ways: Ways = {
            "random-walk": runner.random_walk,
            "series": runner.baseline,
            "one-prompt": runner.one_prompt,
        }
        if trial.is_number:
            ways |= self._for_a_number(trial, runner)
        else:
            ways |= self._for_options(trial, runner, past, fits)
        found = {arm: odds for arm in self.names if arm in ways and (odds := ways[arm]())}
        if {"market", "blend"} & set(self.names):
            self.gaps |= {note.text for note in runner.snapshot.disclosures}
        for arm in self.names:
            self.usage[arm] = sum(
                filter(None, map(runner.demand.get, USES.get(arm, ()))), self.usage[arm]
            )
        return found

    def _for_a_number(self, trial: Trial, runner: TrialRunner) -> Ways:
        def researched(arm: Arm) -> Odds | None:
            if not (runner.can_research and runner.can_frame(arm)):
                return None
            if not (made := runner.forecast(arm)):
                self.refused.add(trial.item)
            return percentiles_of(made.distribution if made else None)

        return {
            "evidence": lambda: researched("evidence"),
            "blend": lambda: researched("blend") or runner.baseline(),
        }

    def _for_options(
        self, trial: Trial, runner: TrialRunner, past: Past, fits: list[Recalibration]
    ) -> Ways:
        even = (1 / len(trial.question.options),) * len(trial.question.options)

        def from_series() -> Odds | None:
            if trial.group == SERIES:
                return self.frozen.odds(trial, past.outside_view(trial) or even)
            return runner.baseline()

        def outside() -> Odds | None:
            return from_series() if trial.series or trial.frozen else past.outside_view(trial)

        return {
            "base-rate": lambda: past.base_rate(trial),
            "reference-class": lambda: past.outside_view(trial) or even,
            "series": from_series,
            "market": lambda: _market(runner, even),
            "evidence": lambda: self._recorded(trial, runner.forecast("evidence")) or even,
            "blend": lambda: self._blend(trial, runner, outside(), fits) or even,
        }

    def _blend(
        self, trial: Trial, runner: TrialRunner, outside: Odds | None, fits: list[Recalibration]
    ) -> Odds | None:
        """The full method. With no evidence a price stands alone: no base rate has beaten one."""
        if runner.can_research:
            made = runner.forecast("blend", outside, fits)
            if odds := self._recorded(trial, made, for_calibration=True):
                return odds
        priced = _market(runner, outside or (1.0,) * len(trial.question.options))
        return publishable(priced) if priced else outside

    def _recorded(
        self, trial: Trial, made: Forecast | None, for_calibration: bool = False
    ) -> Odds | None:
        """A forecast's odds. Its members' votes are kept for the ensemble's audit."""
        if made is None:
            self.refused.add(trial.item)
            return None
        if trial.known_on:
            votes = self.votes.setdefault(made.model, {})
            for member, odds in made.members().items():
                votes[trial.item, member] = graded(trial, member, odds)
            if for_calibration:
                raw = graded(trial, "raw", [scenario.from_evidence for scenario in made.scenarios])
                self._calibration_cases.setdefault(made.model, []).append(
                    CalibrationCase(trial.known_on, raw)
                )
        return tuple(scenario.probability for scenario in made.scenarios)

    def _recalibrations(self, trial: Trial) -> list[Recalibration]:
        fits = [
            recalibrate(model, [one for one in cases if one.known_on < trial.question.as_of])
            for model, cases in self._calibration_cases.items()
        ]
        return [fit for fit in fits if fit and fit.is_adopted]


def graded(trial: Trial, arm: str, odds: Sequence[float]) -> Graded:
    happened = trial.question.options.index(trial.outcome or "")
    return Graded(trial.question_id, trial.item, arm, odds, happened)


def _market(runner: TrialRunner, otherwise: Odds) -> Odds | None:
    snapshot = runner.snapshot
    prices = snapshot.prices(runner.trial.question.options)
    return tuple(blended(otherwise, prices, 1)) if snapshot.matches else None
