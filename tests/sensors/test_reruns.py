import json
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import dagster as dg
import pytest
import time_machine

from assets.operations.registration import validate_questions
from dagster_project.instance import open_instance
from resources.config import load_config
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.builds import Charge, Usage
from schemas.requests import QuestionInput, SettingsOverrides
from tests.assets.scoring.entries import entry, outcome
from tests.internet import Served
from tests.sensors.helpers import DEAL, MATCH, certain_of, launch, tick
from tests.standin.answers import task_of

TODAY = date.today()
OLD, NEW = f"deal@{TODAY - timedelta(30)}", f"deal@{TODAY}"


@pytest.fixture(autouse=True)
def at_noon():
    """So that no test passes midnight."""
    with time_machine.travel(datetime.combine(TODAY, time(12)).timestamp()):
        yield


@pytest.fixture
def home(user):
    """With a key that was asked a month ago."""
    asked = QuestionInput(
        DEAL, "deal", as_of=str(TODAY - timedelta(30)), settings={"docs": (str(user.notes),)}
    )
    with user.acting():
        validate_questions(
            [asked], SettingsOverrides(depth="quick", simulate=False), load_config()
        )[0].save()
    return Home(user.home)


def queued(user):
    tick(user, "rerun_watched")
    return [request.partition_key for request in tick(user, "run_queued_keys").run_requests]


def test_it_catches_up_once_and_starts_no_duplicate(user, home):
    assert user.json("watch", OLD, "--every", "weekly")[0]["next"] == str(TODAY)
    with KeyFolder(home, OLD).running():
        assert queued(user) == []
    assert queued(user) == [NEW]
    ticket = KeyFolder(home, NEW).ticket()
    assert (queued(user), KeyFolder(home, NEW).ticket()) == ([NEW], ticket)
    KeyFolder(home, NEW).begin_run()
    assert (queued(user), home.key_names()) == ([], [OLD, NEW])
    assert user.json("watch")[0]["next"] == str(TODAY + timedelta(7))


def test_one_keys_damaged_ledger_stops_no_sensor_for_another(user, home):
    asked = QuestionInput(
        DEAL, "a", as_of=str(TODAY - timedelta(30)), settings={"docs": (str(user.notes),)}
    )
    with user.acting():
        (other,) = validate_questions([asked], SettingsOverrides(depth="quick"), load_config())
    other.save()
    for key_folder in (other.key_folder, KeyFolder(home, OLD)):
        user.json("watch", key_folder.key, "--every", "weekly")
        key_folder.note_inputs("earlier")
    (other.key_folder.path / "decisions.jsonl").write_text("damaged\n")
    tick(user, "show_changed_inputs")
    assert KeyFolder(home, OLD).inputs_seen() != "earlier"
    assert queued(user) == [NEW]  # and no new date of the other, which would lack its strikes


@pytest.mark.parametrize("ending", ["until", "resolved", "stop"])
def test_a_watch_ends(user, home, ending):
    until = ("--until", TODAY - timedelta(1)) * (ending == "until")
    user.json("watch", OLD, "--every", "3d", *until)
    if ending == "resolved":
        home.ledger.live.append(row := entry("deal", as_of=TODAY - timedelta(30), resolves=TODAY))
        home.ledger.outcomes.append(outcome(row, "yes"))
    if ending == "stop":
        assert user.json("watch", OLD, "--stop") == []
    assert queued(user) == []


def test_a_rerun_is_capped_at_what_is_left_of_the_budget(user, home):
    user.json("watch", OLD, "--every", "daily", "--budget-tokens", "1000")
    tick(user, "rerun_watched")
    (request,) = tick(user, "run_queued_keys").run_requests
    assert not user.materialize(key=NEW, tags=request.tags).success
    assert "cap of 1,000 tokens" in KeyFolder(home, NEW).stop().cause
    spent = Charge(stage="research", asset="claims", model="m", usage=Usage(input_tokens=600))
    KeyFolder(home, NEW).record_charge(spent)
    with time_machine.travel(datetime.now(UTC) + timedelta(days=2)):
        assert queued(user) == []
        assert "budget" in user.json("watch")[0]["ended"]


def test_changed_documents_and_a_market_move_start_one(user, home, internet):
    row = entry("deal", as_of=TODAY - timedelta(30), resolves=TODAY, matches=[MATCH])
    home.ledger.live.append(row)
    internet.routes["/manifold/v0/market/m"] = price = {"probability": 0.53}
    user.json("watch", OLD, "--on-documents", "--on-market")
    assert queued(user) == queued(user) == []
    assert len(internet.asked) == 1
    price["probability"] = 0.6
    with time_machine.travel(datetime.now(UTC) + timedelta(hours=2)):
        (key,) = queued(user)
        KeyFolder(home, key).begin_run()
        assert queued(user) == []
        (user.notes / "new.md").write_text("News.")
        assert queued(user) == [key]


@pytest.mark.parametrize(
    "flags",
    [
        ("--every", "often"),
        ("--every", "0d"),
        ("--until", "2030-01-01"),
        ("--every", "1d", "--stop"),
        (),
    ],
)
def test_a_bad_schedule_is_refused(user, home, flags):
    assert user.json("watch", OLD, *flags, exit_code=2)["next_action"]
    assert user.json("watch") == []


@pytest.mark.slow
def test_a_rerun_pays_for_no_research_and_alerts_only_on_a_real_move(
    user, home, standin, internet, own_readings
):
    def ask_as_of(days_ago):
        terms = ("--docs", user.notes, "--depth", "quick", "--no-simulation", "--id", "deal")
        pack = Path(user.json("ask", DEAL, *terms, "--as-of", TODAY - timedelta(days_ago))["pack"])
        return json.loads((pack / "forecast.json").read_text())

    standin.fault = certain_of("no")
    first = ask_as_of(30)
    readings = set(user.home.glob("store/readings/*/*"))
    standin.exchanges.clear()
    assert ask_as_of(23)["resolves"] == first["resolves"]
    asked = {task_of(exchange.request) for exchange in standin.exchanges}
    assert asked == {"Estimate", "Argument", "SupportRulings"}
    assert set(user.home.glob("store/readings/*/*")) == readings
    assert launch(user, "compare").get_asset_check_evaluations()[0].passed

    news = "Microsoft expects to complete its acquisition of Activision Blizzard within days."
    (user.notes / f"{TODAY - timedelta(20)}-news.md").write_text(news)
    standin.fault = certain_of("yes")
    ask_as_of(16)
    assert tick(user, "alert_on_drift").run_requests
    (check,) = launch(user, "compare").get_asset_check_evaluations()
    assert (check.passed, "from 1% to 99%" in check.description) == (False, True)
    user.variables["FORECASTLE_WEBHOOK_URL"] = f"{internet.url}/hook"
    for status in (500, 200, 200):
        internet.routes["/hook"] = Served("", status)
        assert not tick(user, "alert_on_drift").run_requests
    failed, delivered = (asked.params for asked in internet.asked)
    assert failed == delivered
    assert news in [claim["text"] for claim in delivered["claims_came"]]


def test_asking_again_keeps_the_budget_and_a_cancelled_run_frees_the_key(user, home):
    user.json("watch", OLD, "--every", "daily", "--budget-tokens", "1000")
    assert user.json("watch", OLD, "--every", "weekly")[0]["budget_tokens"] == 1000
    assert queued(user) == [NEW]
    tags = {"dagster/run_key": KeyFolder(home, NEW).ticket().ticket_id}
    with open_instance(home) as instance:
        instance.add_run(
            dg.DagsterRun("forecast_key", tags=tags, status=dg.DagsterRunStatus.CANCELED)
        )
    assert (queued(user), user.state(NEW)) == ([], "paused")
    user.json("remove", NEW)
    assert queued(user) == []
