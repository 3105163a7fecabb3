import json
from collections import Counter

import dagster as dg
import psutil
import pytest

from assets.engine.orphans import CELERY_TASK_TAG, recover
from dagster_project.instance import open_instance
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from tests.slow import cluster
from tests.slow.serving import serving
from tests.support import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.longest]

DAYS = range(10, 13)  # one more than the workers


def is_with_celery(run):
    return CELERY_TASK_TAG in run.tags


def holds_a_key(worker):
    files = [f.path for child in psutil.Process(worker.pid).children() for f in child.open_files()]
    return any("/keys/" in path and path.endswith("/lock") for path in files)


def test_three_questions_over_two_workers_outlive_the_loss_of_one(user, standin):
    home, file = Home(user.home), user.folder / "questions.csv"
    asked = "Will Microsoft complete its acquisition of Activision Blizzard by {} October 2023?"
    rows = [f"q{day},{asked.format(day)},2023-08-31,{user.notes}" for day in DAYS]
    file.write_text("\n".join(["id,question,as_of,docs", *rows]))
    standin.latency = 0.2
    with cluster.servers() as addresses:
        user.variables = addresses | {"FORECASTLE_CONCURRENCY": "3"}
        assert user.cli("cluster").exit_code == 0
        cluster.queue(user, file, max_tokens=5_000_000, simulate=False)
        with serving(user), user.acting(), open_instance(home) as instance:
            wait_for(lambda: sum(map(is_with_celery, instance.get_runs())) == len(DAYS))
            recover(instance, home, at_once=True)  # it must spare those that wait for a worker
            with cluster.worker(user) as doomed, cluster.worker(user):
                wait_for(lambda: len(standin.exchanges) > 5 and holds_a_key(doomed), seconds=600)
                cluster.kill(doomed)
                wait_for(lambda: len(home.ledger.evaluation.rows()) == len(DAYS), seconds=600)
            assert "Postgres" in type(instance.run_storage).__name__
            failed = instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE]))
            assert is_with_celery(failed[0])
    assert len(failed) == 1
    assert sorted(row.key for row in home.ledger.evaluation.rows()) == home.key_names()
    for key in home.key_names():
        (pack,) = user.packs(key)
        assert user.json("verify", pack)["verified"]
    # Only the calls in flight at the kill were sent again. One may have been billed by then.
    paid = sum(not c.possible for key in home.key_names() for c in KeyFolder(home, key).charges())
    sent = Counter(json.dumps(exchange.request) for exchange in standin.exchanges)
    assert paid <= sent.total()
    assert len(sent) == len(list(user.home.glob("store/calls/*/*")))
    assert sent.total() - len(sent) <= 3
    assert standin.most_at_once == 3
    assert not list(user.home.rglob("*.db"))
