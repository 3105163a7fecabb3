"""The analyst's own number, note, byline and disclaimer in exports."""

import json
from dataclasses import replace
from datetime import date

import pytest

from assets.publication.client.files import client_files, seal_for_client
from assets.publication.client.restrictions import Restrictions
from assets.publication.exports.destination import write_whole
from assets.publication.layout.analyst import compared_rows
from assets.publication.layout.assembly import ReportLayout
from assets.publication.layout.inputs import ReportInputs
from assets.publication.layout.wording import Wording
from assets.publication.verification import open_verified, verify_pack
from resources.storage.pack_files import PackFiles
from schemas.analyst import Analyst, AnalystView
from schemas.quantities import Distribution
from tests.assets.publication.conftest import HOSTILE
from tests.assets.publication.spoiling import spoilt
from tests.assets.publication.test_exports import exported, pages_of
from tests.assets.publication.test_word import exported_text
from tests.support import KEY

NOTE = "The remedy answers the regulator's one objection."
SETTINGS = {"FORECASTLE_ANALYST": "A. Analyst", "FORECASTLE_FIRM": "Example Research"}
VIEW = AnalystView(
    probabilities={"yes": 0.83, "no": 0.17}, note=(NOTE,), logged_on=date(2023, 9, 1)
)
ANALYST = Analyst(name="A. Analyst", firm="Example", view=VIEW, disclaimer=("Not advice.",))


def test_each_export_shows_them_in_order_and_the_sealed_pack_is_unchanged(returning_user):
    user = returning_user
    seal = user.json("verify", user.packs()[0])["seal"]
    user.variables |= SETTINGS
    (user.folder / "forecastle.toml").write_text('disclaimer = "Not advice."')
    assert "Exports will show" in user.cli("predict", KEY, "83%", "--note", NOTE).stdout
    client = exported(user, "client", "client")
    texts = [" ".join(pages_of(exported(user, form, f"{form}.pdf"))) for form in ("pdf", "brief")]
    texts += [exported(user, "digest", "digest.txt").read_text()]
    texts += [" ".join(exported_text(exported(user, "docx", "brief.docx")))]
    texts += [(client / "report.md").read_text()]
    parts = ("A. Analyst · Example Research", "more likely answer", "analyst's own", "83%", NOTE)
    for text in texts:
        places = [*map(text.index, parts), text.rindex(" · "), text.index("Not advice.")]
        assert places == sorted(places)
    assert user.json("verify", client)["verified"]
    assert user.json("verify", user.packs()[0])["seal"] == seal
    listed = user.cli("export", KEY, "--format", "digest", "--preview").stdout
    assert all(part in listed for part in ("Example Research", "yes 83%", NOTE, "Not advice."))
    assert user.json("export", KEY, "--format", "csv", "--preview")["preview"]["analyst"] is None


def test_a_number_is_shown_only_while_the_latest_has_a_note(returning_user):
    user = returning_user
    assert "empty" in user.json("predict", KEY, "83%", "--note", " ", exit_code=2)["error"]
    assert user.json("predict", KEY, "83%", "--note", NOTE)["note"] == NOTE
    assert "only for scoring" in user.cli("predict", KEY, "84%").stdout
    client = exported(user, "client", "client")
    assert "analyst's own" not in (client / "report.md").read_text()
    assert not (client / "analyst.json").exists()


def test_a_long_note_runs_over_pages_and_a_brief_says_to_shorten_it(returning_user):
    user = returning_user
    user.json("predict", KEY, "83%", "--note", f"{NOTE} " * 400)
    refusal = user.json("export", KEY, "--format", "brief", exit_code=2)
    assert "Shorten the note" in refusal["next_action"]
    pages = pages_of(exported(user, "pdf", "whole.pdf"))
    assert sum("remedy answers" in page for page in pages) > 2


def problems_of(files, receipt, folder):
    write_whole(folder, seal_for_client(files, receipt))
    return " ".join(verify_pack(folder).problems)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("83%", "93%", "analyst's table"),
        (r"The analyst \| The model", "The model | The analyst", "analyst's table"),
        ("one objection", "objections", "analyst's note"),
        ("and were not checked", "and were checked", "not marked as theirs"),
        ("Not advice", "Advice", "disclaimer"),
        ("Prepared by A", "Prepared by B", "byline"),
    ],
)
def test_verify_catches_an_edit_even_under_a_new_seal(pack, tmp_path, old, new, problem):
    whole, receipt = open_verified(pack)
    files = spoilt(client_files(whole, Restrictions(), ANALYST), old, new)
    assert problem in problems_of(files, receipt, tmp_path / "client")


def test_verify_catches_an_edited_or_removed_record(pack, tmp_path):
    whole, receipt = open_verified(pack)
    files = dict(client_files(whole, Restrictions(), ANALYST).contents)
    record = json.loads(files.pop("analyst.json"))
    assert "83%" in problems_of(PackFiles(files), receipt, tmp_path / "removed")
    record["view"]["probabilities"] = {"yes": 0.9, "no": 0.1}
    files["analyst.json"] = json.dumps(record).encode()
    assert "analyst's table" in problems_of(PackFiles(files), receipt, tmp_path / "edited")


def test_whatever_the_analyst_writes_stays_text_and_verifies(pack, tmp_path):
    whole, receipt = open_verified(pack)
    texts = (HOSTILE, "## Disclaimer", "That leaves 1% for “no”.", "— 1. a", "1. b", "---")
    view = VIEW.model_copy(update={"note": texts})
    analyst = Analyst(name=HOSTILE, firm="**", view=view, disclaimer=texts)
    files = client_files(whole, Restrictions(), analyst)
    assert not problems_of(files, receipt, tmp_path / "client")
    assert files.text("report.html").count("&lt;script&gt;") == 4


def test_it_is_worded_in_chinese(good):
    inputs = replace(ReportInputs.read(good[0], []), analyst=ANALYST)
    layout = ReportLayout(inputs, inputs.proses[0].model_copy(update={"language": "zh"}))
    body, disclaimer = layout.body_and_disclaimer
    assert all(part in body for part in ("编制：A. Analyst", "| 是 | 83% |", "2023年9月1日"))
    assert disclaimer == "## 免责声明\n\nNot advice.\n"


@pytest.mark.parametrize(
    ("points", "unit", "middle"),
    [
        ((3.9, 4.2, 4.8), "%", "4.2%"),
        ([date(2024, month, 5) for month in (1, 2, 3)], None, "5 February 2024"),
    ],
)
def test_a_number_or_a_date_is_compared_by_percentile(publication, points, unit, middle):
    spread = Distribution(**dict(zip(("p10", "p50", "p90"), points, strict=True)))
    given = {"distribution": spread, "unit": unit}
    forecast = publication[0].forecast.model_copy(update=given)
    rows = compared_rows(VIEW.model_copy(update=given), forecast, Wording("en"))
    assert len(rows) == 3 and rows[1] == ("Central estimate", middle, middle)


def test_another_revisions_outcome_has_no_figure_of_the_models(publication):
    view = VIEW.model_copy(update={"probabilities": {"yes": 0.5, "later": 0.3, "never": 0.2}})
    rows = compared_rows(view, publication[0].forecast, Wording("en"))
    assert rows[1:] == [("later", "30%", "–"), ("never", "20%", "–")]
