"""A question with a series: its forecast, its report, and the checks on both."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from assets.publication.client.files import client_files, seal_for_client
from assets.publication.client.restrictions import Restrictions
from assets.publication.exports.destination import write_whole
from assets.publication.verification import open_verified, verify_pack
from resources.encoders import Encoders
from resources.llm.local import LocalBackend
from resources.storage.pack_files import PackFiles
from schemas.forecast import Forecast
from tests.assets.publication.series_keys import (
    AS_OF,
    KEY,
    LATEST,
    LEVEL,
    NAME,
    NUMBER,
    seal,
    write_series,
)
from tests.assets.publication.spoiling import failed_checks, spoilt
from tests.assets.publication.test_verify import once, problems_after
from tests.standin import StandIn
from tests.standin.answers import completion, task_of
from tests.standin.server import Response
from tests.support import CLOSED_PORT, User


def forecast_in(pack):
    return Forecast.model_validate_json((pack / "forecast.json").read_bytes())


def headings_of(pack):
    return re.findall(r"^#{2,3} (.*)", (pack / "report.md").read_text(), re.M)


def text_of(folder):
    return "\n".join(path.read_text() for path in folder.rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def no_key(tmp_path_factory):
    """A number, asked as a user would with no key. Loading a chat model or an encoder fails."""
    user = User(tmp_path_factory.mktemp("no-key"), CLOSED_PORT, {"FORECASTLE_MODEL": "local"})
    user.series = write_series(user.folder / "widgets.csv")
    arguments = ("ask", NUMBER, "--id", "widgets", "--as-of", AS_OF, "--series", user.series)

    def encode(encoders, model, label, items, read):
        assert not items, f"{model} was needed"
        return []

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(LocalBackend, "_server", lambda backend: pytest.fail("a chat model loaded"))
        patch.setattr(Encoders, "_cached_batches", encode)
        user.estimate = user.json(*arguments, "--dry-run")["estimate"]
        user.result = user.json(*arguments)
    return user


@pytest.fixture
def sealed(no_key, tmp_path):
    return shutil.copytree(no_key.packs(KEY)[0], tmp_path / "a copy")


def test_with_no_key_and_no_documents_the_baseline_is_the_forecast(no_key, sealed):
    forecast = forecast_in(sealed)
    exact = json.loads((sealed / "baseline.json").read_text())["projection"]["percentiles"]
    assert no_key.result["state"] == "sealed"
    assert no_key.result["usage"]["model_calls"] == no_key.estimate["total"]["model_calls"] == 0
    assert forecast.is_baseline
    assert list(forecast.distribution.points) == pytest.approx(exact[9::40], abs=0.05)
    below = 0
    for edge, band in zip(forecast.edges, forecast.scenarios, strict=False):
        below += band.probability
        assert below == pytest.approx(sum(value < edge for value in exact) / 100, abs=0.011)
    assert verify_pack(sealed).verified


def test_the_report_has_only_what_a_series_needs(sealed):
    report = (sealed / "report.md").read_text()
    assert headings_of(sealed) == [
        *("The forecast", "Recent values", "How far to trust it", "How it resolves", "Sources"),
        *("Appendix: method and limits", "Limits", "How to verify it"),
    ]
    assert "This is a forecast of the value for November 2023." in report
    assert f"The latest value is {LATEST}, for August 2023." in report
    assert "made from past values alone" in report
    assert "base rate" not in report
    assert f">{LATEST}</text>" in (sealed / "report.html").read_text()


def test_rows_after_the_as_of_date_move_no_byte(no_key, tmp_path):
    other = User(tmp_path, CLOSED_PORT, no_key.variables)
    series = write_series(other.folder / "widgets.csv", later=(9000.125, -3, 7, 8))
    pack, first = seal(other, series=str(series), simulate=True), no_key.packs(KEY)[0]
    for name in ("forecast.json", "series.json", "baseline.json", "report.md", "report.html"):
        assert (pack / name).read_bytes() == (first / name).read_bytes()


def test_a_table_among_the_documents_is_not_quoted_and_its_later_rows_move_no_byte(
    no_key, tmp_path
):
    packs, question = [], f"What will the {NAME} be in November 2023?"
    for later in ((), (9000.125, 3, 7)):
        (folder := tmp_path / str(len(later))).mkdir()
        user = User(folder, CLOSED_PORT, no_key.variables)
        packs.append(seal(user, question, docs=str(write_series(folder / "widgets.csv", later))))
    for name in ("forecast.json", "series.json", "baseline.json", "report.md", "report.html"):
        assert (packs[0] / name).read_bytes() == (packs[1] / name).read_bytes()
    assert forecast_in(packs[0]).scenarios == forecast_in(no_key.packs(KEY)[0]).scenarios
    assert (packs[0] / "evidence.jsonl").read_text() == ""


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (f"latest value is {LATEST}", "latest value is 58.73"),
        ("for August 2023", "for July 2023"),
        (r"value for November 2023\.", "value for December 2023."),
        (r"(A year earlier \| )\d", r"\g<1>9"),
        (r"range \d+% of the time", "range 1% of the time"),
        (r"typically off by", "never off by more than"),
        (r"The latest value is .*\n", ""),
    ],
)
def test_the_audit_catches_a_changed_series_figure(sealed, store, pattern, replacement):
    files = PackFiles(dict(PackFiles.opened(sealed).contents))
    assert failed_checks(files, store) == set()
    assert "series" in failed_checks(spoilt(files, pattern, replacement), store)


IN_THE_TEXT = once(f"value is {LATEST}", "value is 58.73")
CHANGES = {
    "disagrees with the sealed series": {"report.md": IN_THE_TEXT, "report.html": IN_THE_TEXT},
    "does not start from the latest": {"series.json": once(LATEST, "58.73")},
    "fan chart does not have": {"charts/fan-en.svg": once(LATEST, "58.73")},
    "after the as-of date": {"series.json": once(AS_OF, "2023-09-30")},
    "is not the one in baseline.json": {
        "baseline.json": lambda text: re.sub(r"(?m)^( {6})(\d\d\.)", r"\g<1>1\2", text)
    },
}


@pytest.mark.parametrize("problem", CHANGES)
@pytest.mark.parametrize("is_for_client", [False, True])
def test_verify_catches_it_though_the_hashes_are_recomputed(sealed, problem, is_for_client):
    if is_for_client:
        whole, receipt = open_verified(sealed)
        files = seal_for_client(client_files(whole, Restrictions()), receipt)
        write_whole(sealed := sealed.with_name("client"), files)
        assert verify_pack(sealed).verified
    assert problem in problems_after(sealed, CHANGES[problem])


def test_verify_loads_no_torch(no_key, sealed):
    script = (
        "import sys, dagster_project as api; found = api.verify(sys.argv[1]); "
        "print(found.verified, {'torch', 'dagster'} & set(sys.modules))"
    )
    assert no_key.run("python", "-c", script, sealed).stdout.strip() == "True set()"


def test_a_fork_is_refused_since_nothing_could_weigh_it(no_key):
    result = no_key.cli("fork", KEY, "strike", "--event", "The only factory closes")
    assert result.exit_code == 2
    assert "no supposition can move" in result.output


def test_the_other_commands_tell_of_the_series(no_key):
    assert f"The latest value is {LATEST} for August 2023." in no_key.cli("why", KEY).stdout
    assert NAME in no_key.cli("show", KEY).stdout
    assert LATEST in no_key.cli("chat", KEY, "What is the latest figure?").stdout
    assert "80% range" in no_key.cli("chat", KEY, "How reliable is the method?").stdout
    assert f"Series: {NAME} · widgets.csv" in no_key.cli("export", KEY, "--preview").stdout


def test_the_word_file_has_the_fan_chart(no_key, tmp_path):
    no_key.json("export", KEY, "--format", "docx", "--out", out := tmp_path / "note.docx")
    with zipfile.ZipFile(out) as word:
        assert word.read("word/media/image1.png").startswith(b"\x89PNG")
        assert LATEST in word.read("word/document.xml").decode()


def test_documents_do_not_move_it_with_no_key_and_diff_names_a_revision(no_key, tmp_path):
    user = User(tmp_path, CLOSED_PORT, no_key.variables)
    series = write_series(user.folder / "widgets.csv")
    (notes := tmp_path / "notes").mkdir()
    (notes / "2023-08-20-note.md").write_text("The widget price will soar to 90 by November.\n")
    pack = seal(user, series=str(series), docs=str(notes))
    assert forecast_in(pack).scenarios == forecast_in(no_key.packs(KEY)[0]).scenarios
    assert "did not move the forecast:\n\n> “The widget price" in (pack / "report.md").read_text()
    series.write_text(series.read_text().replace(LATEST, "64.5"))
    seal(user)
    shown = user.cli("diff", KEY).stdout
    assert f"1 revised. Its latest was {LATEST} for August 2023, and is 64.5 for" in shown
    assert "The evidence is the same" not in shown


def test_a_later_date_keeps_the_bands_and_shows_what_moved(no_key, tmp_path):
    user = User(tmp_path, CLOSED_PORT, no_key.variables)
    shutil.copytree(no_key.home, user.home)
    pack = seal(user, as_of="2023-10-31", series=str(no_key.series))
    assert forecast_in(pack).edges == forecast_in(no_key.packs(KEY)[0]).edges
    assert "Since the last forecast" in headings_of(pack)


def test_a_level_in_chinese(no_key, tmp_path):
    user = User(tmp_path, CLOSED_PORT, no_key.variables)
    pack = seal(user, LEVEL, series=str(write_series(tmp_path / "widgets.csv")), language="zh")
    yes = json.loads((pack / "baseline.json").read_text())["projection"]["yes"]
    assert forecast_in(pack).scenarios[0].probability == pytest.approx(yes, abs=0.0051)
    assert "若2023年11月的数值高于 60，则答案为“是”。" in (pack / "report.md").read_text()
    assert "阈值 60" in (pack / "charts" / "fan-zh.svg").read_text()
    assert verify_pack(pack).verified


def with_reasons(request):
    """The model moves the forecast, and writes one true sentence and one false one about it."""
    reasons = [
        {
            "kind": "judgment",
            "text": f"From {LATEST}, the rise seems set to go on.",
            "passages": [1],
        },
        {"kind": "judgment", "text": "From 77.77, a fall seems unlikely.", "passages": [1]},
    ]
    replies = {
        "Quantiles": {"reasoning": f"It was last {LATEST}.", "p10": 61, "p50": 63.456, "p90": 66},
        "Paragraph": {"sentences": reasons},
    }
    reply = replies.get(task_of(request))
    return Response(completion(request, json.dumps(reply))) if reply else None


@pytest.fixture(scope="module")
def capable(tmp_path_factory):
    """A capable model's forecast from a private series and one public note."""
    with StandIn() as server:
        server.fault = with_reasons
        user = User(tmp_path_factory.mktemp("capable"), server.url)
        series = write_series(user.folder / "widgets-CONFIDENTIAL.csv")
        (notes := user.folder / "notes").mkdir()
        (notes / "2023-08-20-note.md").write_text("The widget price will soar by November.\n")
        user.pack = seal(user, series=str(series), docs=str(notes))
        user.prompts = {task_of(one.request): str(one.request) for one in server.exchanges}
    return user


def test_a_capable_model_sees_the_baseline_and_moves_it_with_a_checked_reason(capable):
    forecast, report = forecast_in(capable.pack), (capable.pack / "report.md").read_text()
    for seen in (
        f"latest value is {LATEST}",
        "statistical forecast puts",
        "range held the outcome",
    ):
        assert seen in capable.prompts["Quantiles"]
    assert forecast.distribution.points == (61, 63.46, 66)
    assert f"| Central estimate | {forecast.baseline.p50:g} | 63.46 |" in report
    assert rf"From {LATEST}, the rise seems set to go on \[J\]." in report
    assert "77.77" not in report
    assert verify_pack(capable.pack).verified


def test_verify_checks_a_written_sentence_against_the_series(capable, tmp_path):
    pack, edit = shutil.copytree(capable.pack, tmp_path / "copy"), once(f"From {LATEST}", "From 59")
    names = ("report.md", "report.html", "report.json", "forecast.json")
    assert "series does not have the 59" in problems_after(pack, dict.fromkeys(names, edit))


@pytest.mark.slow
def test_a_capable_model_weighs_a_supposition(capable, tmp_path, standin):
    user = User(tmp_path, standin.url)
    shutil.copytree(capable.home, user.home)
    pack = Path(user.json("fork", KEY, "fire", "--event", "The only factory burns")["pack"])
    asked = [str(one.request) for one in standin.exchanges if task_of(one.request) == "Quantiles"]
    assert asked
    assert all("The only factory burns" in prompt and LATEST in prompt for prompt in asked)
    assert forecast_in(pack).baseline == forecast_in(capable.pack).baseline


def test_a_private_series_stays_out_of_exports_unless_asked_for(capable, tmp_path):
    assert LATEST not in capable.prompts["Argument"]
    capable.json("export", KEY, "--format", "client", "--out", out := tmp_path / "client")
    assert not re.search(rf"{re.escape(LATEST)}|Zorblax|CONFIDENTIAL|fan-en", text_of(out))
    assert "The series and its chart cannot be shown in this copy." in text_of(out)
    assert verify_pack(out).verified
    assert "Kept back: the private series" in capable.cli("export", KEY, "--preview").stdout
    arguments = ("export", KEY, "--format", "client", "--include-private")
    assert f"PRIVATE series: {NAME}" in capable.cli(*arguments, "--preview").stdout
    capable.json(*arguments, "--out", out := tmp_path / "whole")
    assert f"From {LATEST}, the rise" in (out / "report.md").read_text()
    assert verify_pack(out).verified


def test_a_series_marked_private_since_sealing_stays_out_too(user, tmp_path):
    series = write_series(tmp_path / "widgets.csv")
    assert LATEST in (seal(user, series=str(series)) / "report.json").read_text()
    series.write_text(f"CONFIDENTIAL\n{series.read_text()}")
    user.json("export", KEY, "--format", "client", "--out", out := tmp_path / "client")
    assert not re.search(rf"{re.escape(LATEST)}|Zorblax|widgets\.csv", text_of(out))
    assert verify_pack(out).verified


@pytest.mark.slow
@pytest.mark.parametrize("has_documents", [False, True])
def test_a_capable_model_seals_with_no_claim(user, standin, has_documents):
    """The example's notes are about a merger. With no documents, nothing is researched."""
    docs = {"docs": str(user.notes)} if has_documents else {}
    series = write_series(user.folder / "widgets.csv")
    pack = seal(user, LEVEL, series=str(series), depth="deep", translate=True, **docs)
    assert "with no written source to draw on" in (pack / "report.md").read_text()
    assert "Against the statistical forecast" in headings_of(pack)
    assert has_documents == ("Plan" in {task_of(one.request) for one in standin.exchanges})
    assert verify_pack(pack).verified
