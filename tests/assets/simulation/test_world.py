import math
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.simulation.commitments import ModelReader, NliReader
from assets.simulation.schedule import periods
from assets.simulation.summary import summarise
from assets.simulation.world import next_shares
from schemas.simulation import Action, Commitment, SimulationRun
from tests.assets.forecast.scripted import scripted
from tests.assets.simulation.stage import council

NAMES = ("yes", "no")


def said(actor, scenario=None, weight=1, number=1):
    status = "committed" if scenario else "silent"
    whose = {
        "seed": 0,
        "round": number,
        "actor_id": f"act_{actor}",
        "action_ids": [f"{actor}.{number}"],
    }
    return Commitment(status=status, scenario=scenario, weight=weight, **whose)


def did(actor, action="create_post", number=1, target=None, failure=None, text="For the plan."):
    where = {"seed": 0, "round": number, "day": date(2024, 1, number), "platform": "twitter"}
    whose = {"action_id": f"{actor}.{number}", "actor_id": f"act_{actor}", "target_author": None}
    return Action(action=action, text=text, failure=failure, target_id=target, **where, **whose)


@given(st.lists(st.lists(st.tuples(st.sampled_from([None, *NAMES]), st.floats(0, 1)), min_size=1)))
def test_shares_stay_coherent_and_only_commitments_move_them(rounds):
    shares = [0.5, 0.5]
    for votes in rounds:
        after = next_shares(shares, [said(0, *vote) for vote in votes], NAMES)
        assert math.isclose(sum(after), 1)
        assert all(0 < share < 1 for share in after)
        assert after == shares or any(scenario for scenario, _ in votes)
        shares = after


def test_a_lone_voice_does_not_carry_the_world():
    shares = [0.5, 0.5]
    for _ in range(17):
        shares = next_shares(shares, [said(0, "yes"), *map(said, range(1, 20))], NAMES)
    assert shares[0] == pytest.approx(0.608, abs=0.001)


@given(st.integers(0, 4000), st.integers(1, 200))
def test_the_rounds_cover_the_horizon(days, rounds):
    first = date(2024, 1, 1)
    laid = periods(first, first + timedelta(days), rounds)
    covered = {start + timedelta(n) for start, end in laid for n in range((end - start).days + 1)}
    assert (len(laid), covered) == (rounds, {first + timedelta(n) for n in range(days + 1)})


def test_each_status_has_its_cause():
    actions = [did(0), did(1), did(2), did(3, "do_nothing"), did(4, failure="junk")]
    reply = {
        "stances": [
            {"actor": 1, "outcome": 2, "magnitude": 9, "confidence": 0.5},
            {"actor": 2, "outcome": None},
        ]
    }
    found = ModelReader(council(5), scripted(Stances=[reply]), None).commitments(actions, 1)
    assert [one.status for one in found] == [
        "committed",
        "abstained",
        "missing",
        "silent",
        "failed",
    ]
    assert (found[0].scenario, found[0].weight) == ("no", 0.5)
    unread = ModelReader(council(5), scripted(Stances=[{}]), None).commitments(actions, 1)
    assert [one.status for one in unread] == ["failed", "failed", "failed", "silent", "failed"]


def test_the_summary_tells_who_moved_and_who_stood_together():
    actions = [did(0), did(1), did(2), did(1, "like_post", 2, "0.1"), did(2, "like_post", 2, "0.1")]
    sides = [said(0, "yes"), said(1, "no"), said(2, "no"), said(1, "yes", number=2)]
    summary = summarise(council(3), SimulationRun(actions=actions, commitments=sides))
    assert [(m.actor_id, m.round, m.before, m.action_ids) for m in summary.moves] == [
        ("act_1", 2, "no", ("1.2",))
    ]
    assert [(c.scenario, c.actor_ids) for c in summary.coalitions] == [("yes", ("act_0", "act_1"))]
    assert [step.actor_ids for step in summary.paths["yes"]] == [("act_0",), ("act_1",)]


@pytest.mark.parametrize(
    ("topic", "posts"),
    [
        (
            "Will the mayor approve the harbour plan by June?",
            {
                "I will approve the harbour plan.": "yes",
                "I will veto the harbour plan.": "no",
                "The harbour plan costs 3 million.": None,
                "Lovely weather today.": None,
            },
        ),
        (
            "Will the union call off the strike?",
            {"We will end the strike tomorrow.": "yes", "The strike will go on.": "no"},
        ),
    ],
)
def test_with_no_key_a_post_commits_by_its_meaning(encoders, topic, posts):
    actions = [did(actor, text=text) for actor, text in enumerate(posts)]
    found = NliReader(council(len(posts), topic=topic), None, encoders).commitments(actions, 1)
    assert [one.scenario for one in found] == list(posts.values())
