import json
import re
from pathlib import Path

import pytest

import dagster_project
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.builds import Usage
from tests.resources.llm.asking import thinking
from tests.sensors.helpers import launch, tick
from tests.standin.answers import task_of
from tests.support import KEY

GATES = ["plan", "evidence", "design", "clearance"]


def approvers(pack):
    return {
        g["gate"]: g["by"]
        for g in json.loads(Path(pack, "audits/approvals.json").read_text())["gates"]
    }


def test_an_unattended_run_passes_its_gates_by_policy(pack):
    assert approvers(pack) == dict.fromkeys(GATES, "policy")


@pytest.mark.slow
def test_four_gates_and_a_change_upstream_makes_the_later_approvals_lapse(user, standin):
    def go_through(result):
        met = []
        while result["state"] == "paused":
            met.append((result["gate"], "changed" in result["cause"]))
            assert "- " in Path(re.match(r"Read (\S+),", result["next_action"])[1]).read_text()
            assert (
                launch(user, "approve", "record_approval", key=KEY).success
                if len(met) == 2
                else user.json("approve", KEY)
            )
            result = json.loads(user.cli("run", KEY, "--json").stdout)
        return met, result

    first = user.ask("--guided", "--no-simulation", exit_code=4)
    assert {task_of(exchange.request) for exchange in standin.exchanges} == {"Plan"}
    user.json("approve", KEY, "--gate", "clearance", exit_code=2)
    met, sealed = go_through(first)
    assert met == [(gate, False) for gate in GATES]
    assert approvers(sealed["pack"]) == dict.fromkeys(GATES, "person")

    claim = user.json("why", KEY)["drivers"][0]
    user.json("review", KEY, "--reject-claim", claim, "--reason", "It is stale")
    paused = user.json("run", KEY, exit_code=4)
    assert not user.materialize("freeze_receipt").success
    assert (KeyFolder(Home(user.home), KEY).stop().gate, len(user.packs())) == ("evidence", 1)
    met, _ = go_through(paused)
    assert met == [(gate, True) for gate in GATES[1:]]


def run_the_queue(user):
    (request,) = tick(user, "run_queued_keys").run_requests
    user.materialize(tags=request.tags)
    return KeyFolder(Home(user.home), KEY).stop()


def test_one_cap_holds_across_gates_that_are_approved_in_dagster(user, standin):
    def spent():
        return Usage(**standin.usage).tokens

    standin.fault = thinking(lambda: 1_500)
    asked = user.ask("--guided", "--no-simulation", "--max-tokens", "16000", exit_code=4)
    on_the_plan = spent()
    assert launch(user, "approve", "record_approval", key=KEY).success
    assert (asked["gate"], "cap of 16,000 tokens" in run_the_queue(user).cause) == ("plan", True)
    assert launch(user, "review", "record_decisions", key=KEY, reason="To run it").success
    assert "cap of 16,000 tokens" in run_the_queue(user).cause
    user.json("clean")
    assert not user.materialize().success
    assert (
        on_the_plan < spent() == KeyFolder(Home(user.home), KEY).spending().total.tokens <= 16_000
    )

    assert user.json("run", KEY, exit_code=4)["gate"] == "evidence"  # the spent cap is lifted
    assert user.json("run", KEY, "--max-tokens", "5", exit_code=4)["gate"] == "evidence"
    user.json("approve", KEY)
    researched = spent()
    user.variables = {"FORECASTLE_MAX_TOKENS": "900000"}
    assert "cap of 5 tokens" in user.json("run", KEY, exit_code=4)["cause"]
    assert spent() == researched


def test_the_caps_of_the_ask_job_and_the_api_stay_with_their_keys(user, standin):
    home = Home(user.home)
    terms = {"file": str(user.question), "guided": True, "max_tokens": 7}
    assert launch(user, "ask", "register", **terms).success
    assert "cap of 7 tokens" in user.json("run", KEY, exit_code=4)["cause"]
    with user.acting():
        key = dagster_project.ask("Will it pass within a year?", docs=user.notes, max_tokens=8).key
    assert launch(user, "review", "record_decisions", key=key, reason="To run it").success
    user.materialize("research_plan", key=key, tags=KeyFolder(home, key).ticket().as_tags())
    assert "cap of 8 tokens" in KeyFolder(home, key).stop().cause
    assert not standin.exchanges


def test_a_cap_ends_when_its_key_is_sealed(returning_user):
    user, key_folder = returning_user, KeyFolder(Home(returning_user.home), KEY)
    assert launch(user, "ask", "register", file=str(user.question), max_tokens=0).success
    assert key_folder.cap()
    assert user.materialize("freeze_receipt").success
    assert not key_folder.cap()
    assert user.json("run", KEY, "--max-tokens", "0")["state"] == "sealed"
    assert not key_folder.cap()
