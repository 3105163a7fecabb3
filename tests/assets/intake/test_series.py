from datetime import date, timedelta
from pathlib import Path

import pytest

from assets.common.exclusions import source_id_of
from assets.intake.series import latest_history, series_for
from assets.intake.table_match import plain_matches
from assets.operations.questions import gather_questions
from assets.operations.registration import validate_questions
from assets.operations.reruns import Reruns
from assets.operations.watches import Schedule
from resources import encoders as encoder_module
from resources.config import load_config
from resources.markets.client import Markets
from resources.web.client import Web
from schemas.intake import Document, Question, Settings
from schemas.ledgers import Decision
from schemas.requests import QuestionInput, SettingsOverrides
from schemas.stops import BadInput

AS_OF = date(2024, 3, 1)
BRENT = "What will the price of Brent crude be on 28 March 2024?"


def write_prices(path, until=AS_OF, level=80, heading="Price"):
    days = (until - timedelta(n) for n in reversed(range((until - date(2024, 1, 1)).days)))
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"Date,{heading}\n" + "".join(f"{d},{level + d.day / 10}\n" for d in days))
    return path


@pytest.fixture
def config(tmp_path):
    return load_config(home=tmp_path / "home", dry_run=True)


@pytest.fixture
def request_for(config):
    def request_for(question=BRENT, as_of=AS_OF, **settings):
        asked = QuestionInput(
            question, as_of=str(as_of), range="60..100" if "What" in question else None
        )
        return validate_questions([asked], SettingsOverrides.of_arguments(settings), config)[0]

    return request_for


def test_settings_with_no_series_keep_their_bytes():
    assert b"series" not in Settings(model="local", depth="quick", docs=()).to_bytes()


def test_a_dry_run_shows_how_the_series_was_read(user):
    write_prices(user.folder / "No. #1.csv", date(2024, 4, 1), heading="Price ($/bbl)")
    ask = ("ask", BRENT, "--as-of", AS_OF, "--series", "No. #1.csv#price ($/bbl)", "--dry-run")
    shown = user.cli(*ask).output
    assert "Price ($/bbl), in $/bbl (No. #1.csv)" in shown
    assert "60 daily values from 2 January 2024; the last is 80.1, for 1 March 2024" in shown
    assert user.json(*ask)["series"]["target"]["last"] == "2024-03-28"


def test_a_question_files_series_is_beside_it_and_leaves_the_web_off(tmp_path, config):
    path = write_prices(tmp_path / "theirs" / "oil.csv")
    file = path.with_name("question.yaml")
    file.write_text(f"question: {BRENT}\nas_of: {AS_OF}\nseries: oil.csv#Price\nweb: true\n")
    (request,) = validate_questions(
        gather_questions(QuestionInput(""), file), SettingsOverrides(), config
    )
    settings = request.registration.settings
    assert settings.series_file == (str(path), "Price")
    assert not (settings.searches_web or settings.reads_markets)


def test_a_manifest_declares_a_series_private_or_public(tmp_path, request_for):
    plain, marked = (write_prices(tmp_path / name) for name in ("a.csv", "confidential.csv"))

    def privacy():
        return [request_for(series=path).series.history.is_private for path in (plain, marked)]

    assert privacy() == [False, True]
    (tmp_path / "manifest.csv").write_text(
        "file,visibility\na.csv,private\nconfidential.csv,public"
    )
    assert privacy() == [True, False]


def test_a_history_that_ends_long_before_is_disclosed(tmp_path, request_for):
    series = request_for(series=write_prices(tmp_path / "a.csv", date(2024, 2, 1))).series
    assert "ends 29 days before" in series.disclosures[0].text


def test_a_matching_table_is_the_series_until_it_is_struck(tmp_path, request_for, config):
    docs = write_prices(tmp_path / "docs" / "brent-daily.csv").parent
    write_prices(docs / "wti-daily.csv", level=75)
    (request := request_for(docs=docs)).save()
    assert request.series.history.source == "brent-daily.csv"
    assert request_for(docs=docs, series="None").series.history is None

    rival = write_prices(docs / "brent-prices.csv", level=81)
    with pytest.raises(BadInput, match=r"Several tables.*brent-daily.csv#Price.*brent-prices.csv"):
        request_for(docs=docs)
    rival.unlink()

    table = source_id_of(Document(name="brent-daily.csv", sha256="0" * 64, title=""))
    request.key_folder.record_decision(Decision(subject=table, status="struck", reason="Old."))
    assert series_for(request.registration, request.key_folder, Web(config)).history is None
    with pytest.raises(BadInput, match="struck or withdrawn"):
        request_for(docs=docs, series=docs / "brent-daily.csv")


@pytest.mark.parametrize(
    ("subject", "same", "others"),
    [
        ("the gold price", "gold", ["silver Price", "gold production", "data Price"]),
        ("the US youth unemployment rate", "us youth unemployment", ["us unemployment"]),
        ("Acme's revenue", "acme quarterly revenue", ["acme Cloud revenue", "globex Revenue"]),
    ],
)
def test_a_related_number_is_no_match(encoders, subject, same, others):
    question = Question(text=f"What will {subject} be in June 2025?", kind="number", as_of=AS_OF)
    assert plain_matches(question, [same, *others], encoders) == {same}


def test_no_model_is_loaded_without_a_dated_table_or_twice(tmp_path, request_for, monkeypatch):
    docs = write_prices(tmp_path / "docs" / "brent.csv").parent
    request_for(docs=docs)
    monkeypatch.delattr(encoder_module, "_cross_encoder")
    assert request_for(docs=docs).series.history
    assert not request_for("Will OPEC meet by 28 March 2024?", docs=docs).series.history
    (docs / "brent.csv").write_text("Field,Barrels\nBrent,5\n")
    assert not request_for(docs=docs).series.history


def test_only_rows_up_to_the_as_of_date_make_a_key_stale(user):
    path = write_prices(user.folder / "oil.csv", AS_OF - timedelta(1))
    key = user.json("ask", BRENT, "--as-of", AS_OF, "--series", path, "--dry-run")["key"]
    with user.acting():
        asked = QuestionInput(BRENT, as_of=str(AS_OF))
        (request,) = validate_questions([asked], SettingsOverrides(series=path), load_config())
        request.save()
        web = Web(load_config())
    assert user.materialize("series", key=key).success
    with path.open("a") as file:
        file.write("2024-03-04,90\n")
    assert user.json("status", key)[0]["reasons"] == []
    assert latest_history(request.key_folder, web).values[-1] == 90
    write_prices(path)
    assert user.json("status", key)[0]["reasons"] == ["the series in oil.csv changed"]


def test_new_rows_start_a_watched_rerun(tmp_path, request_for, config):
    today = date.today()
    path = write_prices(tmp_path / "oil.csv", today - timedelta(1))
    question = f"What will the price be on {today + timedelta(30)}?"
    (
        request := request_for(question, today, series=path).watched(Schedule(on_documents=True))
    ).save()

    def rerun():
        return Reruns(request.key_folder.home).rerun_if_due(request.watch, Markets(Web(config)))

    assert rerun() is None
    write_prices(path, today)
    assert rerun() == (request.key_folder.key, "a change in its files")


def test_dropping_the_series_does_not_turn_the_web_on(tmp_path, request_for):
    request_for(series=write_prices(tmp_path / "oil.csv")).save()
    with pytest.raises(BadInput, match="nothing to research"):
        request_for(series="none")


@pytest.mark.slow
def test_a_fork_keeps_its_bases_series(user):
    path = write_prices(user.folder / "oil.csv", AS_OF - timedelta(1))
    base = user.json("ask", BRENT, "--as-of", AS_OF, "--series", path)
    write_prices(path, level=90)
    fork = user.json("fork", base["key"], "cut", "--event", "OPEC cuts its output.")
    sealed = [Path(each["pack"], "series.json").read_bytes() for each in (base, fork)]
    assert sealed[0] == sealed[1]
    assert (user.state(base["key"]), user.state(fork["key"])) == ("stale", "sealed")
