import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.common.deadlines import deadline_in
from assets.common.numbers import amounts_in
from assets.common.quantities import quantity_for
from assets.forecast.scenarios import frame_scenarios
from schemas.quantities import spelt
from schemas.stops import BadInput
from tests.assets.forecast.scripted import asked, scripted


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Will it pass?", "options"),
        ("法案会在六月底前通过吗？", "options"),
        ("How many seats will the party win?", "number"),
        ("What will the unemployment rate be in June?", "number"),
        ("What share of the vote will she get?", "number"),
        ("When will the bridge open?", "date"),
        ("By what date will the bridge open?", "date"),
        ("Who will be the next chair?", "open"),
        ("When the board meets in June, will it agree?", "options"),
        ("What is the probability that it passes?", "options"),
        ("What will be the outcome of the debt ceiling talks?", "open"),
        ("What will be the closing price of gold?", "number"),
        ("What will the bank do with its rate?", "open"),
    ],
)
def test_the_wording_gives_the_kind(text, kind):
    assert asked(text, resolves="2024-12-31").kind == kind


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Will it close by 18 October 2024?", "2024-10-18"),
        ("Will it close by June 30?", "2024-06-30"),
        ("Will it close by 1 February?", "2025-02-01"),
        ("Will it close before July 2024?", "2024-06-30"),
        ("Will it close in Q3 2025?", "2025-09-30"),
        ("Will sales in 2025 beat those of 2023?", "2025-12-31"),
        ("Will it close in April?", "2024-04-30"),
        ("Will she announce a 2028 run by june 2026?", "2026-06-30"),
        ("Will gold hit 2100 by 6/30/2026?", "2026-06-30"),
        ("Will it close by mid-2026?", "2026-06-30"),
        ("Will gold go above 2100, or cost $2050?", None),
        ("Will the 2019 ruling be overturned?", None),
    ],
)
def test_a_question_names_its_own_deadline(text, day):
    assert deadline_in(text, date(2024, 3, 1)) == (day and date.fromisoformat(day))


@given(st.decimals(-(10**9), 10**9, places=3), st.sampled_from([None, "%", "$", "seats"]))
def test_a_spelt_number_reads_back(number, unit):
    assert quantity_for(spelt(float(number), unit), asked("How much?")) == float(number)


@pytest.mark.parametrize(
    ("text", "typed", "number"),
    [
        ("How much?", "2.5 bn", 2.5e9),
        ("How much?", "3.5万", 35_000),
        ("How much?", "-$2 crore", -2e7),
        ("How many users?", "5m", 5e6),
        ("How many percentage points?", "25bp", 0.25),
        ("How much?", "$5MM", 5e6),
        ("How much?", "1e6", 1e6),
        ("How many billion dollars?", "68.7bn", 68.7),
    ],
)
def test_a_scale_is_read(text, typed, number):
    assert quantity_for(typed, asked(text)) == number


@pytest.mark.parametrize(
    ("typed", "unit", "span"),
    [
        ("2..5 billion", None, (2e9, 5e9)),
        ("$2-5bn", None, (2e9, 5e9)),
        ("-2 to 5 million", "USD", (-2e6, 5e6)),
        ("500 million..2 billion", None, (5e8, 2e9)),
        ("2..5 billion", "USD billion", (2, 5)),
        ("900m..2.5bn", "$bn", (0.9, 2.5)),
        ("2..5亿", "亿元", (2, 5)),
        ("2k..5k", "cases per million", (2000, 5000)),
        ("25..50bp", "%", (0.25, 0.5)),
        ("0.25%..75 bps", "basis points", (25, 75)),
        ("5..9m", "m", (5, 9)),
    ],
)
def test_a_range_is_read_in_the_questions_unit(typed, unit, span):
    assert asked("How much?", range=typed, unit=unit).span == span


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"range": "500..2 billion"}, "out of all scale"),
        ({"range": "2..5 billion", "unit": "millions"}, "could be in the question's unit"),
        ({"range": "2..5 billion", "thresholds": ("3",)}, "out of all scale"),
        ({"range": "25..50bp"}, "has no unit"),
        ({"range": "5..9m"}, "a scale or a unit"),
        ({"range": "5..9m", "unit": "metres"}, "a scale or a unit"),
        ({"range": "5..9 km", "unit": "miles"}, "not in the question's unit"),
        ({"range": "€5..€9", "unit": "USD"}, "not in the question's unit"),
        ({"range": "5..9%", "unit": "seats"}, "not in the question's unit"),
        ({"range": "1..2 thousand million"}, "is not a number"),
    ],
)
def test_a_number_with_two_readings_is_refused(fields, cause):
    with pytest.raises(BadInput, match=cause):
        asked("How much?", **fields)


def test_a_count_has_whole_bands_from_zero():
    framed = frame_scenarios(asked("How many cuts?", range="0-3"), [], None)
    assert framed.names == ("0", "1", "2", "3 or more")


@given(st.text("0123456789 ,.-$kmQ2Mayin before"))
def test_any_text_has_amounts_and_perhaps_a_deadline(text):
    assert all(amount >= 0 for amount in amounts_in(text))
    assert (deadline_in(text, date(2024, 3, 1)) or date.max) >= date(2024, 3, 1)


@pytest.mark.parametrize(
    "fields",
    [
        {"range": "5..3"},
        {"range": "5"},
        {"range": "3,5..4"},
        {"range": "1..2", "options": ("a", "b")},
    ],
)
def test_a_bad_scale_is_refused(fields):
    with pytest.raises(BadInput):
        asked("How many?", **fields)


def test_an_open_question_gets_a_residual_and_only_further_questions_that_add_something():
    named = [{"name": n, "criteria": f"The board names {n}."} for n in ("Ann", "Bo", "Cy")]
    further = [
        {"question": "Will the chair be an insider?", "true_in": [1, 2]},
        {"question": "Will the chair be an outsider?", "true_in": [3, 4]},
        {"question": "Will there be a chair?", "true_in": [1, 2, 3, 4]},
        {"question": "Will it rain in Oslo?", "true_in": [1, 3]},
        {"question": "Will the chair be tall?", "true_in": [2, 3, 9]},
    ]
    overlapping = {"scenarios": [*named, {"name": "Other", "criteria": "Anyone else is named."}]}
    chat = scripted(
        Frame=[overlapping, {"scenarios": named, "further": further, "source": "The board"}]
    )
    framed = frame_scenarios(asked("Who will be the chair in 2025?"), [], chat)
    assert framed.names == ("Ann", "Bo", "Cy", "None of these")
    assert [p.scenarios for p in framed.propositions] == [("Ann", "Bo")]
    assert (framed.resolves, framed.resolution_source) == (date(2025, 12, 31), "The board")
    assert not framed.disclosures


def test_a_missing_date_is_assumed_and_disclosed():
    framed = frame_scenarios(asked("Will it pass?"), [], None)
    assert framed.resolves == date(2024, 12, 31)
    assert "one was assumed" in framed.disclosures[0].text


@pytest.mark.parametrize(
    ("text", "flag"),
    [("Who wins?", "--option"), ("How many seats?", "--range"), ("When is it?", "--range")],
)
def test_the_local_model_asks_for_what_it_cannot_frame(user, text, flag):
    refusal = user.json("ask", text, "--docs", user.notes, "--model", "local", exit_code=2)
    assert flag in refusal["next_action"]


@pytest.mark.slow
def test_a_date_question_is_sealed_resolved_and_scored(user):
    question = "When will Microsoft complete its acquisition of Activision Blizzard?"
    terms = ("--docs", user.notes, "--as-of", "2023-08-31", "--no-simulation", "--depth", "quick")
    result = user.json("ask", question, *terms)
    forecast = json.loads(Path(result["pack"], "forecast.json").read_text())
    assert forecast["distribution"]["p10"] < forecast["distribution"]["p90"]
    assert "The central estimate is" in Path(result["pack"], "report.md").read_text()
    user.json("predict", result["key"], "2023-09-20", "2023-10-15", "2024-01-10")
    (row,) = user.json("resolve", result["key"], "13 October 2023")["resolved"]
    assert row["scenario"] == forecast["scenarios"][0]["name"]
    scores = user.json("score")
    assert scores["live"]["arms"] == []
    machine, own = (arm["crps"]["days"]["mean"] for arm in scores["evaluation"]["arms"])
    assert own < machine
