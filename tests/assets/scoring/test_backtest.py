import csv
import json
import random
from datetime import date, timedelta

import pytest

import dagster_project
from assets.forecast.outside_view import find_reference_class
from assets.operations.priors import gather_priors
from resources.encoders import Encoders
from resources.storage.home import Home
from schemas.intake import Registration, Settings
from tests.assets.forecast.scripted import asked
from tests.standin.server import error
from tests.support import read_jsonl

ROUNDS = [date(2025, 1, 5) + timedelta(14 * n) for n in range(8)]
PLACES = ["Oslo", "Lima", "Accra", "Hanoi", "Quito", "Perth"]
FORMS = {
    "record": "Will {} break its record for rainfall by {{resolution_date}}?",
    "shares": "Will the shares of {} Bank close higher on {{resolution_date}}?",
}
DEAL = "Will Microsoft complete its acquisition of Activision Blizzard?"


def write_forecastbench(folder, flip_from=date.max):
    """Records are never broken, and shares are a toss of a coin."""
    chance = random.Random(3)
    for day in ROUNDS:
        dates = [day + timedelta(7), day + timedelta(30)]
        series = [
            {"id": f"{form}-{place}", "source": "series", "question": text.format(place)}
            | {"resolution_dates": list(map(str, dates))}
            for form, text in FORMS.items()
            for place in PLACES
        ]
        market = {
            "question": "Will it merge?",
            "resolution_dates": "N/A",
            "freeze_datetime_value": "0.8",
        }
        markets = [
            market | {"id": name, "source": source}
            for name, source in [
                ("m", "manifold"),
                ("open", "manifold"),
                ("x", "metaculus"),
                (["m", "x"], "manifold"),
            ]
        ]
        answers = [
            {"id": row["id"], "source": row["source"], "resolution_date": str(due)}
            | {"resolved": row["id"] != "open"}
            | {
                "resolved_to": float(
                    ("shares" in row["id"] and chance.random() < 0.5) != (due >= flip_from)
                )
            }
            for row in series + markets
            for due in (dates if row in series else dates[1:])
        ]
        for name, value in {
            f"question_sets/{day}-llm.json": {
                "forecast_due_date": str(day),
                "questions": series + markets,
            },
            f"resolution_sets/{day}_resolution_set.json": {"resolutions": answers},
        }.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(json.dumps(value))
    return folder


def backtest(user, path, *arguments, exit_code=0):
    summary = user.json("backtest", path, "--out", "out", *arguments, exit_code=exit_code)
    written = user.folder / "out" / "predictions.jsonl"
    return summary, read_jsonl(written) if written.exists() else []


def write_questions(user, *rows):
    with (path := user.folder / "questions.csv").open("w") as file:
        csv.writer(file).writerows([("id", "question", "as_of", "resolves", "outcome"), *rows])
    return path


def test_the_class_is_used_only_where_it_has_shown_skill(user, standin):
    summary, rows = backtest(
        user, write_forecastbench(user.folder / "fb"), "--since", str(ROUNDS[-1])
    )
    blend = {row["id"]: row["probabilities"]["yes"] for row in rows if row["arm"] == "blend"}
    assert blend["series/record-Oslo"] < 0.1
    assert abs(blend["series/shares-Oslo"] - 0.5) < 0.1
    assert blend["manifold/m"] == 0.8
    assert len(blend) == 13
    assert {row["as_of"] for row in rows} == {str(ROUNDS[-1])}
    assert set(summary["groups"]) == {"all", "market questions", "data-series questions"}
    assert not standin.exchanges
    assert Home(user.home).ledger.cases() == Home(user.home).key_names() == []


def test_later_outcomes_move_no_prediction(user):
    cut = ROUNDS[5]
    _, honest = backtest(user, write_forecastbench(user.folder / "fb"))
    _, flipped = backtest(user, write_forecastbench(user.folder / "fb", flip_from=cut))
    by_then = sum(row["as_of"] <= str(cut) for row in honest)
    assert honest[:by_then] == flipped[:by_then]
    assert honest[by_then:] != flipped[by_then:]


def test_later_documents_move_no_prediction_and_a_pause_repeats_no_call(user, standin):
    rows = [
        ("early", DEAL, "2023-08-25", "2023-10-13", "TRUE"),
        ("late", DEAL, "2023-08-31", "2023-10-13", "yes"),
    ]
    arguments = (
        "--docs",
        user.notes,
        "--depth",
        "quick",
        "--arm",
        "evidence",
        "--arm",
        "one-prompt",
    )
    path = write_questions(user, *rows)
    standin.fault = lambda request: "As of: 2023-08-31" in str(request) and error(402, "No credit")
    _, finished = backtest(user, path, *arguments, exit_code=4)
    standin.fault = None
    assert {row["id"] for row in finished} == {"early"}
    summary, first = backtest(user, path, *arguments)
    requests = [json.dumps(e.request) for e in standin.exchanges if e.response.status == 200]
    assert len(requests) == len(set(requests))
    assert summary["usage"]["one-prompt"]["model_calls"] == 2
    assert (
        summary["usage"]["evidence"]["input_tokens"]
        > 10 * summary["usage"]["one-prompt"]["input_tokens"]
    )
    assert "may already know" in summary["warnings"][0]
    assert len(summary["groups"]["all"]["ensembles"][0]["members"]) == 3

    (user.notes / "2023-08-28-late.md").write_text(
        "Microsoft expects to complete its acquisition of Activision Blizzard within days."
    )
    _, second = backtest(
        user, write_questions(user, *[(*row[:4], "no") for row in rows]), *arguments
    )
    assert second[:2] == first[:2]
    assert second[2:] != first[2:]


def test_a_submission_covers_unresolved_questions_too(user):
    folder = write_forecastbench(user.folder / "fb")
    backtest(user, folder, "--since", str(ROUNDS[-1]), "--submission", "An Org")
    sent = json.loads((user.folder / "out" / f"{ROUNDS[-1]}.an-org.1.json").read_text())
    assert sent["question_set"] == f"{ROUNDS[-1]}-llm.json"
    assert len(sent["forecasts"]) == 26
    assert {
        "id": "open",
        "source": "manifold",
        "forecast": 0.8,
        "resolution_date": None,
        "reasoning": None,
    } in sent["forecasts"]


def test_a_submission_without_metaculus_is_warned_of_and_can_include_it(user):
    folder = write_forecastbench(user.folder / "fb")
    terms = (folder, "--since", str(ROUNDS[-1]), "--submission", "Us", "--arm", "market")
    (warning,) = backtest(user, *terms)[0]["warnings"]
    assert "would discard" in warning and "Metaculus's 1 of the 3 market questions" in warning
    assert backtest(user, *terms, "--include-metaculus")[0]["warnings"] == []
    sent = json.loads((user.folder / "out" / f"{ROUNDS[-1]}.us.1.json").read_text())
    assert [row["id"] for row in sent["forecasts"] if row["source"] == "metaculus"] == ["x"]


def test_imported_history_gives_a_new_key_its_outside_view(user):
    folder, home = write_forecastbench(user.folder / "fb"), Home(user.home)
    assert user.json("import-history", folder) == {"added": 200, "already_known": 0}
    assert user.json("import-history", folder)["added"] == 0
    question = asked("Will Cairo break its record for rainfall by 1 July?", as_of="2025-06-01")
    settings = Settings(model="m", depth="quick", docs=())
    priors = gather_priors(Registration(question=question, settings=settings), home)
    found = find_reference_class(question, date(2025, 7, 1), priors, Encoders(home.store))
    assert found.probabilities[0] < 0.15
    assert all("rainfall" in case.text for case in found.nearest)


@pytest.mark.parametrize(
    ("row", "arguments", "words"),
    [
        (("a", DEAL, "2023-08-25", "2023-10-13", "maybe"), (), "entry 1"),
        (("a", DEAL, "", "2099-10-13", "yes"), (), "lacks a date"),
        (("a", DEAL, "2023-08-25", "2023-10-13", ""), (), "has an outcome"),
        (
            ("a", DEAL, "2023-08-25", "2023-10-13", "yes"),
            ("--arm", "evidence"),
            "nothing to research",
        ),
        (("a", DEAL, "2023-08-25", "2023-10-13", "yes"), ("--arm", "oracle"), "no arm"),
        (("a", DEAL, "2023-08-25", "2023-10-13", "yes"), ("--since", "2024-01-01"), "as late as"),
    ],
)
def test_bad_input_is_named(user, row, arguments, words):
    refusal, _ = backtest(user, write_questions(user, row), *arguments, exit_code=2)
    assert words in refusal["error"]


def test_python_takes_its_paths_as_text(user):
    (path := user.folder / "past.csv").write_text(
        "question,as_of,resolves,outcome\nWill the dam be finished?,2024-01-01,2024-06-30,yes\n"
    )
    request = dagster_project.BacktestRequest(str(path), str(user.folder / "out"), ("base-rate",))
    with user.acting():
        assert dagster_project.import_history(str(path)).added == 1
        dagster_project.backtest(request)
    assert (user.folder / "out" / "summary.json").exists()
