import json
from pathlib import Path

import pytest

from resources.documents import extraction
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from tests.sensors.helpers import DEAL, launch
from tests.support import KEY, read_jsonl


def sources_in(pack):
    return {source["source_id"]: source for source in read_jsonl(Path(pack, "sources.jsonl"))}


def test_a_struck_source_supports_nothing_and_diff_names_what_went(returning_user, monkeypatch):
    user, (old,) = returning_user, returning_user.packs()
    why = user.json("why", KEY)
    reason = why["claims"][0]
    assert reason["claim_id"] == why["drivers"][0]
    source, passage = reason["source"], reason["passages"][0]
    assert (old / source["text_path"]).read_text()[passage["start"] : passage["end"]] == passage[
        "quote"
    ]
    assert source["source_id"] in user.cli("why", KEY).stdout

    user.json("review", KEY, "--strike-source", source["source_id"], "--reason", "It was retracted")
    (status,) = user.json("status", KEY)
    assert (status["state"], status["reasons"]) == ("stale", ["source_decisions changed"])
    assert status["estimate"]["model_calls"] > 0
    monkeypatch.setattr(extraction, "_extract", lambda *_: pytest.fail("a document was read again"))
    result = user.json("run", KEY)
    assert {"documents", "research_plan", "lanes"} <= set(result["reused"])

    new = Path(result["pack"])
    files = {path: path.read_text() for path in new.rglob("*") if path.is_file()}
    for trace in (source["url"], source["title"], source["sha256"]):
        assert {path.name for path, text in files.items() if trace in text} <= {
            "struck-sources.jsonl"
        }
    assert all(
        "struck" in line
        for p, t in files.items()
        for line in t.split("\n")
        if source["source_id"] in line and "struck" not in p.name
    )
    assert user.json("verify", old)["verified"]
    went = user.json("diff", f"{KEY}:r1", f"{KEY}:r2")
    assert reason["claim_id"] in [claim["claim_id"] for claim in went["claims_went"]]
    assert list(went["sources_went"]) == [source["source_id"]]
    assert reason["claim_id"] in user.cli("diff", KEY).stdout.partition("Claims that went")[2]


@pytest.mark.slow
def test_a_withdrawal_refreshes_exactly_the_keys_that_had_the_source(returning_user):
    user, memo = returning_user, returning_user.notes / "staff-memo.md"
    others = [arg for note in user.notes.iterdir() if note != memo for arg in ("--docs", note)]
    terms = ("--as-of", "2023-08-31", "--depth", "quick", "--no-simulation")
    without = user.json("ask", DEAL, *others, *terms)["key"]
    assert user.json("withdraw", memo, "--dry-run") == {"keys": [KEY], "forks": [], "runs": []}
    assert user.state() == "sealed"
    (run,) = user.json("withdraw", memo, "--reason", "Leaked")["runs"]
    (gone,) = sources_in(user.packs()[0]).keys() - sources_in(run["pack"])
    assert (user.state(without), len(user.packs(without))) == ("sealed", 1)
    assert (
        len(
            user.research(
                "source_ledger", question="Will Microsoft close the deal?"
            ).source_ledger.struck
        )
        == 1
    )
    restored = user.json(
        "withdraw", gone, "--restore", "--reason", "Published", "--max-tokens", "0", exit_code=4
    )
    assert KEY in restored["keys"]
    assert gone in sources_in(user.packs()[-1])


def test_an_actor_is_added_and_another_dropped_from_the_launchpad(returning_user):
    user = returning_user
    decision = {
        "key": KEY,
        "reason": "They matter",
        "add_actor": ["martin coleman"],
        "drop_actor": ["European Commission"],
    }
    assert not launch(
        user, "review", "record_decisions", **decision | {"add_actor": ["Nobody"]}
    ).success
    assert KeyFolder(Home(user.home), KEY).decisions() == ()
    assert launch(user, "review", "record_decisions", **decision).success
    assert user.state() == "queued"
    result = user.json("run", KEY)
    assert {"source_ledger", "evidence"} <= set(result["reused"])
    roles = json.loads(Path(result["pack"], "simulation/config.json").read_text())["roles"]
    assert roles[0]["name"] == "Martin Coleman"
    assert "European Commission" in user.json("diff", KEY)["actors_went"]
    assert (
        "The analyst dropped the actor European Commission"
        in Path(result["pack"], "report.md").read_text()
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ("review", KEY, "--strike-source", "src_0", "--reason", "Wrong"),
        ("withdraw", "src_0", "--reason", "Wrong"),
        ("approve", KEY),
        ("why", KEY, "maybe"),
        ("diff", KEY),
        ("diff", KEY, f"{KEY}:r7"),
    ],
)
def test_bad_input_is_named(first_run, arguments):
    assert first_run.json(*arguments, exit_code=2)["next_action"]


def test_a_strike_outlasts_a_new_name_a_copy_and_a_new_date(user):
    rumour = "2023-08-30\n\n" + (user.notes / "extension.md").read_text().rpartition("text\n")[
        2
    ].replace("e ", "e, ")
    (user.notes / "extension.md").unlink()
    (user.notes / "rumour.md").write_text(rumour)
    first = user.research("source_ledger")
    (struck,) = (source.source_id for source in first.source_ledger.sources if not source.url)
    user.json("review", KEY, "--strike-source", struck, "--reason", "False")
    (user.notes / "rumour.md").rename(user.notes / "retracted.md")
    (user.notes / "copy.md").write_text(rumour.replace("08-30", "08-29"))
    ledger = user.research("source_ledger").source_ledger
    assert (all(source.url for source in ledger.sources), ledger.left_out) == (True, ())
    later = user.ask("--as-of", "2023-09-07", "--max-tokens", "0", exit_code=4)["key"]
    assert [made["subject"] for made in user.json("review", later)["decisions"]] == [struck]
