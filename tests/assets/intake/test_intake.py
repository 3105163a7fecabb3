from datetime import date

import pytest

from assets.operations.questions import check_question, gather_questions
from assets.operations.registration import validate_questions
from resources.config import load_config
from schemas.requests import QuestionInput, SettingsOverrides
from tests.support import KEY

ASK = ("ask", "Will it pass?", "--docs", "example/notes")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("ask", " ", "--docs", "example/notes"), "question is empty"),
        (("ask", "Who wins?", "--docs", "example/notes", "--model", "local"), "no options"),
        (("ask", "Will it pass?", "--no-web"), "nothing to research"),
        (("ask", "Will it pass before Easter?", *ASK[2:]), "--resolves"),
        (("ask", "Will it pass by 30 June 2020?", *ASK[2:]), "already past"),
        (("ask", "Will Smith or Jones win?", *ASK[2:]), "--type"),
        ((*ASK, "--type", "nmber"), "no type nmber"),
        ((*ASK, "--type", "multiple-choice"), "--option"),
        ((*ASK, "--search", "altavista"), "--search"),
        (("ask", "Will it pass?", "--docs", "nowhere"), "does not exist"),
        (("ask", "--file", "nowhere.json"), "cannot be opened"),
        ((*ASK, "--file", "example/question.yaml"), "Both a question and a file"),
        ((*ASK, "--as-of", "2024-02-30"), "is not a date"),
        ((*ASK, "--as-of", "01/02/2024"), "day or the month"),
        ((*ASK, "--as-of", "2999-01-01"), "in the future"),
        ((*ASK, "--as-of", "2024-02-02", "--resolves", "2024-02-01"), "before its as-of date"),
        ((*ASK, "--assume-date", "lately"), "lately"),
        ((*ASK, "--option", "Hold", "--option", "hold "), "repeated"),
        ((*ASK, "--option", "hold"), "from 2 to 200 options"),
        ((*ASK, "--model", "local", *(f"--option={n}" for n in range(21))), "at most 20"),
        ((*ASK, "--id", "../x"), "cannot be an id"),
        ((*ASK, "--depth", "bottomless"), "--depth"),
        ((*ASK, "--rounds", "201"), "200"),
        ((*ASK, "--actors", "0"), "--actors"),
        ((*ASK, "--max-tokens", "-1"), "--max-tokens"),
        ((*ASK, "--max-cost", "1"), "input_price"),
        ((*ASK, "--stage-model", "writing=big"), "STAGE=MODEL"),
        ((*ASK, "--fallback-model", "local"), "cannot stand in"),
        ((*ASK, "--model", "gguf:example/question.yaml"), "not a GGUF file"),
        (("run", "../x"), "is not a key"),
        (("run", "../x@2024-01-01"), "is not a key"),
        (("run", "unknown@2024-01-01"), "No question has the key"),
        (("status", "../x"), "is not a key"),
        (("verify", "example"), "is not a pack"),
    ],
)
def test_bad_input_exits_2_before_any_work(user, standin, arguments, cause):
    result = user.cli(*arguments)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert "Next: " in result.stderr
    assert not user.home.exists()
    assert not standin.exchanges


def test_one_bad_question_in_a_file_stops_them_all(user):
    file = user.folder / "questions.csv"
    file.write_text("question,as_of\nWill it pass?,2024-01-01\nWill it fail?,never\n")
    assert "never" in user.json("ask", "--file", file, "--docs", user.notes, exit_code=2)["error"]
    assert not user.home.exists()


def test_a_hosted_model_with_no_endpoint_is_refused_before_any_work(user):
    user.variables = {"FORECASTLE_BASE_URL": "", "FORECASTLE_API_KEY": ""}
    assert "FORECASTLE_BASE_URL" in user.ask(exit_code=2)["next_action"]
    assert not user.home.exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.json", '{"question": "Pass?", "options": ["yes", "no"], "as_of": "2024-03-14"}'),
        ("q.yaml", "- question: Pass?\n  options: [yes, no]\n  as_of: 2024-03-14\n  id: null"),
        ("q.csv", "\ufeffQuestion;Options;As of;Notes\r\nPass?;yes | no;14.03.2024;x\r\n;;;\r\n"),
    ],
)
def test_every_kind_of_question_file_gives_the_same_question(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    (asked,) = gather_questions(QuestionInput(""), tmp_path / name)
    question = check_question(asked, date.today())
    assert (asked.id, question.text, question.options) == (None, "Pass?", ("yes", "no"))
    assert question.as_of == date(2024, 3, 14)


def test_a_misspelt_field_is_refused(user):
    (user.folder / "q.json").write_text('{"question": "Will it pass?", "asof": "2024-03-14"}')
    assert "as_of" in user.json("ask", "--file", "q.json", exit_code=2)["next_action"]


def key_of(user, text, **fields):
    with user.acting():
        asked = QuestionInput(
            text, as_of="2024-03-14", settings={"docs": (str(user.notes),)}, **fields
        )
        return validate_questions([asked], SettingsOverrides(), load_config())[0].key_folder.key


def test_the_same_question_reaches_the_same_key(user):
    key = key_of(user, "Will the café open?")
    assert key.startswith("cafe-open-")
    assert key.endswith("@2024-03-14")
    assert key_of(user, " Will the  cafe\u0301 open?\n") == key
    assert key_of(user, "Will the café open?", criteria="By noon.") != key


def test_an_id_that_belongs_to_another_question_is_refused(returning_user):
    result = returning_user.json(*ASK, "--id", KEY.split("@")[0], exit_code=2)
    assert "belongs to another question" in result["error"]


def test_flags_beat_variables_which_beat_the_file(user, monkeypatch):
    (user.folder / "forecastle.toml").write_text('model = "from-file"\ndepth = "deep"\n')
    monkeypatch.chdir(user.folder)
    asked = QuestionInput("Will it pass?", settings={"docs": (str(user.notes),)})
    with user.acting():
        usual = validate_questions([asked], SettingsOverrides(), load_config())[
            0
        ].registration.settings
        flagged = validate_questions([asked], SettingsOverrides(model="flag"), load_config())[
            0
        ].registration.settings
    assert (usual.model, usual.depth, flagged.model) == ("standin", "deep", "flag")


@pytest.mark.parametrize(
    "content",
    ["model = ", 'modle = "x"', "concurrency = 0", 'models.a.base_url = "http://127.0.0.1:80a"'],
)
def test_a_bad_settings_file_is_named(user, content):
    (user.folder / "forecastle.toml").write_text(content)
    result = user.cli("status")
    assert result.exit_code == 2
    assert "forecastle.toml" in result.stderr


def test_a_local_settings_file_adds_to_the_homes(user, monkeypatch):
    user.home.mkdir()
    (user.home / "forecastle.toml").write_text("models.a.concurrency = 2")
    (user.folder / "forecastle.toml").write_text("models.b.concurrency = 3")
    monkeypatch.chdir(user.folder)
    with user.acting():
        assert [load_config().concurrency_of(model) for model in "ab"] == [2, 3]


def test_the_home_that_a_local_settings_file_names_gives_its_settings(user, monkeypatch):
    user.home.mkdir()
    (user.home / "forecastle.toml").write_text("max_tokens = 7")
    (user.folder / "forecastle.toml").write_text(f"home = '{user.home}'")
    monkeypatch.chdir(user.folder)
    monkeypatch.delenv("FORECASTLE_HOME", raising=False)
    assert (load_config().home, load_config().max_tokens) == (user.home, 7)
