"""A change rebuilds what depends on it and nothing else, from our CLI and from Dagster alike."""

import json
import shutil

import pytest

from assets.forecast import stated_odds
from assets.publication.verification import verify_pack
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from tests.standin.answers import task_of
from tests.support import KEY, ROOT

PUBLICATION = {"report_prose", "report_translation", "report", "publication_audit"}
PUBLICATION |= {"freeze_receipt", "ledger_entry"}


@pytest.fixture(params=["cli", "dagster"])
def rebuild(request, returning_user):
    """Brings the key up to date, and gives the names of the assets that were built."""

    def through_dagster():
        result = returning_user.materialize()
        assert result.success
        events = [event.materialization for event in result.get_asset_materialization_events()]
        return {event.asset_key.path[0] for event in events if not event.metadata["reused"].value}

    def through_cli():
        return set(returning_user.json("run", KEY)["built"])

    return through_cli if request.param == "cli" else through_dagster


def change_settings(user, **changes):
    key_folder = KeyFolder(Home(user.home), KEY)
    saved = key_folder.registration()
    key_folder.register(
        saved.model_copy(update={"settings": saved.settings.model_copy(update=changes)})
    )


def test_nothing_changed(rebuild, returning_user, standin):
    assert rebuild() == set()
    assert not standin.exchanges
    assert len(returning_user.packs()) == 1


def test_a_later_document_changes_only_the_count_of_them(rebuild, returning_user, standin):
    (returning_user.notes / "late.md").write_text(
        "2023-10-13\n\nMicrosoft has closed the deal at last."
    )
    assert returning_user.state() == "stale"
    built = rebuild()
    assert {"documents", "source_ledger"} | PUBLICATION <= built
    assert not built & {"research_plan", "simulation_run"}
    assert not standin.exchanges
    old, new = returning_user.packs()
    assert "1 document dated after the as-of date was kept out" in (new / "report.md").read_text()
    assert (old / "forecast.json").read_bytes() == (new / "forecast.json").read_bytes()
    assert verify_pack(old).problems == []


def test_an_edited_document_reaches_the_new_revision(returning_user):
    note = returning_user.notes / "staff-memo.md"
    note.write_text(note.read_text().replace("told employees", "assured employees"))
    built = set(returning_user.json("run", KEY, "--no-simulation")["built"])
    assert {"documents", "evidence", "claims", "forecast"} <= built
    assert not built & {"question", "research_plan"}
    assert "assured employees" in (returning_user.packs()[-1] / "evidence.jsonl").read_text()


def test_a_changed_seed_rebuilds_only_the_simulation(rebuild, returning_user):
    change_settings(returning_user, seed=7)
    simulation = {
        "simulation_settings",
        "simulation_config",
        "simulation_run",
        "run_summary",
        "world_state",
    }
    assert rebuild() == simulation | PUBLICATION
    old, new = returning_user.packs()
    assert (old / "forecast.json").read_bytes() == (new / "forecast.json").read_bytes()


def test_a_changed_prompt_rebuilds_only_its_asset(rebuild, standin, monkeypatch):
    read_text = type(ROOT).read_text

    def edited(path, **options):
        text = read_text(path, **options)
        return text.replace("careful", "bold") if path == stated_odds.ESTIMATE.path else text

    monkeypatch.setattr(type(ROOT), "read_text", edited)
    assert rebuild() == {"forecast"} | PUBLICATION
    asked = [task_of(exchange.request) for exchange in standin.exchanges]
    assert asked.count("Estimate") in (4, 6)  # three draws, the critique, and any two made again
    assert set(asked) <= {"Estimate", "Argument", "SupportRulings"}


def test_changed_code_rebuilds_only_the_assets_that_reach_it(returning_user):
    copy = returning_user.folder / "code"
    for package in ("dagster_project", "sensors", "assets", "resources", "schemas"):
        shutil.copytree(ROOT / package, copy / package)
    with (copy / "assets/forecast/aggregation.py").open("a") as file:
        file.write("# edited\n")
    process = returning_user.run("python", "-m", "dagster_project", "run", KEY, "--json", cwd=copy)
    assert json.loads(process.stdout)["built"] == ["forecast"]


def test_going_back_reuses_the_earlier_work_and_seals_it_as_the_latest(returning_user):
    returning_user.json("run", KEY, "--no-simulation")
    result = returning_user.json("run", KEY, "--simulation")
    assert set(result["built"]) == {"cast_settings", "freeze_receipt", "ledger_entry"}
    assert result["pack"].endswith("r3")


def test_the_environment_never_changes_a_saved_model(returning_user):
    returning_user.variables = {"FORECASTLE_MODEL": "another"}
    assert returning_user.ask()["built"] == []


def test_a_damaged_object_is_rebuilt_without_a_model_call(returning_user, standin):
    digest = KeyFolder(Home(returning_user.home), KEY).build("claims").output
    next(returning_user.home.glob(f"store/objects/*/{digest}")).write_text("{")
    assert returning_user.json("run", KEY)["built"] == ["claims"]
    assert not standin.exchanges


def test_a_damaged_pack_is_left_alone_and_sealed_anew(returning_user):
    (returning_user.packs()[0] / "report.md").write_text("Edited.")
    assert returning_user.state() == "stale"
    assert returning_user.json("run", KEY)["pack"].endswith("r2")
    assert (returning_user.packs()[0] / "report.md").read_text() == "Edited."
