"""What was written against a release, or stored by one, goes on working."""

import json
import tarfile
from pathlib import Path

import pytest

from dagster_project import load_forecast
from resources.home import Home
from tests.promises import interface
from tests.promises.old_home import FOLDER
from tests.support import KEY


def test_nothing_leaves_the_interface_and_all_that_joins_it_is_recorded():
    recorded, now = set(interface.SNAPSHOT.read_text().splitlines()), set(interface.current())
    assert recorded - now == set(), "programs may rely on these: put them back"
    assert now - recorded == set(), "run `python -m tests.promises.interface`"


@pytest.fixture(
    params=sorted(Path(__file__).parent.glob("home-format-*.tar.xz")), ids=lambda p: p.name
)
def old_user(user, request):
    with tarfile.open(request.param) as tar:
        tar.extractall(user.folder, filter="data")
    for path in user.home.glob("keys/*/registration.json"):
        path.write_text(path.read_text().replace(FOLDER, str(user.folder)))
    return user


def test_an_old_home_opens_whole(old_user):
    user, fork = old_user, f"{KEY}~appeal"
    packs = sorted([*user.home.glob("packs/*/r*"), *user.home.glob("research/*/r*")])
    seals = [user.json("verify", pack)["seal"] for pack in packs]
    assert len(user.packs()) == 2
    assert [status["key"] for status in user.json("status")] == [KEY, fork]
    assert load_forecast(user.packs(fork)[0]).conditional_on
    assert user.json("why", f"{KEY}:r1")["claims"]
    assert user.json("diff", f"{KEY}:r1", f"{KEY}:r2")["claims_went"]
    assert user.json("score")["evaluation"]["forecasts"]
    assert user.json("watch")[0]["every_days"] == 7
    assert Home(user.home).slot(KEY).interviews.rows()
    for form in ("pdf", "client"):
        assert Path(user.json("export", f"{KEY}:r1", "--format", form)["out"]).exists()
    client = Path(user.json("export", KEY, "--format", "client")["out"])
    assert user.json("verify", client)["verified"]
    assert not any(b"out of date" in path.read_bytes() for path in client.rglob("*.*"))
    assert user.json("run", KEY, "--replay")["state"] == "sealed"
    assert user.json("run", KEY)["usage"]["model_calls"] == 0
    assert "It is out of date" in (user.packs()[-1] / "report.md").read_text()
    assert [user.json("verify", pack)["seal"] for pack in packs] == seals


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("keys/*31/registration.json", ("run", KEY)),
        ("keys/*31/assets/forecast.json", ("run", KEY)),
        ("keys/*31/decisions.jsonl", ("run", KEY)),
        ("ledger/outcomes.jsonl", ("score",)),
        ("watchlist/*merger.json", ("watch",)),
        ("packs/*31/r2/audits/freeze-receipt.json", ("export", KEY)),
        ("packs/*31/r2/audits/freeze-receipt.json", ("why", KEY)),
    ],
)
def test_a_newer_format_is_refused_and_left_alone(old_user, pattern, command):
    (path,) = old_user.home.glob(pattern)
    newer = json.loads(
        path.read_text().strip().split("\n")[0] if path.suffix == ".jsonl" else path.read_text()
    )
    path.write_text(text := json.dumps(newer | {"format_version": 99, "something_new": 1}))
    assert "from a newer Forecastle" in str(old_user.json(*command, exit_code=2))
    assert path.read_text() == text
