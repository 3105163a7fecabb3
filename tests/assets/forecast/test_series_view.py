"""How a baseline's percentiles become the published ones, and the odds on the bands."""

from datetime import date, timedelta
from itertools import accumulate
from statistics import NormalDist

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.common.series_summary import SeriesSummary, threshold_sign
from assets.forecast.distribution_fit import from_percentiles
from assets.forecast.ensemble import pooled
from assets.forecast.scenarios import frame_from_series
from assets.forecast.series_view import BaselineEstimator, with_series
from assets.forecast.task import Task
from schemas.intake import Question
from schemas.series import PERCENTILES, Condition, History, Projection, Target

AS_OF, END = date(2025, 3, 10), date(2025, 6, 30)


def task_for(percentiles, values, step, statistic="last", text="What will it be?", **asked):
    days = [AS_OF - timedelta(days=n) for n in range(len(values))][::-1]
    summary = SeriesSummary(
        History(name="n", source="s.csv", frequency="daily", days=days, values=values),
        Target(statistic=statistic, first=END if statistic == "last" else days[0], last=END),
        Projection(percentiles=percentiles, fan=(), weights={}, record=None, step=step),
    )
    question = Question(text=text, kind="number", as_of=AS_OF, resolves=END, **asked)
    return with_series(Task(question, frame_from_series(question, summary), []), summary)


@given(
    centre=st.integers(-2_000, 200_000),
    spread=st.sampled_from([0.01, 0.4, 3, 80, 9_000]),
    skew=st.sampled_from([1, 8]),
    step=st.sampled_from([0.0001, 0.1, 0.25, 1, 1000]),
)
def test_the_published_figures_and_bands_are_the_baselines(centre, spread, skew, step):
    scores = [NormalDist().inv_cdf(percent / 100) for percent in PERCENTILES]
    exact = [round(step * round(centre + spread * z * (skew if z > 0 else 1)), 4) for z in scores]
    task = task_for(exact, [exact[49]], step)
    odds, published = pooled(BaselineEstimator(task, 1, None).estimates(), task)
    width = exact[89] - exact[9]
    assert list(published.percentiles.values()) == pytest.approx(exact[9::40], abs=width / 100)
    assert min(odds) >= 0
    assert 2 <= len(odds) <= 6
    for edge, under in zip(task.framed.edges, accumulate(odds), strict=False):
        assert under == pytest.approx(sum(value < edge for value in exact) / 100, abs=0.0101)


def test_a_model_cannot_undo_a_high_that_was_reached():
    exact = [93.1] * 80 + [93.1 + n for n in range(1, 20)]
    task = task_for(exact, [93.1, 74.0], 0.1, "highest", thresholds=(90, 100))
    assert task.outside_view == (0.01, 0.85, 0.14)
    moved = from_percentiles([70, 95, 110], task)
    assert moved.p10 == 93.1
    assert moved.bands(task.framed.edges)[0] == 0


def test_a_value_on_an_edge_counts_in_the_band_above():
    task = task_for([4.2] * 99, [4.2], 0.1, thresholds=(4.3, 4.4))
    assert from_percentiles([4.3, 4.3, 4.3], task).bands(task.framed.edges) == pytest.approx(
        [0.1, 0.8, 0.1]
    )


def test_a_number_of_things_in_thousands_is_not_made_whole():
    exact = [round(2.5 + percent / 100, 2) for percent in PERCENTILES]
    task = task_for(exact, [3.01], 0.01, text="How many staff will there be?")
    assert task.baseline.points == (2.6, 3, 3.4)


@pytest.mark.parametrize(
    ("text", "sign"),
    [("above $3?", "$"), ("above 3%?", "%"), ("above $3 billion?", None), ("of $5 above 3?", None)],
)
def test_a_threshold_lends_its_sign_only_if_it_is_on_the_series_scale(text, sign):
    condition = Condition(comparison=">", threshold=3)
    target = Target(statistic="last", first=END, last=END, condition=condition)
    assert threshold_sign(Question(text=f"Will it be {text}", as_of=AS_OF), target) == sign
