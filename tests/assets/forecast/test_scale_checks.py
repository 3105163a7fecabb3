"""A draw in the wrong unit is asked again or outvoted, and is never sealed."""

import pytest

from assets.forecast.scenarios import frame_scenarios
from resources.llm.errors import Unusable
from tests.assets.forecast.scripted import asked, check, forecast_of, percentiles, scripted

BILLIONS = asked("What will the price be?", range="50..100", unit="billion dollars")
GOOD, STRAY = percentiles(66, 69, 72), percentiles(66e9, 69e9, 72e9)


def prompts(chat):
    return [r.messages[-1].content for r in chat.gateway.requests if r.temperature]


def check_is_unmoved(question, forecast, reply):
    clean = forecast_of(question, scripted(Quantiles=[reply]))
    check(question, forecast)
    assert (forecast.distribution, forecast.scenarios) == (clean.distribution, clean.scenarios)


def test_the_model_is_told_the_unit_and_a_stray_draw_is_asked_again():
    chat = scripted(Quantiles=[GOOD, STRAY, GOOD, GOOD, GOOD])
    forecast = forecast_of(BILLIONS, chat)
    check_is_unmoved(BILLIONS, forecast, GOOD)
    assert (len(forecast.draws), forecast.disclosures) == (4, ())
    assert "The unit is: billion dollars" in prompts(chat)[0]
    assert "write 2,500,000,000 as 2.5" in prompts(chat)[0]
    assert "50 billion dollars to 100 billion dollars" in prompts(chat)[2]


@pytest.mark.parametrize("place", range(4))
def test_a_draw_or_critique_that_stays_astray_is_left_out_and_disclosed(place):
    chat = scripted(Quantiles=[GOOD] * place + [STRAY] * 3 + [GOOD] * (3 - place))
    forecast = forecast_of(BILLIONS, chat)
    check_is_unmoved(BILLIONS, forecast, GOOD)
    assert "Of the 4 draws, 1 had to be left out" in forecast.disclosures[0].text
    assert any("say: p10 66.0, p50 69.0, p90 72.0" in prompt for prompt in prompts(chat))


@pytest.mark.parametrize("place", range(4))
def test_a_stray_draw_inside_the_range_is_outvoted(place):
    question = asked("What will the price be?", range="0..100000000000", unit="$")
    chat = scripted(Quantiles=[STRAY] * place + [GOOD] * 2 + [STRAY] * (3 - place))
    forecast = forecast_of(question, chat)
    check_is_unmoved(question, forecast, STRAY)
    assert "1 had to be left out" in forecast.disclosures[0].text


def test_a_model_with_one_stray_draw_is_outvoted_by_the_ensemble():
    chats = scripted("one", Quantiles=[GOOD]), scripted("other", Quantiles=[STRAY])
    check_is_unmoved(BILLIONS, forecast_of(BILLIONS, *chats), GOOD)


@pytest.mark.parametrize(
    ("question", "replies"),
    [
        (BILLIONS, [STRAY]),
        (BILLIONS, [GOOD, *[STRAY] * 6]),
        (asked("How much?", range="50000000000..90000000000", unit="$"), [GOOD]),
        (asked("How much?", range="3..6", unit="%"), [percentiles(0.04, 0.0425, 0.045)]),
        (asked("How much?", range="3..6", unit="%"), [percentiles(400, 425, 450)]),
        (asked("How many jobs?", range="0..500"), [percentiles(-90, -50, 10)]),
    ],
)
def test_draws_that_are_mostly_in_another_scale_give_no_forecast(question, replies):
    with pytest.raises(Unusable, match="out of scale with the range") as stop:
        forecast_of(question, scripted(Quantiles=replies))
    assert "`unit`" in stop.value.next_actions[0]


def test_draws_far_outside_the_range_are_published():
    forecast = forecast_of(BILLIONS, scripted(Quantiles=[percentiles(900, 2_000, 5_000)]))
    assert dict(forecast.distribution) == {"p10": 900, "p50": 2_000, "p90": 5_000}
    assert (forecast.ranked[0], forecast.disclosures) == (forecast.scenarios[-1], ())


def test_what_may_be_a_slip_is_queried_once():
    share, fraction = asked("How much?", range="0..100", unit="%"), percentiles(0.66, 0.69, 0.72)
    assert forecast_of(share, scripted(Quantiles=[fraction, GOOD])).distribution.p50 == 69
    assert forecast_of(share, scripted(Quantiles=[fraction])).distribution.p50 == 0.69
    years = [percentiles(*[f"{year}-06-01"] * 3) for year in (2023, 2024)]
    opening = asked("When will it open?", resolves="2024-12-31")
    assert str(forecast_of(opening, scripted(Quantiles=years)).distribution.p50) == "2024-06-01"


@pytest.mark.parametrize(
    ("question", "slip"),
    [
        (asked("How much?", unit="billion dollars"), {"low": 50e9, "high": 100e9}),
        (asked("How much?"), {"low": 50e9, "high": 100e9, "unit": "billion dollars"}),
        (asked("How much?", thresholds=("70",)), {"low": 50e9, "high": 100e9}),
        (asked("How many ships?"), {"low": 0.05, "high": 0.1, "unit": "thousand"}),
    ],
)
def test_a_range_that_a_model_frames_in_another_scale_is_asked_again(question, slip):
    chat = scripted(Frame=[slip, {"low": 50, "high": 100}])
    assert frame_scenarios(question, [], chat).span == (50, 100)
