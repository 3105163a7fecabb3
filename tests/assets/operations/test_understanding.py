"""The question as it was understood. The wordings beside this file are model-labelled."""

import csv
from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assets.common.deadlines import AmbiguousDeadline, last_day_named, read_deadline
from assets.operations.deadlines import UnclearDeadline
from assets.operations.identity import default_id
from assets.operations.kinds import UnclearKind, read_kind
from assets.operations.questions import check_question, gather_questions
from assets.operations.registration import validate_questions, validate_rerun
from resources.config import load_config
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.intake import YES_NO, Question, Registration, Settings
from schemas.requests import QuestionInput, SettingsOverrides
from schemas.stops import BadInput
from tests.support import shared

WORDINGS = Path(__file__).parent / "wordings"
AS_OF = date(2024, 7, 10)


def rows_of(name):
    path = shared(name) if name.startswith("faults/") else WORDINGS / name
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def deadline_read(text, as_of=AS_OF, **fields):
    asked = QuestionInput(text, as_of=str(as_of), **{"type": "yes-no"} | fields)
    try:
        return str(check_question(asked, date.fromisoformat(str(as_of))).resolves or "none")
    except UnclearDeadline as error:
        assert "`resolves" in error.next_actions[0]
        return "ask"
    except BadInput as error:
        assert "already past" in error.cause
        return "past"


def kind_read(text):
    try:
        kind = read_kind(text)
    except UnclearKind as error:
        assert "`type" in error.next_actions[0]
        return "ask"
    if kind.options == YES_NO:
        return "yes-no"
    return f"options: {'|'.join(kind.options)}" if kind.options else kind.name


@pytest.mark.parametrize(
    "names",
    [
        ("deadlines-1.csv", "kinds-1.csv"),
        ("deadlines-2.csv", "kinds-2.csv"),
        ("faults/deadlines.csv", "faults/kinds.csv"),
    ],
)
def test_no_wording_is_misread_and_most_are_read(names):
    """The second set is full of traps, so there the share is of those that have one reading."""
    labels = {"refuse: already past": "past", "options, or ask": "ask"}
    for name in names:
        results = [
            (
                row["question"],
                labels.get(row["expected"], row["expected"]),
                deadline_read(row["question"], row["as_of"])
                if "as_of" in row
                else kind_read(row["question"]),
            )
            for row in rows_of(name)
        ]
        assert [(text, got) for text, right, got in results if got not in (right, "ask")] == []
        counted = [got for _, right, got in results if right != "ask" or "-2" not in name]
        assert counted.count("ask") <= len(counted) / 4


@pytest.mark.parametrize(
    "when",
    [
        *("no earlier than March 2025", "two weeks before 30 June 2025", "in 2024-2025"),
        *("before Q1 2025 earnings", "by early 2025", "next week", "by next September"),
        *("within 10 business days", "in 2025 or 2026", "at its next meeting", "post-election"),
        *("by the election in 2028", "by 31 June 2025", "by 6/30", "in Q3 of fiscal 2025"),
        *("by 5 July", "2025年初", "六月前", "批准后30天内"),
    ],
)
def test_a_time_that_cannot_be_read_is_asked_for_and_never_assumed(when):
    assert deadline_read(f"Will it close {when}?") == "ask"
    assert deadline_read(f"Will it close {when}?", resolves="2025-01-02") == "2025-01-02"


@pytest.mark.parametrize(
    "text",
    [
        "What will the Bank do next?",
        "Who will be the next chair?",
        "Will the 10-year yield hit 2100?",
    ],
)
def test_a_date_is_assumed_where_there_is_no_time(text):
    assert deadline_read(text) == "none"


def test_criteria_and_options_count_as_the_questions_words():
    assert deadline_read("Will it close?", criteria="Yes if it has by 1 May 2025.") == "2025-05-01"
    assert deadline_read("Will it close?", criteria="Yes if it has before Easter.") == "ask"
    assert deadline_read("Will it close?", criteria="As reported by the firm.") == "none"
    assert deadline_read("Will it close in 2024?", criteria="If filed by 1 May 2025.") == "ask"
    assert deadline_read("When will it close?", options=("Q1 2025", "Later")) == "ask"


@settings(derandomize=True)
@given(
    st.dates(AS_OF + timedelta(1), date(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%-d %B %Y", "%b %-d, %Y", "%A %d %B %Y", "%d-%b-%Y"]),
)
def test_any_day_reads_back(day, form):
    assert deadline_read(f"Will it close by {day:{form}}?") == str(day)
    assert deadline_read(f"Will it close before {day:{form}}?") == str(day - timedelta(1))
    assert deadline_read(f"会在{day.year}年{day.month}月{day.day}日前完成吗？") == str(day)


PIECES = (
    "Will|What will|or|by|before|in|within|the end of|next|May|Q1|H2|2025|9999|31|0|days|years|mid-"
    "|'27|-|,|?|than|from|of|be|Friday|an|十|月|年|日|前|内|半|０|İ|ſix|Auguſt"
)


@settings(derandomize=True, max_examples=500)
@given(st.lists(st.sampled_from(PIECES.split("|"))), st.sampled_from([" ", ""]))
def test_any_words_are_read_or_asked_about(pieces, gap):
    text = gap.join(pieces)
    assert kind_read(text)
    assert (last_day_named(text, AS_OF) or AS_OF) >= AS_OF
    try:
        found = read_deadline(text, AS_OF)
    except AmbiguousDeadline as error:
        assert "“" in str(error)
    else:
        assert found is None or found.words


def test_a_dry_run_shows_the_question_as_it_was_read(user):
    text = "Will the Bank raise, hold or cut rates by the end of the first quarter of 2025?"
    ask = ("ask", text, "--as-of", AS_OF, "--docs", user.notes, "--dry-run")
    read = user.json(*ask)["question"]
    assert (read["kind"], read["options"]) == ("options", ["raise", "hold", "cut"])
    assert (read["resolves"], read["resolves_from"]) == ("2025-03-31", "wording")
    shown = user.cli(*ask).stdout
    assert "raise | hold | cut" in shown
    assert "31 March 2025, from “by the end of the first quarter of 2025”" in shown
    assert len(shown.splitlines()) <= 10
    assert "assumed" in user.cli("ask", "Will it pass?", *ask[2:]).stdout
    assert not Home(user.home).key_names()


def test_the_question_is_shown_before_any_work(user, monkeypatch):
    def stop(*_):
        raise BadInput("No work is done here.", "")

    monkeypatch.setattr("dagster_project.services.runs.run_all", stop)
    result = user.cli("ask", "Will it pass in Q3?", "--as-of", AS_OF, "--docs", user.notes)
    assert "yes-no" in result.stderr
    assert "30 September 2024" in result.stderr


def test_a_files_fields_are_read_or_named(user):
    (user.folder / "q.yaml").write_text(
        "question: Will it close?\nresolution date: 2025-03-01\nforecast_date: 2024-03-01\n"
        "closes: 2025-04-01\ntype: merger\n"
    )
    result = user.cli("ask", "--file", "q.yaml", "--docs", user.notes, "--dry-run")
    assert "@2024-03-01" in result.stdout
    assert "1 March 2025" in result.stdout
    assert "ignored: closes, type." in result.stderr


def test_a_files_numbers_are_read_as_the_flags_are(tmp_path):
    (file := tmp_path / "q.csv").write_text(
        "question,range,thresholds,unit\nHow much?,0|100bp,25|50 bp,%\n"
    )
    question = check_question(gather_questions(QuestionInput(""), file)[0], date.today())
    assert (question.span, question.thresholds) == ((0, 1), (0.25, 0.5))


@pytest.fixture
def register(user):
    def save(text, as_of=AS_OF, **fields):
        asked = QuestionInput(
            text, as_of=str(as_of), settings={"docs": (str(user.notes),)}, **fields
        )
        (admission,) = validate_questions([asked], SettingsOverrides(), load_config())
        admission.save()
        return admission.key_folder.key, admission.registration.question.resolves

    with user.acting():
        yield save


def save_as_the_last_release_did(user, text, as_of=AS_OF, question_id=None, **fields):
    question = Question(text=text, options=YES_NO, as_of=as_of, **fields)
    settings = Settings(model="standin", depth="quick", docs=(str(user.notes),))
    home = Home(user.home)
    home.create()
    key_folder = KeyFolder(home, f"{question_id or default_id(question)}@{as_of}")
    key_folder.register(Registration(question=question, settings=settings))
    return key_folder.key


def test_another_deadline_makes_another_question(user, register):
    first = register("Will it close?", resolves="2024-09-30")
    assert register("Will it close?") == first
    second = register("Will it close?", resolves="2024-12-31")
    assert first[0] != second[0]
    assert register("Will it close?", resolves="30 September 2024") == first
    assert KeyFolder(Home(user.home), first[0]).registration().question.resolves == date(
        2024, 9, 30
    )


def test_asking_again_keeps_a_range_of_dates(user, register):
    key, _ = register("When will it close?", range="2024-09-01..2024-11-30", resolves="2024-12-31")
    assert register("When will it close?")[0] == key
    assert KeyFolder(Home(user.home), key).registration().question.span[0] == date(2024, 9, 1)


def test_an_id_keeps_its_deadline_for_the_day(register):
    register("Will it close?", id="deal", resolves="2024-09-30")
    with pytest.raises(BadInput, match="another deadline makes another question"):
        register("Will it close?", id="deal", resolves="2024-12-31")


def test_one_file_can_hold_the_same_words_with_two_deadlines(user):
    entries = [
        QuestionInput(
            "Will it close within 90 days?", as_of=day, settings={"docs": (str(user.notes),)}
        )
        for day in ("2024-07-10", "2024-08-10")
    ]
    with user.acting():
        one, other = validate_questions(entries, SettingsOverrides(), load_config())
    assert one.key_folder.key.split("@")[0] != other.key_folder.key.split("@")[0]


def test_a_later_date_does_not_move_a_relative_deadline(register):
    text, later = "Will it close within 90 days?", AS_OF + timedelta(30)
    assert register(text, id="deal")[1] == register(text, later, id="deal")[1] == date(2024, 10, 8)
    (key, _), (other, day) = register(text), register(text, later)
    assert (day, key.split("@")[0] == other.split("@")[0]) == (date(2024, 11, 7), False)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Will it close by 30 June 2025?", {}),
        ("Will it close before Easter?", {}),
        ("Will it close by 30 June 2024?", {}),
        ("Will Smith or Jones win?", {}),
        ("Will it close?", {"resolves": "2025-01-31"}),
    ],
)
def test_an_older_key_keeps_its_id_and_its_question(user, register, text, fields):
    key = save_as_the_last_release_did(user, text, **fields)
    before = KeyFolder(Home(user.home), key).registration().question
    assert register(text, **fields)[0] == key
    assert validate_rerun(key, SettingsOverrides(), load_config()).registration.question == before


def test_a_later_date_of_an_older_key_has_the_first_ones_deadline(user):
    text = "Will it close within 90 days?"
    save_as_the_last_release_did(user, text, question_id="deal")
    key = save_as_the_last_release_did(user, text, AS_OF + timedelta(30), "deal")
    with user.acting():
        question = validate_rerun(key, SettingsOverrides(), load_config()).registration.question
    assert question.resolves == date(2024, 10, 8)
