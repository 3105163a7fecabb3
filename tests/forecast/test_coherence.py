"""No reply, however incoherent, yields incoherent probabilities."""

import math
from contextlib import suppress
from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assets.forecast import bands
from assets.forecast.scenarios import frame_scenarios
from assets.publication.inspection import forecast_problems
from resources.models.faults import Unusable
from resources.pack_files import PackFiles
from schemas.markets import MarketSnapshot, Match
from schemas.priors import Recalibration
from schemas.quantities import Distribution
from tests.forecast.scripted import asked, forecast_of, odds, scripted
from tests.watching.helpers import MARKET

numbers = st.floats() | st.floats(0, 1) | st.floats(0, 100)
CHOICE = asked("Who wins?", options=("Ann", "Bo", "Cy"))


def priced(thin=False, **prices):
    return MarketSnapshot(
        matches=[Match(market=MARKET, scenario=n, price=p, is_thin=thin) for n, p in prices.items()]
    )


def fit(exponent, model="scripted"):
    return Recalibration(
        model=model, exponent=exponent, questions=90, held_out=30, gain=1, least_gain=1
    )


def check(question, forecast):
    files = PackFiles({"question.json": question.to_bytes(), "forecast.json": forecast.to_bytes()})
    assert forecast_problems(files) == []
    for stage in ("probability", "from_evidence", "without_market"):
        column = [getattr(scenario, stage) for scenario in forecast.scenarios]
        assert math.isclose(sum(column), 1)
        assert all(0 < probability < 1 for probability in column)


@given(
    st.lists(st.tuples(numbers, numbers, numbers), min_size=1, max_size=4),
    st.dictionaries(st.sampled_from(CHOICE.options), st.floats(0, 1)),
    st.floats(0.2, 4),
)
def test_options(replies, prices, exponent):
    chat = scripted(Estimate=[*(odds(*reply) for reply in replies), odds(1, 1, 1)])
    with suppress(Unusable):
        check(CHOICE, forecast_of(CHOICE, chat, snapshot=priced(**prices), fits=[fit(exponent)]))


@given(
    st.lists(st.tuples(numbers, numbers, numbers), min_size=1, max_size=3),
    st.lists(st.integers(-50, 150), max_size=14),
)
def test_a_number(replies, thresholds):
    question = asked("How much?", range="0..100", thresholds=tuple(map(str, thresholds)))
    stated = [{"reasoning": "", "p10": a, "p50": b, "p90": c} for a, b, c in [*replies, (3, 2, 1)]]
    with suppress(Unusable):
        forecast = forecast_of(question, scripted(Quantiles=stated))
        check(question, forecast)
        assert all(a.probability > b.probability for a, b in pairwise(forecast.binary_forecasts))


@given(st.tuples(st.dates(), st.dates(), st.dates()))
@settings(max_examples=40)
def test_a_date(days):
    question = asked("When will it open?", resolves="2024-12-31")
    stated = {"reasoning": ""} | dict(zip(("p10", "p50", "p90"), map(str, days), strict=True))
    forecast = forecast_of(question, scripted(Quantiles=[stated]))
    check(question, forecast)
    assert forecast.distribution.p10 >= question.as_of
    assert all(a.probability < b.probability for a, b in pairwise(forecast.binary_forecasts))


@given(
    st.floats(-1e9, 1e9), st.floats(1e-3, 1e9), st.lists(st.floats(1e-6, 1), min_size=6, max_size=6)
)
def test_any_range_has_distinct_bands_and_any_odds_on_them_a_distribution(low, width, weights):
    framed = frame_scenarios(asked("How much?", range=f"{low:.4f}..{low + width:.4f}"), [], None)
    assert 2 <= len(set(framed.names)) == len(framed.names) <= 6
    shares = weights[: len(framed.names)]
    points = bands.quantiles_of([share / sum(shares) for share in shares], framed)
    assert math.isclose(sum(bands.tidy(points, framed, date.min).bands(framed.edges)), 1)


def test_thresholds_are_read_from_the_one_distribution():
    question = asked("What will the index close at?", thresholds=("5,200", "5,500", "6k"))
    reply = {"reasoning": "", "p10": 6000, "p50": 5500, "p90": 5200}
    forecast = forecast_of(question, scripted(Quantiles=[reply]))
    assert forecast.distribution == Distribution(p10=5200, p50=5500, p90=6000)
    assert [(b.statement, b.probability) for b in forecast.binary_forecasts] == [
        ("Will it be 5,200 or more?", 0.9),
        ("Will it be 5,500 or more?", 0.5),
        ("Will it be 6,000 or more?", 0.1),
    ]


def test_the_market_is_blended_in_and_never_shown_to_the_model():
    question = asked("Will it pass?")
    chat = scripted(Estimate=[odds(0.5, 0.5)])
    yes = forecast_of(question, chat, snapshot=priced(yes=0.83)).scenarios[0]
    assert (yes.without_market, yes.market, yes.probability) == (0.5, 0.83, 0.72)
    assert not any("83" in m.content for r in chat.gateway.requests for m in r.messages)
    assert (
        forecast_of(question, chat, snapshot=priced(True, yes=0.83)).scenarios[0].probability
        == 0.61
    )


def test_a_calibration_applies_only_to_its_own_model():
    question, replies = asked("Will it pass?"), [odds(0.9, 0.1)]
    for model, expected in (("scripted", 0.75), ("another", 0.9)):
        forecast = forecast_of(
            question, scripted(Estimate=replies), fits=[fit(0.5, model)], draws=1
        )
        assert forecast.scenarios[0].probability == pytest.approx(expected)


def test_models_take_turns_and_the_pool_is_criticised():
    one = scripted("one", Estimate=[odds(0.5, 0.5, decisive=[2, 99])])
    other = scripted("other", Estimate=[odds(0.9, 0.1, decisive=[3, 2])])
    forecast = forecast_of(asked("Will it pass?"), one, other, outside=(0.2, 0.8), premortem=True)
    assert [(draw.model, draw.role) for draw in forecast.draws] == [
        *[("one", "draw")] * 2,
        ("other", "draw"),
        ("one", "critique"),
        ("one", "premortem"),
    ]
    assert forecast.members() == {"one": (0.5, 0.5), "other": (0.9, 0.1)}
    assert forecast.drivers == ("clm_1", "clm_2")
    assert (forecast.scenarios[0].lowest_draw, forecast.scenarios[0].highest_draw) == (0.5, 0.9)
    prompts = [request.messages[-1].content for request in one.gateway.requests]
    assert "yes (outside view: 20%)" in prompts[0]
    assert ["“yes” 63%" in prompt for prompt in prompts] == [False, False, False, True, True]
