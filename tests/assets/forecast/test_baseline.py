from datetime import date, timedelta

import numpy as np
import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import given, settings
from hypothesis import strategies as st

from assets.forecast.baseline.combination import LEVELS, Hindcasts
from assets.forecast.baseline.projection import project
from assets.forecast.baseline.sparse import Family
from assets.forecast.baseline.support import Support
from assets.forecast.baseline.timeline import Timeline
from resources.storage.home import Home
from schemas.series import Condition, History, Target
from schemas.stops import BadInput

TODAY, JUNE = date(2024, 12, 31), date(2025, 6, 30)
STEPS = {
    "daily": relativedelta(days=1),
    "weekly": relativedelta(weeks=1),
    "monthly": relativedelta(months=1),
    "quarterly": relativedelta(months=3),
    "yearly": relativedelta(years=1),
}


def history(values, frequency="monthly", days=None):
    days = days or [TODAY - STEPS[frequency] * back for back in reversed(range(len(values)))]
    return History(name="x", source="x.csv", frequency=frequency, days=days, values=list(values))


def target(statistic="last", condition="", first=TODAY + timedelta(1), last=JUNE):
    comparison, _, threshold = condition.partition(" ")
    held = Condition(comparison=comparison, threshold=threshold) if condition else None
    return Target(statistic=statistic, first=first, last=last, condition=held)


def noise(count):
    return np.random.default_rng(1).normal(size=count)


def walk(count):
    return (100 + noise(count).cumsum()).round(2)


@pytest.fixture
def alone(store):
    """The random walk alone, where the test is of arithmetic that all methods share."""
    return lambda known, asked: project(known, asked, TODAY, store, walk_alone=True)


def test_a_season_on_a_trend_is_followed_and_beats_the_random_walk(store):
    months = np.arange(78)
    truth = 50 + 0.2 * months + 10 * np.cos(np.pi * months / 6)
    made = project(history((truth + 0.3 * noise(78))[:72].round(1)), target(), TODAY, store)
    assert made.percentile(10) < truth[-1] < made.percentile(90) < made.percentile(10) + 3
    assert made.weights["random walk"] < 0.01
    assert made.record.loss_ratio < 0.2
    assert [point.day for point in made.fan][::6] == [TODAY, JUNE]
    assert made.fan[-1].p50 == made.percentile(50)


def test_no_byte_depends_on_later_rows_the_name_or_the_cache(tmp_path, own_readings):
    known, cut = history(walk(40)), date(2024, 8, 15)
    other = known.model_copy(update={"name": "y", "values": (*known.values[:35], *[-1e9] * 5)})
    one, two = (Home(tmp_path / name).store for name in "ab")
    first = project(known, target(), cut, one).to_bytes()
    assert project(other, target(), cut, two).to_bytes() == first
    assert project(known, target(), cut, one).to_bytes() == first
    assert project(other, target(), date(2024, 8, 31), two).to_bytes() != first


def test_counts_with_many_zeros_stay_whole_and_never_negative(store):
    counts = history(np.random.default_rng(1).poisson(0.5, 60))
    made = project(counts, target("sum"), TODAY, store)
    assert all(value >= 0 and value.is_integer() for value in made.percentiles)
    assert made.percentile(10) <= 3 <= made.percentile(90)


def test_the_width_is_a_random_walks_far_past_the_history(store):
    made = project(history(walk(60), "daily"), target(last=TODAY + timedelta(100)), TODAY, store)
    assert 0.6 < (made.percentile(90) - made.percentile(10)) / (2 * 1.28 * 10) < 1.6
    assert made.record is None


def test_a_rate_at_its_threshold_is_likely_to_tie(alone):
    moves = np.random.default_rng(1).choice([-0.25, 0, 0, 0, 0.25], 20)
    rate = history(np.repeat(4 + moves.cumsum(), 45), "daily")
    soon = TODAY + timedelta(30)
    above, at_least = (
        alone(rate, target(condition=f"{sign} {rate.values[-1]}", last=soon))
        for sign in (">", ">=")
    )
    assert above.yes < 0.25 < 0.75 < at_least.yes
    assert all(value % 0.25 == 0 for value in above.percentiles)


def test_touching_a_level_is_about_twice_as_likely_as_ending_beyond_it(alone):
    prices = history(walk(3000), "daily")
    beyond, soon = f">= {prices.values[-1] + 5}", TODAY + timedelta(30)
    touches, ends = (alone(prices, target(s, beyond, last=soon)).yes for s in ("highest", "last"))
    assert 1.5 < touches / ends < 2.3


def test_the_part_of_a_window_that_has_passed_counts(alone):
    known, start = history([*walk(30), 140, 100, 101]), date(2024, 10, 1)
    assert alone(known, target("highest", ">= 140", start)).yes == 1
    assert alone(known, target("highest", "< 120", start)).yes == 0
    assert 0 < alone(known, target("highest", "> 140", start)).yes < 0.5
    assert 0 < alone(known, target("highest", ">= 140")).yes < 0.5
    assert min(alone(known, target("highest", first=start)).percentiles) == 140
    total, mean = (alone(known, target(s, first=start)).percentile(50) for s in ("sum", "mean"))
    assert total == pytest.approx(341 + 6 * 101, rel=0.01)
    assert total == pytest.approx(9 * mean, abs=0.01)


def test_a_constant_series_is_not_taken_for_certain(alone):
    made = alone(history([5] * 12), target(condition="> 5"))
    assert set(made.percentiles) == {5}
    assert 0.05 < made.yes < 0.25


def test_a_long_gap_is_not_taken_for_calm(alone):
    whole, asked = history(walk(600), "daily"), target(last=TODAY + timedelta(10))
    rows = [*range(60), *range(560, 600)]
    gappy = history([whole.values[n] for n in rows], "daily", [whole.days[n] for n in rows])
    full, part = (alone(each, asked) for each in (whole, gappy))
    assert (
        part.percentile(75) - part.percentile(25) > (full.percentile(75) - full.percentile(25)) / 2
    )


def test_the_horizon_runs_from_the_last_value_not_the_as_of_date(store):
    known = history(walk(30))
    late, fresh = (project(known, target(), day, store, walk_alone=True) for day in (JUNE, TODAY))
    assert late == fresh


def test_too_short_a_history_or_too_long_a_horizon_is_refused(alone):
    with pytest.raises(BadInput, match="over 100 years"):
        alone(history(walk(30), "daily"), target("highest", last=date.max))
    with pytest.raises(BadInput, match="has 2 values"):
        alone(history([1, 2]), target())


def test_a_business_day_series_skips_weekends():
    days = [day for n in range(30, -1, -1) if (day := TODAY - timedelta(n)).weekday() < 5]
    line = Timeline(history(walk(len(days)), "daily", days))
    assert [line.ahead(date(2025, 1, day)) for day in (3, 5, 6)] == [3, 3, 4]
    assert (line.week, line.year, line.day(4)) == (5, 260, date(2025, 1, 6))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.sampled_from(sorted(STEPS)), st.integers(1, 500))
def test_a_step_has_ended_on_its_last_day_and_not_before(frequency, ahead):
    line = Timeline(history(walk(10), frequency))
    assert line.ahead(line.day(ahead)) == ahead == line.ahead(line.day(ahead) - timedelta(1)) + 1


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.integers(-(10**6), 10**6), min_size=3, max_size=15), st.integers(0, 6))
def test_a_series_own_values_are_ones_that_it_can_take(digits, places):
    values = np.array([float(f"{n}e-{places}") for n in digits])
    assert Support.of(values).nearest(values).tolist() == values.tolist()


def test_a_back_test_is_weighed_only_by_outcomes_known_at_its_origin():
    origins = np.arange(20)
    quantiles = np.tile([LEVELS, LEVELS + 10], (20, 1, 1))
    tests = Hindcasts(origins, 3, quantiles, np.where(origins < 6, 0.5, 10.5))
    assert tests.known_at(8).fit(np.ones(2)).weights.tolist() == [1, 0]
    assert tests.known_at(9).fit(np.ones(2)).weights[1] > 0
    assert tests.fit(np.ones(2)).weights[1] > 0.9


def test_a_few_values_show_a_familys_season_and_none_in_random_walks():
    chance, start = np.random.default_rng(1), date(2024, 9, 1)
    offsets = np.arange(0, 200, 14)
    days = [start + timedelta(int(n)) for n in offsets]

    def odds(make):
        family = Family({str(n): dict(zip(days, make(), strict=True)) for n in range(20)})
        return [family.odds_of_rise(str(n), days[-1], date(2025, 7, 15)) for n in range(20)]

    season = 8 * np.cos(2 * np.pi * (offsets + 45) / 365)
    assert min(odds(lambda: season + chance.normal(0, 2, len(days)))) > 0.8
    assert np.abs(np.array(odds(lambda: chance.normal(size=len(days)).cumsum())) - 0.5).mean() < 0.1
