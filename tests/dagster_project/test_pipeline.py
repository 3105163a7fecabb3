"""Whole runs, through the command line, on the stand-in."""

import json
import subprocess
from pathlib import Path

import jsonschema
import psutil
import pytest

from dagster_project.stages import recipes
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from tests.support import API_KEY, KEY, read_jsonl, shared

TINY = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_first_run_builds_every_asset_and_counts_what_the_server_counted(first_run):
    result = first_run.result
    assert (result["key"], result["state"], result["reused"]) == (KEY, "sealed", [])
    assert sorted(result["built"]) == sorted(recipe.name for recipe in recipes())
    assert result["usage"] == first_run.server.usage | {"cost_usd": None}
    assert result["pack"] in result["next_action"]


def test_the_pack_has_exact_quotes_and_standard_checksums(pack):
    texts = {
        s["source_id"]: (pack / s["text_path"]).read_text()
        for s in read_jsonl(pack / "sources.jsonl")
    }
    evidence = read_jsonl(pack / "evidence.jsonl")
    assert len(evidence) >= 3
    assert all(texts[e["source_id"]][e["start"] : e["end"]] == e["quote"] for e in evidence)
    subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd=pack, check=True)


def test_the_manifest_is_a_run_manifest(pack):
    schema = json.loads(shared("run_manifest.schema.json").read_text())
    manifest = json.loads((pack / "run_manifest.json").read_text())
    jsonschema.validate(manifest, schema, format_checker=jsonschema.FormatChecker())
    assert all(
        (pack / manifest["report_dir"] / p).exists() for p in manifest["artifact_paths"].values()
    )


def test_no_path_is_in_the_pack_and_no_key_in_the_home(first_run, pack):
    assert first_run.server.exchanges[0].headers["Authorization"] == f"Bearer {API_KEY}"
    for folder, secret in [(pack, str(first_run.folder)), (first_run.home, API_KEY)]:
        files = [path for path in folder.rglob("*") if path.is_file()]
        assert [path for path in files if secret.encode() in path.read_bytes()] == []


def test_the_closing_status_is_short_and_has_one_next_action(returning_user):
    lines = returning_user.cli("run", KEY).stdout.splitlines()
    assert len(lines) <= 10
    assert [line for line in lines if line.startswith("Next:")] == lines[-1:]


@pytest.mark.slow
def test_another_home_seals_the_same_content(user, first_run, own_readings):
    receipts = [
        Path(r["pack"], "audits/freeze-receipt.json") for r in (user.ask(), first_run.result)
    ]
    ours, theirs = (json.loads(receipt.read_text()) for receipt in receipts)
    assert ours["content_digest"] == theirs["content_digest"]
    assert ours["seal"] != theirs["seal"]


@pytest.mark.parametrize(
    "question",
    ["Will it snow in Oslo this year?", "Will Pfizer complete its acquisition of Seagen?"],
)
def test_documents_that_do_not_bear_on_the_question_are_refused(user, question):
    result = user.json("ask", question, "--docs", user.notes, exit_code=3)
    assert (result["state"], result["pack"]) == ("refused", None)
    assert "found no passage on the question" in result["cause"]
    assert "Add documents" in result["next_action"]
    assert KeyFolder(Home(user.home), result["key"]).build("forecast") is None
    assert user.state(result["key"]) == "refused"


@pytest.mark.slow
def test_undated_documents_need_vouching_for(user):
    for note in user.notes.iterdir():
        note.write_text(note.read_text().partition("not the original text")[2])
    assert "--assume-date" in user.ask("--no-simulation", exit_code=3)["next_action"]
    result = user.json("run", KEY, "--assume-date", "2023-08-01")
    report = Path(result["pack"], "report.md").read_text()
    assert "The date of 6 sources was assumed" in report
    assert "Nothing was simulated. It was switched off." in report


@pytest.mark.slow
def test_a_file_of_questions_gives_a_result_for_each(user):
    rows = [
        "Will the CMA clear Microsoft's new deal?,,example/notes",
        "Who wins the chess match?,Ann|Bo,example/notes",
    ]
    (user.folder / "q.csv").write_text("\n".join(["question,options,docs", *rows]))
    results = user.json("ask", "--file", "q.csv", "--no-simulation", exit_code=3)
    assert [result["state"] for result in results] == ["sealed", "refused"]
    assert {s["key"]: s["state"] for s in user.json("status")} == {
        r["key"]: r["state"] for r in results
    }


def test_a_second_run_of_a_running_key_waits_its_turn(returning_user):
    with KeyFolder(Home(returning_user.home), KEY).running():
        assert returning_user.state() == "running"
        assert "under way" in returning_user.json("run", KEY, exit_code=4)["cause"]
    assert returning_user.state() == "sealed"


@pytest.mark.slow
def test_the_local_path_runs_real_inference_and_says_what_stood_in(user, standin):
    before = set(psutil.Process().children())
    result = user.ask("--model", TINY, "--rounds", "2")
    report = Path(result["pack"], "report.md").read_text()
    assert result["usage"]["model_calls"] > 0
    assert result["usage"]["cost_usd"] == 0
    assert not standin.exchanges
    assert "A small local model, SmolLM2-135M-Instruct, made this forecast" in report
    assert "seeded chance picked each action" in report
    assert set(psutil.Process().children()) == before
