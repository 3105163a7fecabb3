import json
import re
from collections import Counter
from pathlib import Path

import pytest

from assets.simulation.summary import summarise
from assets.simulation.world import project
from resources.llm.errors import Unusable
from resources.oasis import runner
from schemas.base import sha256
from schemas.stops import Pause
from tests.assets.simulation.stage import council, play
from tests.resources.llm.asking import saying
from tests.standin.answers import completion, task_of
from tests.standin.server import Response, error
from tests.support import KEY, read_jsonl

SECRET = """---
title: Board note
author: Microsoft
published: 2023-08-30
---
CONFIDENTIAL

We expect to complete the acquisition of Activision Blizzard soon, under the code name Zanzibar.
"""


def agent_requests(server):
    return [e.request for e in server.exchanges if task_of(e.request) == "tools"]


def test_half_the_cast_acts_on_each_platform_and_every_actor_is_accounted_for(pack):
    actions = read_jsonl(pack / "simulation/actions.jsonl")
    turns = Counter((action["round"], action["platform"]) for action in actions)
    assert turns == {(n, p): size for n in (1, 2, 3) for p, size in [("twitter", 3), ("reddit", 2)]}
    assert any(action["target_author"] and not action["failure"] for action in actions)
    (path,) = json.loads((pack / "simulation/world-state.json").read_text())["trajectories"]
    assert [sum(step["accounting"].values()) for step in path["steps"]] == [5, 5, 5]
    page = (pack / "report.html").read_text()
    assert (
        set(re.findall(r'id="(sim-\S+)"', page))
        >= set(re.findall(r'href="#(sim-\S+)"', page))
        > set()
    )


def test_agents_get_their_sealed_roles_and_the_calendar_but_no_probability(first_run, publication):
    findings, _ = publication
    roles, requests = findings.simulation_config.roles, agent_requests(first_run.server)
    assert {r["messages"][0]["content"] for r in requests} == {r.system_message for r in roles}
    assert findings.simulation_run.attested == {
        role.actor_id: sha256(role.system_message.encode()) for role in roles
    }
    scenes = [request["messages"][1]["content"] for request in requests]
    assert all("Due about now" in scene and "Opinion has" in scene for scene in scenes[-5:])
    for period in findings.simulation_config.rounds:
        due = [re.findall(r"Due about now.*?: (.*)", s) for s in scenes if f"is {period.day}" in s]
        assert {tuple(found) for found in due} == {tuple(item.text for item in period.news)}
    told = " ".join(message["content"] for request in requests for message in request["messages"])
    assert not re.search(r"\d\s?%|\b0\.\d", told)


@pytest.mark.slow
def test_a_private_fact_reaches_only_the_actor_who_knows_it(user, standin):
    (user.notes / "board.md").write_text(SECRET)

    def blurt_it_out(request):
        if (
            task_of(request) == "tools"
            and len(request["messages"]) == 2
            and "Zanzibar" in str(request)
        ):
            body, words = completion(request), json.dumps({"content": "We call it Zanzibar."})
            call = {"function": {"name": "create_post", "arguments": words}}
            body["choices"][0]["message"] = {"tool_calls": [call]}
            return Response(body)
        return None

    standin.fault = blurt_it_out
    pack = Path(user.ask()["pack"])
    knowing = [r for r in agent_requests(standin) if "Zanzibar" in str(r["messages"])]
    assert knowing
    assert all("You are Microsoft" in request["messages"][0]["content"] for request in knowing)
    assert any("gives away" in request["messages"][-1]["content"] for request in knowing)
    assert "Zanzibar" not in (pack / "simulation/actions.jsonl").read_text()


@pytest.mark.parametrize(
    "edit", [(b"You speak for", b"You speak against"), (b"2024-01-02", b"2024-01-09")]
)
def test_the_child_refuses_an_edited_role_or_config(chat, standin, monkeypatch, edit):
    monkeypatch.setattr(
        runner,
        "write_config",
        lambda config, path: path.write_bytes(config.to_bytes().replace(*edit)),
    )
    with pytest.raises(Pause, match="does not match its seal"):
        play(council(), chat)
    assert not standin.exchanges


@pytest.mark.slow
def test_a_seed_has_one_trace_however_it_is_interrupted_and_is_played_once(
    chat_with, standin, tmp_path
):
    whole = play(council(6, 5), chat_with(concurrency=1))
    for stored in [*tmp_path.glob("store/calls/*/*"), *tmp_path.glob("store/checkpoints/*/*")]:
        stored.unlink()
    standin.fault = lambda request: "It is 2024-01-03" in str(request) and error(402, "No credit")
    with pytest.raises(Pause):
        play(council(6, 5), chat_with())
    standin.fault = None
    config = council(6, 5, seeds=(0, 1))
    both = play(config, chat_with())
    assert (both.actions[:30], both.commitments[:30]) == (whole.actions, whole.commitments)
    ending = project(config, both).endings[0]
    assert ending.lowest < ending.mean < ending.highest
    standin.fault = lambda request: error(402, "No credit")
    for stored in tmp_path.glob("store/calls/*/*"):
        stored.unlink()
    assert play(config, chat_with()) == both


def test_thirty_rounds_with_junk_after_the_fifth(chat, standin):
    def junk_later_on(request):
        is_late = task_of(request) == "tools" and not re.search(
            "It is 2024-01-0[1-5]", str(request)
        )
        return is_late and saying("%%% junk")(request)

    standin.fault = junk_later_on
    config = council(4, 30)
    run = play(config, chat)
    assert (summarise(config, run).rounds, summarise(config, run).failed_rounds) == (8, 3)
    assert "stopped at round 8 of 30" in run.disclosures[1].text
    (path,) = project(config, run).trajectories
    assert not path.has_converged
    assert {step.shares for step in path.steps[4:]} == {path.steps[4].shares}


def test_a_simulation_in_which_no_agent_acts_is_no_success(chat, standin):
    standin.fault = saying("I would rather not.")
    with pytest.raises(Unusable, match="`simulate=false`"):
        play(council(), chat)


def test_a_fork_makes_no_research_call_and_is_compared_with_its_base(returning_user, standin):
    user, event = returning_user, "The CMA rejects the new deal on 20 September 2023."
    for note in user.notes.iterdir():
        note.unlink()
    what_if = (
        "fork",
        KEY,
        "blocked",
        "--event",
        event,
        "--actor",
        "microsoft",
        "--change",
        "It gives up.",
    )
    result = user.json(*what_if)
    assert (result["key"], result["state"]) == (f"{KEY}~blocked", "sealed")
    assert {"claims", "ontology", "knowledge_graph"} <= set(result["reused"])
    of_the_report = {"Argument", "SupportRulings", "Interviews", None}
    asked = {task_of(exchange.request) for exchange in standin.exchanges}
    assert asked - of_the_report == {"tools", "Stances", "Estimate"}
    prompts = [str(request["messages"]) for request in agent_requests(standin)]
    assert all((event in prompt) == ("It is 2023-09-16" in prompt) for prompt in prompts)
    assert sum(event in prompt for prompt in prompts) == 5
    assert all(("It gives up." in p) == ("You are Microsoft" in p) for p in prompts)
    report = Path(result["pack"], "report.md").read_text()
    assert "A conditional forecast" in report
    assert "## Compared with the base" in report
    assert user.json("verify", result["pack"])["verified"]
    assert user.json(*what_if)["built"] == []
    assert [due["key"] for due in user.json("resolve")["due"]] == [KEY]
    assert (
        "something else"
        in user.json("fork", KEY, "blocked", "--event", "Else", exit_code=2)["error"]
    )
    assert "its base" in user.json("run", result["key"], "--depth", "deep", exit_code=2)["error"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("fork", KEY, "../x", "--event", "It fails."),
        ("fork", KEY, "x"),
        ("fork", f"{KEY}:r9", "x", "--event", "It fails."),
        ("fork", KEY, "x", "--event", "It fails.", "--on", "2020-01-01"),
        ("interview", KEY, "Nobody", "Why?"),
    ],
)
def test_bad_input_registers_nothing(first_run, arguments):
    assert first_run.json(*arguments, exit_code=2)["next_action"]
    assert len(first_run.json("status")) == 1


def test_one_several_or_all_actors_can_be_interviewed(returning_user, standin):
    for whom, number in (("microsoft", 1), ("Microsoft, CMA", 2), ("all", 5)):
        answers = returning_user.json("interview", KEY, whom, "What next?")["answers"]
        assert [(bool(one["answer"]), one["simulated"]) for one in answers] == [
            (True, True)
        ] * number
    assert len(standin.exchanges) == 5
    assert returning_user.state() == "sealed"
