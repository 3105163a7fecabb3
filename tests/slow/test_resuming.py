"""Paid work survives whatever ends a run."""

import json
import random
import signal
import threading
import time
from collections import Counter

import dagster as dg
import pytest

from dagster_project.instance import open_instance
from resources.storage.home import Home
from tests.standin.answers import task_of
from tests.support import KEY, wait_for

pytestmark = pytest.mark.slow


def recordings(user):
    return len(list(user.home.glob("store/calls/*/*")))


@pytest.mark.longest
def test_ten_kills_at_random_moments_end_in_the_same_content(user, standin, first_run):
    chance, total = random.Random(3), first_run.server.usage["model_calls"]
    standin.latency = 0.3
    ask = ("forecastle", "ask", "--file", user.question, "--depth", "quick")
    # Each kill comes a random time after a random amount of progress, so they fall all through it.
    milestones = sorted(chance.sample(range(total + 24), 10))
    for milestone in milestones:
        with user.start(*ask) as process:
            started = time.monotonic()
            wait_for(
                lambda m=milestone: (
                    recordings(user) + len(user.content_digests()) >= m or process.poll()
                )
            )
            time.sleep(
                chance.uniform(0, 0.3) + (time.monotonic() - started < 1) * chance.uniform(2, 6)
            )
            process.kill()
        assert process.returncode == -signal.SIGKILL
    time.sleep(2 * standin.latency)  # lets the server finish with the last victim
    stored, sent = recordings(user), len(standin.exchanges)
    assert user.json("run", KEY)["state"] == "sealed"
    assert len(standin.exchanges) - sent == total - stored
    assert recordings(user) == total
    assert user.content_digests() == first_run.content_digests()
    assert user.json("verify", user.packs()[-1])["verified"]
    assert list((user.home / "staging").iterdir()) == []
    with open_instance(Home(user.home)) as instance:
        assert not instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED]))


def test_ctrl_c_keeps_the_calls_that_were_in_flight(returning_user, standin):
    user, in_flight = returning_user, threading.Event()
    standin.fault = lambda request: (in_flight.set(), time.sleep(2))[0]
    with user.start("forecastle", "run", KEY, "--seed", "5", "--json") as process:
        wait_for(in_flight.is_set)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
    assert (result["state"], result["usage"]["model_calls"]) == ("paused", len(standin.exchanges))
    standin.fault = None
    user.json("run", KEY)
    assert set(Counter(json.dumps(e.request) for e in standin.exchanges).values()) == {1}


def test_two_runs_of_one_key_cannot_corrupt_it(user, standin, first_run):
    ask = ("forecastle", "ask", "--file", user.question, "--depth", "quick")
    processes = [user.start(*ask), user.start(*ask)]
    for process in processes:
        process.communicate(timeout=300)
    assert sorted(process.returncode for process in processes) == [0, 4]
    assert standin.usage == first_run.server.usage
    assert user.content_digests() == first_run.content_digests()


def test_a_run_killed_in_round_three_resumes_to_the_same_trace(user, standin, first_run):
    in_round_three = threading.Event()

    def hang(request):
        if task_of(request) == "tools" and "It is 2023-10-02" in str(request):
            in_round_three.set()
            time.sleep(3)

    standin.fault = hang
    with user.start("forecastle", "ask", "--file", user.question, "--depth", "quick") as process:
        wait_for(in_round_three.is_set)
        process.kill()
    standin.fault = None
    time.sleep(3)
    for recording in user.home.glob("store/calls/*/*"):  # the checkpoint alone must do
        if json.loads(recording.read_text())["tool_calls"]:
            recording.unlink()
    standin.exchanges.clear()
    assert "Going on after round 2" in user.cli("run", KEY).stderr
    assert sum(task_of(exchange.request) == "tools" for exchange in standin.exchanges) == 5
    assert user.content_digests() == first_run.content_digests()
