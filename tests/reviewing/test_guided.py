import json
import re
from pathlib import Path

import pytest

from resources.home import Home
from tests.standin.answers import task_of
from tests.support import KEY
from tests.watching.helpers import launch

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
    assert (Home(user.home).slot(KEY).stop().gate, len(user.packs())) == ("evidence", 1)
    met, _ = go_through(paused)
    assert met == [(gate, True) for gate in GATES[1:]]
