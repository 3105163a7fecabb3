"""What is published of a number or a date agrees with its draws."""

import json
import math
from datetime import date, timedelta
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate

from assets.common.probabilities import normalise
from assets.forecast.distribution_fit import from_band_odds
from assets.forecast.scenarios import frame_scenarios
from assets.forecast.task import Task
from assets.publication.layout import odds_charts
from assets.publication.layout.canvas import Canvas
from assets.publication.layout.wording import Wording
from assets.scoring.metrics import crps_of
from schemas.intake import Question
from schemas.quantities import Distribution, as_number, spelt
from tests.assets.forecast.scripted import asked, check, forecast_of, percentiles, scripted

AS_OF = date(2024, 1, 1)
ROUNDING = 0.035  # whole percents, and the floors of up to three bands
powers = st.integers(-12, 12)
digits = st.sampled_from([1, 2, 5]) | st.integers(1, 99_999)  # the few make ties common
weights = st.lists(st.floats(1e-6, 1), min_size=6, max_size=6)


def question_over(low, high, thresholds=(), text="How much?", kind="number"):
    marks = tuple(sorted(set(thresholds)))
    return Question(text=text, kind=kind, as_of=AS_OF, span=(low, high), thresholds=marks)


def published(question, *stated):
    """Every draw states the same. The forecast is checked, and its chart drawn."""
    reply = percentiles(*(str(value) if isinstance(value, date) else value for value in stated))
    forecast = forecast_of(question, scripted(Quantiles=[reply]))
    check(question, forecast)
    spread = forecast.distribution
    assert spread.quantile(0.01) <= spread.points[0] + abs(spread.points[0]) * 1e-12
    assert spread.points[0] < spread.points[1] < spread.points[2] < spread.quantile(0.99)
    assert odds_charts.distribution(
        Canvas("Chart"), SimpleNamespace(forecast=forecast), Wording("en")
    )
    return forecast


def answers(forecast):
    return [binary.probability for binary in forecast.binary_forecasts]


def check_odds_below(mark, odds, stated):
    """Each percentile under the mark puts a floor under its odds, and each other a ceiling."""
    for value, share in zip(stated, (0.1, 0.5, 0.9), strict=True):
        assert odds >= share - ROUNDING if value < mark else odds <= share + ROUNDING


def task_of(question):
    return Task(question, frame_scenarios(question, [], None), [])


def test_draws_that_all_name_one_day_give_ninety_percent_by_that_day():
    question = asked(
        "When will it open?", resolves="2024-12-31", thresholds=("2024-10-17", "2024-10-18")
    )
    day = date(2024, 10, 18)
    forecast = published(question, day, day, day)
    assert dict(forecast.distribution) == {"p10": day, "p50": day, "p90": day}
    assert answers(forecast) == [0.1, 0.9]


@pytest.mark.parametrize(
    ("text", "stated", "thresholds", "expected"),
    [
        ("How much?", (4.125, 4.125, 4.125), (4.125,), [0.9]),
        ("How much?", (4.125, 4.125, 4.125), (4.126,), [0.01]),
        ("How much?", (0, 0, 0), (0,), [0.9]),
        ("How much?", (1, 5, 5), (1, 5), [0.9, 0.5]),
        ("How much?", (-3, -2, -1), (-3, -2, -1), [0.9, 0.5, 0.1]),
        ("How many cuts?", (2, 2, 2), (2, 3), [0.9, 0.1]),
        ("How many cuts?", (0, 0, 0), (1,), [0.1]),
    ],
)
def test_a_threshold_at_a_percentile(text, stated, thresholds, expected):
    assert answers(published(question_over(0, 10, thresholds, text), *stated)) == expected


@given(st.lists(digits, min_size=3, max_size=3), powers, st.sampled_from([-1, 1]), st.data())
def test_numbers_of_any_size_or_skew_are_published_as_stated(sizes, power, sign, data):
    stated = sorted(sign * float(f"{size}e{power}") for size in sizes)
    reach = data.draw(st.sampled_from([0.05, 1, 1000])) * max(map(abs, stated))
    span = data.draw(st.sampled_from([(-reach, reach), sorted([0, sign * reach])]))
    marks = data.draw(st.lists(st.sampled_from(stated), max_size=3))
    forecast = published(question_over(*span, marks), *stated)
    assert list(forecast.distribution.percentiles.values()) == stated
    assert len({scenario.name for scenario in forecast.scenarios}) == len(forecast.edges) + 1
    for edge, odds in zip(forecast.edges, answers(forecast), strict=True):
        check_odds_below(edge, 1 - odds, stated)


@given(st.lists(st.integers(0, 3) | st.integers(0, 900), min_size=3, max_size=3), st.data())
@settings(max_examples=40)
def test_days_and_counts_are_published_as_stated(numbers, data):
    counts = sorted(numbers)
    marks = sorted(data.draw(st.sets(st.sampled_from(counts), min_size=1)))
    question = question_over(0, 1000, [mark + 1 for mark in marks], "How many ships?")
    as_counts = published(question, *counts)
    days, last_days = ([AS_OF + timedelta(n) for n in own] for own in (counts, marks))
    question = question_over(AS_OF, date(2027, 1, 1), last_days, "When?", "date")
    as_days = published(question, *days)
    assert list(as_counts.distribution.percentiles.values()) == counts
    assert list(as_days.distribution.percentiles.values()) == days
    for mark, more, by in zip(marks, answers(as_counts), answers(as_days), strict=True):
        check_odds_below(mark + 1, 1 - more, counts)
        check_odds_below(mark + 1, by, counts)


@given(st.lists(st.tuples(*[st.integers(10, 99)] * 3), min_size=4, max_size=4))
@settings(max_examples=40)
def test_each_published_percentile_lies_between_the_middle_draws(replies):
    chat = scripted(Quantiles=[percentiles(*reply) for reply in replies])
    spread = forecast_of(question_over(0, 100), chat).distribution
    columns = zip(*map(sorted, replies), strict=True)
    for value, column in zip(spread.percentiles.values(), columns, strict=True):
        assert sorted(column)[1] <= value <= sorted(column)[2]


def test_a_range_over_powers_of_ten_has_bands_and_a_curve_to_suit():
    forecast = published(question_over(1, 1e6), 10, 1_000, 100_000)
    assert forecast.edges == (10, 100, 1_000, 10_000, 100_000)
    assert answers(forecast) == [0.9, 0.75, 0.5, 0.25, 0.1]
    assert forecast.distribution.quantile(1e-6) > 0


def test_only_what_cannot_be_negative_is_cut_at_zero():
    count = published(question_over(0, 10, text="How many cuts?"), -1, 0.8, 3.2).distribution
    assert dict(count) == {"p10": 0, "p50": 1, "p90": 3}
    assert round(count.quantile(1e-6)) == 0
    assert published(question_over(0, 10), 1, 5, 8).distribution.quantile(1e-6) == 0
    assert published(question_over(-5, 10), 1, 5, 8).distribution.quantile(0.01) < 0
    assert published(question_over(0, 10), -1, 5, 8).distribution.p10 == -1


def test_millions_are_no_count():
    question = asked("How many passengers?", range="2..5", unit="million")
    assert published(question, 2.2, 2.6, 3.1).distribution.p50 == 2.6


@given(digits, digits, powers, powers, st.sampled_from([-1, 0, 1]), weights)
def test_any_range_has_distinct_bands_and_any_odds_on_them_a_distribution(
    start, width, power, growth, sign, raw
):
    low = sign * start * 10.0**power
    question = question_over(low, low + width * 10.0 ** min(power + abs(growth), 12))
    task = task_of(question)
    names, edges = task.framed.names, task.framed.edges
    assert 2 <= len(set(names)) == len(names) <= 6
    spread = from_band_odds(normalise(raw[: len(names)]), task)
    assert math.isclose(sum(spread.bands(edges)), 1)
    assert min(spread.bands(edges)) >= 0
    assert spread.p10 >= 0 or sign < 0


SMALL_MODEL_QUESTIONS = [
    question_over(-40, 60),
    question_over(0, 1e-7),
    question_over(1, 1e9),
    question_over(0, 1e6, (10, 1_000, 100_000)),
    question_over(0, 100, (70,)),
    question_over(0, 3, text="How many cuts?"),
    question_over(AS_OF, date(2024, 12, 31), text="When?", kind="date"),
    question_over(AS_OF, date(2024, 1, 4), text="When?", kind="date"),
]


@pytest.mark.parametrize("question", SMALL_MODEL_QUESTIONS)
def test_the_band_that_a_small_model_is_sure_of_holds_its_distribution(question):
    task = task_of(question)
    places = range(len(task.framed.names))
    for sure in places:
        fitted = from_band_odds(normalise([1e-6 + (place == sure) for place in places]), task)
        assert fitted.bands(task.framed.edges)[sure] >= 0.79


@given(st.sampled_from(SMALL_MODEL_QUESTIONS), weights)
def test_a_small_models_percentiles_fall_in_the_bands_where_its_odds_put_them(question, raw):
    task = task_of(question)
    odds = normalise(raw[: len(task.framed.names)])
    spread = from_band_odds(odds, task)
    for place, edge in enumerate(map(as_number, task.framed.edges), start=1):
        for value, share in zip(spread.percentiles.values(), (0.1, 0.5, 0.9), strict=True):
            if not math.isclose(as_number(value), edge, rel_tol=0.01 * (question.kind != "date")):
                below = sum(odds[:place])
                assert below >= share - 1e-9 if as_number(value) < edge else below <= share + 1e-9


@given(st.floats(0.02, 0.98))
def test_a_small_models_odds_on_one_threshold_are_published(below):
    task = task_of(question_over(-100, 100, (20,)))
    fitted = from_band_odds([below, 1 - below], task).bands(task.framed.edges)
    assert fitted[0] == pytest.approx(below, abs=0.01)


SHAPES = [
    Distribution(p10=1, p50=10, p90=2_000, log_scale=True),
    Distribution(p10=1, p50=5, p90=8, cut_at_zero=True),
    Distribution(p10=2, p50=2, p90=2, is_count=True),
]


@pytest.mark.parametrize("spread", SHAPES)
def test_each_shape_is_stored_inverted_and_scored(spread):
    assert Distribution.model_validate_json(spread.to_bytes()) == spread
    for share in (0.1, 0.3, 0.5, 0.9, 0.999):
        assert spread.below(spread.quantile(share)) == pytest.approx(share)
    marks = sorted([-50, 0, 3, *spread.points, spread.quantile(1 - 1e-9)])
    parts = [
        integrate.quad(lambda x: (spread.below(x) - (x >= 3)) ** 2, *ends)[0]
        for ends in pairwise(marks)
    ]
    assert crps_of(spread, 3) == pytest.approx(sum(parts), rel=1e-3)


def test_a_distribution_with_no_flags_keeps_its_bytes_and_its_curve():
    stored = {"p10": 1.0, "p50": 10.0, "p90": 1000.0}
    spread = Distribution.model_validate(stored)
    assert json.loads(spread.to_bytes()) == stored
    assert spread.bands([-8, 505]) == pytest.approx([1 / 82, 0.75 - 1 / 82, 0.25])


def test_tiny_numbers_are_spelt_in_full():
    assert spelt(2.5e-12) == "0.0000000000025"
    assert [spelt(number) for number in (0, -0.25, 0.1 + 0.2)] == ["0", "-0.25", "0.3"]
