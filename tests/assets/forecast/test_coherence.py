"""No reply, however incoherent, yields incoherent probabilities."""

import math
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assets.forecast import previews
from assets.forecast.scenarios import frame_scenarios
from assets.forecast.stated_odds import StatedOdds
from assets.forecast.task import Task
from resources.llm.errors import Unusable
from schemas.forecast import percent, percent_range
from schemas.markets import MarketSnapshot, Match
from schemas.priors import Recalibration
from schemas.quantities import Distribution
from tests.assets.forecast.scripted import asked, check, forecast_of, odds, percentiles, scripted
from tests.resources.llm.asking import CLAIMS
from tests.sensors.helpers import MARKET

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


def each_put_right(replies, sound):
    """Whichever of them is turned down, the next attempt is sound."""
    return [reply for doubtful in replies for reply in (doubtful, sound)]


@given(
    st.lists(st.tuples(numbers, numbers, numbers), min_size=1, max_size=4),
    st.dictionaries(st.sampled_from(CHOICE.options), st.floats(0, 1)),
    st.floats(0.2, 4),
)
def test_options(replies, prices, exponent):
    chat = scripted(Estimate=each_put_right([odds(*reply) for reply in replies], odds(1, 1, 1)))
    forecast = forecast_of(CHOICE, chat, snapshot=priced(**prices), fits=[fit(exponent)])
    check(CHOICE, forecast)
    first = replies[0]
    is_sound = all(0 <= weight < math.inf for weight in first) and any(first)
    taken = [weight / max(first) for weight in first] if is_sound else [1, 1, 1]
    assert forecast.draws[0].probabilities == pytest.approx([w / sum(taken) for w in taken])


@given(
    st.lists(st.tuples(numbers, numbers, numbers), min_size=1, max_size=3),
    st.lists(st.integers(-50, 150), max_size=14),
)
def test_a_number(replies, thresholds):
    question = asked("How much?", range="0..100", thresholds=tuple(map(str, thresholds)))
    stated = each_put_right([percentiles(*reply) for reply in replies], percentiles(30, 20, 10))
    forecast = forecast_of(question, scripted(Quantiles=stated))
    check(question, forecast)
    assert all(a.probability > b.probability for a, b in pairwise(forecast.binary_forecasts))


@pytest.mark.parametrize(
    ("question", "replies"),
    [
        (CHOICE, {"Estimate": [odds(0, 0, 0)]}),
        (asked("How much?", range="0..100"), {"Quantiles": [percentiles(1, math.nan, 3)]}),
    ],
)
def test_a_model_that_is_never_sound_gives_no_forecast(question, replies):
    with pytest.raises(Unusable, match="no valid"):
        forecast_of(question, scripted(**replies))


@given(st.tuples(st.dates(), st.dates(), st.dates()))
@settings(max_examples=40)
def test_a_date(days):
    question = asked("When will it open?", resolves="2024-12-31")
    forecast = forecast_of(question, scripted(Quantiles=[percentiles(*map(str, days))]))
    check(question, forecast)
    assert forecast.distribution.p10 >= question.as_of
    assert all(a.probability < b.probability for a, b in pairwise(forecast.binary_forecasts))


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


def test_one_stray_draw_does_not_carry_a_probability_and_shows_in_the_range():
    rare, likely = odds(0.02, 0.98), odds(0.98, 0.02)
    # The second draw is shown the options in the other order.
    chat = scripted(Estimate=[rare, likely, likely, rare])
    yes = forecast_of(asked("Will it pass?"), chat).scenarios[0]
    assert (yes.probability, yes.lowest_draw, yes.highest_draw) == (0.03, 0.02, 0.98)


def test_draws_of_a_tenth_of_a_percent_are_kept_and_shown_as_under_one_percent():
    question = asked("Will it pass?")
    forecast = forecast_of(question, scripted(Estimate=[odds(0.001, 0.999)]), draws=1)
    check(question, forecast)
    yes = forecast.scenarios[0]
    assert (yes.probability, yes.lowest_draw, yes.highest_draw) == (0.01, 0.001, 0.001)
    assert [draw.probabilities for draw in forecast.draws] == [(0.001, 0.999)] * 2
    assert percent(yes.lowest_draw) == "0.1%"
    shown = str(previews.forecast(forecast)["probabilities"])
    assert "Under 1%" in shown
    assert "Over 99%" in shown


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [
        (0, 0.0099, "Under 1%"),
        (0.001, 0.04, "Under 1% to 4%"),
        (0.01, 0.99, "1% to 99%"),
        (0.398, 0.401, "40%"),
        (0.95, 0.999, "95% to over 99%"),
        (0.991, 1, "Over 99%"),
    ],
)
def test_a_range_of_draws_in_words(low, high, words):
    assert percent_range(low, high) == words


@pytest.mark.parametrize(
    ("private", "calls"),
    [((), [range(8)]), ((1, 4), [(0, 2, 3, 5, 6, 7), (1, 4)]), (range(8), [range(8)])],
)
def test_public_claims_are_sorted_without_sight_of_private_ones(private, calls):
    question, chat = asked("Will it pass?"), scripted(Leans=[{"claims": {2: [1]}}])
    ids = frozenset(CLAIMS[n].claim_id for n in private)
    task = Task(question, frame_scenarios(question, [], None), CLAIMS, private_claim_ids=ids)
    leans = StatedOdds(task, 3, chat).leans()
    prompts = [request.messages[-1].content for request in chat.gateway.requests]
    read = [[n for n, claim in enumerate(CLAIMS) if claim.text in prompt] for prompt in prompts]
    assert read == [list(call) for call in calls]
    assert [lean.claim_id for lean in leans] == [claim.claim_id for claim in CLAIMS]
    assert [n for n, lean in enumerate(leans) if lean.towards] == [call[1] for call in calls]
