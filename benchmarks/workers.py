"""Throughput on a cluster: one worker against two, and 100 questions against 10.

Each trial has a home of its own, in which the documents are already read and embedded. The clock
runs from the `ask` job to the last ledger row, with the daemon and the workers already up.
"""

import csv
import json
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import date, timedelta
from pathlib import Path

from resources.storage.home import Home
from tests.slow import cluster
from tests.slow.serving import serving
from tests.standin import StandIn
from tests.support import User, wait_for

LATENCY_SECONDS = 1
CALLS_AT_ONCE = "20"  # no run makes more than 10, so a worker never waits for the other's seats
QUESTION = "Will Microsoft complete its acquisition of Activision Blizzard by {}?"


def trial(workers: int, questions: int, indexed: Path) -> dict[str, float]:
    with ExitStack() as stack:
        server = stack.enter_context(StandIn())
        user = User(Path(stack.enter_context(tempfile.TemporaryDirectory())), server.url)
        limits = {"FORECASTLE_CONCURRENCY": CALLS_AT_ONCE, "OMP_NUM_THREADS": "1"}
        user.variables = stack.enter_context(cluster.servers()) | limits
        for kind in ("extractions", "readings"):
            shutil.copytree(indexed / "store" / kind, user.home / "store" / kind)
        assert user.run("forecastle", "cluster").returncode == 0
        stack.enter_context(serving(user))
        for _ in range(workers):
            stack.enter_context(cluster.worker(user))
        run(user, range(-workers, 0))  # so that each worker has loaded its models
        server.latency, started = LATENCY_SECONDS, time.perf_counter()
        server.exchanges.clear()
        run(user, range(questions))
        seconds = round(time.perf_counter() - started)
        print(f"{questions} questions, {workers} at a time: {seconds} s", file=sys.stderr)
        return {"seconds": seconds, **server.usage}


def run(user: User, numbers: range) -> None:
    ledger = Home(user.home).ledger.evaluation
    wanted = len(ledger.rows()) + len(numbers)
    with (file := user.folder / "questions.csv").open("w") as rows:
        asked = [QUESTION.format(date(2023, 10, 1) + timedelta(number)) for number in numbers]
        csv.writer(rows).writerows([["question"], *([text] for text in asked)])
    cluster.queue(user, file, docs=[str(user.notes)], as_of="2023-08-31", simulate=False)
    wait_for(lambda: len(ledger.rows()) == wanted, seconds=120 * len(numbers))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, StandIn() as standin:
        first = User(Path(folder), standin.url)
        first.run("forecastle", "ask", "--file", first.question, "--no-simulation")
        one, two, hundred = (trial(*terms, first.home) for terms in ((1, 10), (2, 10), (2, 100)))
    figures = {
        "one worker, 10 questions": one,
        "two workers, 10 questions": two,
        "two workers, 100 questions": hundred,
        "throughput of two over one": round(one["seconds"] / two["seconds"], 2),
        "100 over 10": {name: round(hundred[name] / two[name], 2) for name in two},
    }
    print(json.dumps(figures, indent=2))
