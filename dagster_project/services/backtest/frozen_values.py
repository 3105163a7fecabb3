"""ForecastBench gives no history with a question, but its rounds' frozen values add up to one."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from assets.common.probabilities import normalise, publishable
from assets.forecast.baseline.sparse import Family
from dagster_project.services.backtest.baselines import Odds
from schemas.backtest import Trial


class FrozenValues:
    """The values that had been published by each round, with one family of series a source."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        self._trials = trials
        self._families: dict[tuple[str, date], Family] = {}

    def odds(self, trial: Trial, outside_view: Odds) -> Odds:
        """Multiplies the outside view's odds by the odds that the series' own values give."""
        if not trial.frozen:
            return outside_view
        as_of = trial.question.as_of
        family = self._family(trial.frozen.source, as_of)
        rise = family.odds_of_rise(trial.question_id, as_of, trial.due)
        yes, no = outside_view
        return publishable(normalise([yes * rise, no * (1 - rise)]))

    def _family(self, source: str, as_of: date) -> Family:
        if (source, as_of) not in self._families:
            series: dict[str, dict[date, float]] = defaultdict(dict)
            for trial in self._trials:
                seen = trial.frozen
                if seen and seen.source == source and max(seen.day, trial.question.as_of) <= as_of:
                    series[trial.question_id][seen.day] = seen.value
            self._families[source, as_of] = Family(series)
        return self._families[source, as_of]
