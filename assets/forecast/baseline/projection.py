"""Forecasts what a question asks of a series: percentiles, the odds of yes, a fan and a record."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from assets.forecast.baseline.combination import LEVELS, P10, P50, P90, pinball
from assets.forecast.baseline.ensemble import Ensemble
from assets.forecast.baseline.simple_methods import RANDOM_WALK
from assets.forecast.baseline.support import Support, rounded
from assets.forecast.baseline.timeline import Floats, Steps, Timeline
from resources.storage.store import Store
from schemas.series import PERCENTILES, BaselineRecord, FanPoint, History, Projection, Target
from schemas.stops import BadInput
from schemas.wording import count

LEAST_VALUES = 3
MAX_YEARS = 100
FAN_POINTS, FAN_PERCENTILES = 60, (10, 25, 50, 75, 90)
LEAST_ODDS = 0.01  # percentiles say nothing of what is rarer
LEAST_TESTS = 5  # before a back-test's forecast counts in the record, and in a record
EXTRA_DECIMALS = 2  # for a mean, which falls between the series' own values


def project(
    history: History, target: Target, as_of: date, store: Store, *, walk_alone: bool = False
) -> Projection:
    """Uses only the periods that had ended by the as-of date. The store caches Chronos's work.

    `walk_alone` leaves out every method but the random walk, for a back-test to compare with.
    """
    timeline = _timeline(history.until(as_of), as_of)
    if target.last.year - timeline.history.days[-1].year > MAX_YEARS:
        raise BadInput(
            f"{target.last} is over {MAX_YEARS} years after the last value of {history.source}.",
            "Ask about an earlier time, or leave out `series`.",
        )
    window = Window(timeline, target, Support.of(timeline.values))
    if not len(window.steps):
        return _already_known(window)
    ensemble = Ensemble(timeline, target.statistic, window.steps, store, walk_alone)
    quantiles = ensemble.quantiles()
    weights = ensemble.combination.weights.round(3).tolist()
    return Projection(
        percentiles=window.statistic(quantiles).tolist(),
        yes=_odds_of_yes(window, quantiles),
        fan=_fan(ensemble),
        weights=dict(zip(ensemble.names, weights, strict=True)),
        record=_record(ensemble, window),
        step=window.support.step,
    )


@dataclass(frozen=True)
class Window:
    """A target's periods: those that have their values, and those still to come."""

    timeline: Timeline
    target: Target
    support: Support

    @property
    def steps(self) -> Steps:
        last = self.timeline.ahead(self.target.last)
        if self.target.statistic == "last":
            return np.arange(max(last, 1), last + 1)
        return np.arange(self.timeline.ahead(self.target.first - timedelta(days=1)), last) + 1

    @property
    def seen(self) -> Floats:
        history = self.timeline.history.until(self.target.last)
        if self.target.statistic == "last":
            return np.array(history.values[-1:])
        return np.array(history.values[bisect_left(history.days, self.target.first) :])

    @property
    def periods_to_come(self) -> float:
        """How many more values are expected. A daily series goes on missing its holidays."""
        line = self.timeline
        if line.history.frequency != "daily":
            return len(self.steps)
        recent = line.observed[line.observed > line.now - line.year]
        usual = np.diff(recent)[np.diff(recent) <= line.week]  # a longer gap is no holiday
        return len(self.steps) / float(usual.mean() if len(usual) else 1)

    def statistic(self, to_come: Floats) -> Floats:
        """The whole window's statistic, given that of the periods to come (for a sum, the mean)."""
        kind, seen, support = self.target.statistic, self.seen, self.support
        if kind == "last":
            return support.nearest(to_come)
        if kind == "highest":
            return support.nearest(to_come).clip(min=seen.max(initial=-np.inf))
        if kind == "lowest":
            return support.nearest(to_come).clip(max=seen.min(initial=np.inf))
        total = seen.sum() + support.bounded(to_come) * self.periods_to_come
        if kind == "sum":
            return rounded(total, support.decimals)
        return rounded(
            total / (len(seen) + self.periods_to_come), support.decimals + EXTRA_DECIMALS
        )


def _timeline(history: History, as_of: date) -> Timeline:
    if len(history.values) < LEAST_VALUES or Timeline(history).now < LEAST_VALUES - 1:
        raise BadInput(
            f"{history.source} has {count(len(history.values), 'value')} by {as_of}, and a "
            f"statistical forecast needs {LEAST_VALUES} periods.",
            "Give a longer `series`, or a later `as_of`.",
        )
    return Timeline(history)


def _already_known(window: Window) -> Projection:
    """No period of the window is still to come."""
    target, seen, history = window.target, window.seen, window.timeline.history
    if not len(seen):
        raise BadInput(
            f"No period of {history.source} ends between {target.first} and {target.last}.",
            f"It is {history.frequency}: ask about a whole period, or give another `series`.",
        )
    exact = {"last": seen[-1], "highest": seen.max(), "lowest": seen.min()}
    value = float(exact.get(target.statistic, window.statistic(np.zeros(1))[0]))
    return Projection(
        percentiles=(value,) * len(PERCENTILES),
        yes=float(target.condition.holds_for(value)) if target.condition else None,
        fan=(_last_point(history),),
        weights={},
        record=None,
    )


def _odds_of_yes(window: Window, quantiles: Floats) -> float | None:
    if not (condition := window.target.condition):
        return None
    for touch in filter(window.target.is_touched_by, window.seen.tolist()):
        return float(condition.holds_for(touch))
    outcomes = window.statistic(np.interp((np.arange(1000) + 0.5) / 1000, LEVELS, quantiles))
    share = sum(map(condition.holds_for, outcomes.tolist())) / len(outcomes)
    least = LEAST_ODDS
    if np.allclose(quantiles, quantiles[P50], atol=0):  # no error yet: the rule of succession
        least = max(least, round(0.5 / (window.timeline.now / int(window.steps[-1]) + 2), 3))
    return min(max(share, least), round(1 - least, 3))


def _fan(ensemble: Ensemble) -> tuple[FanPoint, ...]:
    line = ensemble.timeline
    steps = np.unique(np.linspace(1, ensemble.steps[-1], FAN_POINTS).round().astype(np.intp))
    rows = ensemble.support.nearest(ensemble.quantiles_at(steps)).tolist()
    ahead = [
        FanPoint(
            day=line.day(step), **{f"p{n}": row[PERCENTILES.index(n)] for n in FAN_PERCENTILES}
        )
        for step, row in zip(steps.tolist(), rows, strict=True)
    ]
    return (_last_point(line.history), *ahead)


def _last_point(history: History) -> FanPoint:
    return FanPoint(day=history.days[-1], **{f"p{n}": history.values[-1] for n in FAN_PERCENTILES})


def _record(ensemble: Ensemble, window: Window) -> BaselineRecord | None:
    """Scores each back-test with the weights and width that earlier back-tests alone had set."""
    tests, line = ensemble.hindcasts, ensemble.timeline
    earlier = [tests.known_at(origin) for origin in tests.origins]
    scored = [place for place, known in enumerate(earlier) if len(known.origins) >= LEAST_TESTS]
    if len(scored) < LEAST_TESTS or tests.horizon < window.steps[-1]:
        return None
    made = np.array([earlier[n].fit(ensemble.prior).of(tests.quantiles[n]) for n in scored])
    walked = tests.quantiles[scored, ensemble.names.index(RANDOM_WALK)]
    outcomes, shown = tests.outcomes[scored], [P10, P50, P90]
    if window.target.statistic not in ("mean", "sum"):
        made, walked = (each.round(window.support.decimals) for each in (made, walked))
    loss, walk = (pinball(q[:, shown], outcomes, LEVELS[shown]).sum() for q in (made, walked))
    periods = window.periods_to_come
    scale = {"sum": periods, "mean": periods / (periods + len(window.seen))}
    error = np.median(np.abs(outcomes - made[:, P50])) * scale.get(window.target.statistic, 1)
    return BaselineRecord(
        forecasts=len(scored),
        since=line.history.days[line.row_at(int(tests.origins[scored[0]]))],
        coverage=round(float(np.mean((made[:, P10] <= outcomes) & (outcomes <= made[:, P90]))), 3),
        loss_ratio=round(float(loss / walk), 2) if walk else None,
        typical_error=float(f"{error:.3g}"),
    )
