"""The command line, the Launchpad, question files and the Python API, over the same services."""

import json
from importlib.metadata import version
from pathlib import Path

import pytest

import dagster_project as api
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from tests.support import KEY, read_jsonl


def test_a_setting_that_is_declared_once_reaches_every_front_end(user):
    script = Path(__file__).with_name("added_setting.py")
    done = user.run("python", script, user.notes)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == {
        f"{way}@2025-01-02": f"by {way}" for way in ("flag", "file", "api", "form")
    }


def test_help_groups_the_commands_and_the_version_is_the_packages(user):
    assert version("forecastle") in user.cli("--version").stdout
    assert user.cli("--help").stdout.count("╭─") > 4


def test_the_start_of_a_key_will_do_until_another_shares_it(returning_user):
    user = returning_user
    assert user.json("status", "example")[0]["key"] == KEY
    assert user.json("why", "example:r1") == user.json("why", KEY)
    user.ask("--id", "example-other", "--max-tokens", "1", "--depth", "deep", exit_code=4)
    refused = user.json("status", "example", exit_code=2)
    assert KEY in refused["error"] + refused["next_action"]


def test_show_lists_the_claims_and_actors_of_the_pack(first_run):
    pack = first_run.packs()[0]
    claims = {claim["claim_id"] for claim in first_run.json("show", KEY, "claims")}
    assert claims == {claim["claim_id"] for claim in read_jsonl(pack / "claims.jsonl")}
    for actor in json.loads((pack / "actors.json").read_text())["actors"]:
        assert actor["name"] in first_run.cli("show", KEY, "actors").stdout


@pytest.mark.parametrize("field", ["name", "title"])
def test_a_source_is_struck_by_its_file_name_or_title(returning_user, field):
    source = next(s for s in returning_user.json("show", KEY, "sources") if s["passages"])
    returning_user.json("review", KEY, "--strike-source", source[field], "--reason", "Stale.")
    struck = [s for s in returning_user.json("show", KEY) if "struck" in (s["cause"] or "")]
    assert [s["source_id"] for s in struck] == [source["source_id"]]


def test_status_is_a_table_with_the_probability_and_the_due_date(first_run):
    with first_run.acting():
        yes = next(s for s in api.load_forecast(KEY).ranked if s.name == "yes")
    table = first_run.cli("status").stdout
    assert f"{yes.probability:.0%}" in table
    assert "2023-10-18" in table


def test_the_python_api_reviews_resolves_and_scores(returning_user):
    assert all(getattr(api, name) for name in api.__all__)
    with returning_user.acting():
        claim = next(claim for claim in api.list_claims(KEY) if claim.accepted)
        api.review(api.ReviewRequest(key=KEY, reject_claim=(claim.claim_id,), reason="Wrong."))
        assert api.status(KEY)[0].state == "stale"
        assert api.run(KEY).state == "sealed"
        assert not any(c.accepted for c in api.list_claims(KEY) if c.claim_id == claim.claim_id)
        api.resolve(api.ResolveRequest(key=KEY, outcome="yes"))
        with pytest.raises(api.BadInput, match="no setting 'dept'"):
            api.run(KEY, dept="deep")
    assert returning_user.json("score")["evaluation"]["forecasts"]


def test_a_question_file_gives_settings_but_not_who_is_sent_the_text(user):
    file = user.folder / "questions.csv"
    header = "question,id,as_of,rounds,simulate,assume_date,model,web"
    row = "Will it pass by 1 May 2025?,bill,2025-01-02,4,no,1 December 2024,gpt-5,yes"
    file.write_text(f"{header}\n{row}")
    asked = user.cli("ask", "--file", file, "--docs", user.notes, "--max-tokens", 1)
    assert "model, web" in asked.stderr
    saved = KeyFolder(Home(user.home), "bill@2025-01-02").registration().settings
    assert (saved.rounds, saved.simulate, str(saved.assume_date)) == (4, False, "2024-12-01")
    assert (saved.model, saved.searches_web) == ("standin", False)

    file.write_text(f"{header}\n{row.replace(',4,', ',Series B,')}")
    assert "rounds" in user.json("ask", "--file", file, "--docs", user.notes, exit_code=2)["error"]
