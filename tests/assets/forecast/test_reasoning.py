"""How a capable model's draws reason, settle a question, branch and disagree."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.common.probabilities import normalise
from assets.forecast.scenarios import frame_scenarios
from assets.forecast.stated_odds import StatedOdds
from assets.forecast.task import Task
from schemas.forecast import Branch, sum_of
from schemas.markets import Market, MarketSnapshot, Match
from schemas.research import KeyFigure
from tests.assets.forecast.scripted import asked, check, forecast_of, odds, scripted
from tests.resources.llm.asking import CLAIMS

QUESTION = asked("Will the bridge open by 30 June 2024?")
TASK = Task(QUESTION, frame_scenarios(QUESTION, [], None), CLAIMS)


def prompts_of(chat):
    requests = [r for r in chat.gateway.requests if r.json_schema["title"] == "Estimate"]
    return [request.messages[-1].content for request in requests]


def settling(option, *probabilities):
    return odds(*probabilities) | {"settled": {"passage": 1, "option": option}}


def test_each_draw_has_its_own_approach_and_keeps_its_reasoning():
    chat = scripted(Estimate=[odds(0.5, 0.5) | {"reasoning": "Time is short.", "crux": "When?"}])
    draws = forecast_of(QUESTION, chat, draws=5).draws[:5]
    assert len({prompt.rpartition("Your approach")[2] for prompt in prompts_of(chat)[:5]}) == 5
    assert {(draw.reasoning, draw.crux) for draw in draws} == {("Time is short.", "When?")}


def test_the_brief_has_exact_quotes_figures_gaps_and_what_is_superseded():
    first = CLAIMS[0]
    task = replace(
        TASK,
        quotes={first.claim_id: "Costs reached $4 million."},
        superseded=frozenset([first.claim_id]),
        figures=[
            (KeyFigure(name="cost", value="$4 million"), first),
            (KeyFigure(name="toll"), None),
        ],
        gaps=["Who objects?"],
    )
    StatedOdds(task, 1, chat := scripted(Estimate=[odds(0.5, 0.5)])).estimates()
    (prompt,) = prompts_of(chat)
    assert "Costs reached $4 million. [since superseded]" in prompt
    assert "Latest cost: $4 million, in passage" in prompt and "Latest toll: not found" in prompt
    assert "no answer to: Who objects?" in prompt and "in 181 days" in prompt


def test_the_probability_follows_a_settled_question_whatever_the_market_says():
    # The options are rotated in every other draw.
    replies = [settling(2, 0.2, 0.8), settling(1, 0.8, 0.2), settling(2, 0.2, 0.8), odds(0.2, 0.8)]
    market = Market(exchange="manifold", market_id="m", question="", rules="", url="", closes=None)
    snapshot = MarketSnapshot(
        matches=(Match(market=market, scenario="yes", price=0.6, is_thin=False),)
    )
    forecast = forecast_of(QUESTION, scripted(Estimate=replies), snapshot=snapshot)
    check(QUESTION, forecast)
    assert (forecast.settled.scenario, forecast.ranked[0].name) == ("no", "no")
    assert forecast.ranked[0].probability == 0.98


def test_one_draw_alone_settles_nothing():
    replies = [settling(1, 0.6, 0.4), *[odds(0.5, 0.5)] * 3]
    assert forecast_of(QUESTION, scripted(Estimate=replies)).settled is None


def test_code_sums_the_branches_in_place_of_the_stated_odds():
    branches = [
        {"condition": "It floods", "chance": 0.25, "probabilities": {1: 0.2, 2: 0.8}},
        {"condition": "It is dry", "chance": 0.75, "probabilities": {1: 0.8, 2: 0.2}},
    ]
    (draw,) = StatedOdds(
        TASK, 1, scripted(Estimate=[odds(0.1, 0.9) | {"branches": branches}])
    ).estimates()
    assert draw.probabilities == pytest.approx((0.65, 0.35))


@given(st.lists(st.tuples(*[st.floats(0.01, 1)] * 3), min_size=2, max_size=4))
def test_a_sum_of_branches_is_a_distribution_within_their_range(rows):
    chances = normalise([row[0] for row in rows])
    branches = [
        Branch(condition="", chance=chance, probabilities=normalise(row[1:]))
        for chance, row in zip(chances, rows, strict=True)
    ]
    total, own = sum_of(branches), [branch.probabilities[0] for branch in branches]
    assert sum(total) == pytest.approx(1)
    assert min(own) - 1e-9 <= total[0] <= max(own) + 1e-9


def test_draws_that_disagree_are_made_again_with_what_a_search_on_their_crux_finds():
    found = CLAIMS[0].model_copy(update={"claim_id": "clm_ff", "text": "The permit was refused."})
    queries = []
    task = replace(TASK, search=lambda query: queries.append(query) or [found])
    first = [
        odds(0.9, 0.1) | {"crux": "Is there a permit?", "reasoning": "Work is ahead."},
        odds(0.8, 0.2),
    ]
    chat = scripted(Estimate=first, Again=[odds(0.3, 0.7), odds(0.8, 0.2)])
    draws = StatedOdds(task, 2, chat).estimates()
    assert queries == ["Is there a permit?"]
    assert [found.text in prompt for prompt in prompts_of(chat)] == [False, False, True, True]
    assert "They argued: Work is ahead." in prompts_of(chat)[3]
    assert [draw.probabilities[0] for draw in draws] == pytest.approx([0.3, 0.2])


def test_draws_that_agree_are_not_made_again():
    StatedOdds(TASK, 2, chat := scripted(Estimate=[odds(0.6, 0.4), odds(0.45, 0.55)])).estimates()
    assert len(prompts_of(chat)) == 2
