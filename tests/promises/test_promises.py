"""What was written against a release, or stored by one, goes on working."""

import json
import tarfile
from pathlib import Path

import pytest

from assets.publication.grounding.cited_passages import cited_passages_in
from dagster_project import load_forecast
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from resources.storage.pack_files import PackFiles
from schemas.research import Passage
from tests.promises import interface
from tests.promises.old_home import FOLDER, REJECTED
from tests.support import KEY


def test_nothing_leaves_the_interface_and_all_that_joins_it_is_recorded():
    recorded, now = set(interface.SNAPSHOT.read_text().splitlines()), set(interface.current())
    assert recorded - now == set(), "programs may rely on these: put them back"
    assert now - recorded == set(), "run `python -m tests.promises.interface`"


@pytest.fixture(
    params=sorted(Path(__file__).parent.glob("home-format-*.tar.xz")), ids=lambda p: p.name
)
def old_user(user, request):
    return unpacked(request.param, user)


def unpacked(archive, user):
    with tarfile.open(archive) as tar:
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
    assert KeyFolder(Home(user.home), KEY).interviews.rows()
    for form in ("pdf", "client"):
        assert Path(user.json("export", f"{KEY}:r1", "--format", form)["out"]).exists()
    client = Path(user.json("export", KEY, "--format", "client")["out"])
    assert user.json("verify", client)["verified"]
    assert not any(b"out of date" in path.read_bytes() for path in client.rglob("*.*"))
    assert user.json("run", KEY)["state"] == "sealed"
    assert "It is out of date" in (user.packs()[-1] / "report.md").read_text()
    assert [user.json("verify", pack)["seal"] for pack in packs] == seals


def test_an_old_homes_decisions_hold_though_its_documents_are_now_read_otherwise(user):
    user = unpacked(Path(__file__).with_name("decisions-format-1.tar.xz"), user)
    old = user.packs()[-1]
    (user.notes / "tip.docx").rename(user.notes / "renamed.docx")
    new = Path(user.json("run", KEY)["pack"])
    before, after = (PackFiles.opened(pack) for pack in (old, new))
    quotes = [
        [p.quote for p in f.rows("evidence.jsonl", Passage) if REJECTED in p.quote]
        for f in (before, after)
    ]
    assert all(quotes) and quotes[0] != quotes[1]
    assert not any(REJECTED in cited.quote for cited in cited_passages_in(after).values())
    listed = {row["name"]: row["cause"] for row in user.json("show", KEY, "sources")}
    assert listed["renamed.docx"] == "was struck: It is hearsay."
    assert listed["leak.md"] == "was withdrawn: It was retracted."
    assert listed["undated.docx"] is None  # the home had seen it by the as-of date
    assert user.json("verify", new)["verified"]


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
