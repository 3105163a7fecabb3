"""The arms that need no model, each from the outcomes known before a question's as-of date."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cached_property

from assets.common.probabilities import normalise
from assets.forecast.neighbours import Neighbours, Query
from assets.forecast.outside_view import trusted_odds
from resources.encoders import Encoders
from schemas.backtest import Trial
from schemas.priors import Case, option_set

Odds = tuple[float, ...]


class Past:
    """What was known on one day, for that day's trials that have the same options."""

    def __init__(self, trials: Sequence[Trial], history: "History") -> None:
        self._trials, self._history = trials, history
        self._day, self._options = trials[0].question.as_of, option_set(trials[0].question.options)

    def base_rate(self, trial: Trial) -> Odds:
        """Each outcome's past frequency, with Laplace smoothing."""
        return tuple(normalise([self._tally[o.casefold()] + 1 for o in trial.question.options]))

    def outside_view(self, trial: Trial) -> Odds | None:
        return self._views.get(trial.item)

    @cached_property
    def _tally(self) -> Counter[str]:
        cases = self._history.cases[self._options]
        return Counter(case.outcome.casefold() for case in cases if case.known_on < self._day)

    @cached_property
    def _views(self) -> dict[str, Odds | None]:
        if not self._tally:
            return {}
        queries = [Query(trial.gist, self._day, trial.due) for trial in self._trials]
        estimates = self._history.neighbours(self._options).estimate(queries, before=self._day)
        return {
            trial.item: trusted_odds(*estimate, trial.question.options)
            for trial, estimate in zip(self._trials, estimates, strict=True)
        }


class History:
    def __init__(self, cases: Sequence[Case], until: date, encoders: Encoders) -> None:
        self.cases: dict[frozenset[str], list[Case]] = defaultdict(list)
        for case in cases:
            if case.known_on < until:
                self.cases[option_set(case.options)].append(case)
        self._encoders = encoders
        self._neighbours: dict[frozenset[str], Neighbours] = {}

    def neighbours(self, options: frozenset[str]) -> Neighbours:
        if options not in self._neighbours:
            self._neighbours[options] = Neighbours(self.cases[options], self._encoders)
        return self._neighbours[options]
