import csv
import json
import shutil
import sys
import zipfile
from dataclasses import replace
from datetime import date
from functools import partial

import pypdfium2
import pytest
import typst

from assets.intake.exemplars import read_exemplar
from assets.publication.exports.formats import BRIEFS_LONGEST_FIRST
from assets.publication.exports.pdf import pdf_of
from assets.publication.exports.table import csv_of
from assets.publication.layout.assembly import WHOLE, ReportLayout
from assets.publication.layout.extracts import Extract
from assets.publication.layout.inputs import ReportInputs
from dagster_project import load_forecast
from resources.documents import own_exports
from resources.documents.folders import read_documents
from schemas.disclosures import disclosure
from schemas.forecast import percent
from schemas.intake import Question, SkippedFile
from schemas.stops import BadInput
from tests.assets.publication.conftest import HOSTILE
from tests.support import KEY, read_jsonl


def pages_of(pdf):
    return [
        " ".join(page.get_textpage().get_text_range().split())
        for page in pypdfium2.PdfDocument(pdf)
    ]


def exported(user, form, out):
    return user.folder / user.json("export", KEY, "--format", form, "--out", out)["out"]


def test_each_document_has_the_answer_and_only_the_whole_one_has_the_simulation(returning_user):
    user = returning_user
    seal = user.json("verify", user.packs()[0])["seal"]
    leader = load_forecast(user.packs()[0]).ranked[0]
    whole, brief = (pages_of(exported(user, form, f"{form}.pdf")) for form in ("pdf", "brief"))
    digest = exported(user, "digest", "digest.md").read_text()
    assert len(brief) <= 2 < len(whole)
    assert len(digest.split()) < 400
    for text in (" ".join(whole), " ".join(brief), digest):
        assert f"“{leader.name}”, at {percent(leader.probability)}" in text
        assert seal in text
        assert "[1]" in text
        assert "claim:" not in text
        assert ("As I see it" in text) == (text == " ".join(whole))
    assert user.json("verify", user.packs()[0])["seal"] == seal


def test_a_clients_pack_verifies_and_holds_no_more_than_the_quoted_passages(returning_user):
    user, unquoted = returning_user, "The canteen serves lunch until two in the afternoon"
    for note in user.notes.iterdir():
        note.write_text(f"{note.read_text().rstrip()}¹ {unquoted}\n")  # the mark ends a passage
    whole = user.packs()[0].with_name("r2")
    assert user.json("run", KEY, "--no-simulation")["pack"] == str(whole)
    assert unquoted in (whole / "report.html").read_text()
    client = exported(user, "client", "for the client")
    assert user.json("verify", client)["verified"]
    assert not any(unquoted in path.read_text() for path in client.rglob("*") if path.is_file())
    for passage in read_jsonl(client / "evidence.jsonl"):
        text = (client / "sources" / f"{passage['source_id']}.txt").read_text()
        assert text[passage["start"] : passage["end"]] == passage["quote"]
    receipt = json.loads((client / "audits/freeze-receipt.json").read_text())
    assert receipt["excerpt_of"] == user.json("verify", whole)["seal"]
    zipfile.ZipFile(exported(user, "client", "client.zip")).extractall(user.folder / "unzipped")
    assert user.json("verify", user.folder / "unzipped")["seal"] == receipt["seal"]


def test_only_a_sealed_pack_is_served_and_none_is_written_to(returning_user):
    user, pack = returning_user, returning_user.packs()[0]
    assert (
        "never changed"
        in user.json("export", KEY, "--out", pack / "report.pdf", exit_code=2)["error"]
    )
    assert (
        "--translate" in user.json("export", KEY, "--language", "中文", exit_code=2)["next_action"]
    )
    assert ".pdf" in user.json("export", KEY, "--out", "report.docx", exit_code=2)["next_action"]
    assert exported(user, "csv", "new/").parent == user.folder / "new"
    assert "**" not in exported(user, "digest", "digest.txt").read_text()
    assert "digest" in user.json("export", KEY, "--format", "pptx", exit_code=2)["next_action"]
    (pack / "report.md").write_text("All is well.")
    for command in (("export", KEY, "--format", "csv"), ("chat", KEY, "What is the forecast?")):
        assert "report.md was changed" in user.json(*command, exit_code=3)["error"]


@pytest.mark.parametrize(("form", "name"), [("digest", "note.md"), ("client", "pack.zip")])
def test_only_our_own_unchanged_export_is_replaced_without_force(returning_user, form, name):
    user, out = returning_user, returning_user.folder / name
    export = ("export", KEY, "--format", form, "--out", out)
    out.write_text("My own notes")
    assert "--force" in user.json(*export, exit_code=2)["next_action"]
    assert out.read_text() == "My own notes"
    user.json(*export, "--force")
    user.json(*export)
    out.write_bytes(edited := out.read_bytes() + b"A word to the client.")
    user.json(*export, exit_code=2)
    assert out.read_bytes() == edited


def test_a_clients_folder_is_replaced_only_while_it_is_as_we_left_it(returning_user):
    user = returning_user
    folder = exported(user, "client", "for them")
    assert exported(user, "client", "for them") == folder
    (folder / "cover letter.txt").write_text("Dear client")
    user.json("export", KEY, "--format", "client", "--out", folder, "--force", exit_code=2)
    assert (folder / "cover letter.txt").exists()
    forced = ("export", KEY, "--format", "client", "--force", "--out", user.packs()[0])
    assert "never changed" in user.json(*forced, exit_code=2)["error"]


def test_our_exports_among_the_documents_are_skipped_and_named(returning_user):
    user, notes = returning_user, returning_user.notes
    made = {"pdf": "a.pdf", "brief": "b.pdf", "digest": "c.txt", "csv": "d.csv", "client": "e"}
    made["docx"] = "h.docx"
    for form, name in made.items():
        exported(user, form, notes / name)
    brief = exported(user, "brief", notes / "f.md")
    brief.write_text(f"Date: 2023-08-30\n\nDear client,\n\n{brief.read_text()}", newline="\r\n")
    (notes / "g.txt").write_text(user.cli("export", KEY, "--format", "digest", "--preview").stdout)
    for name in ("report.md", "report.html"):
        shutil.copy(user.packs()[0] / name, notes)
    found = list(read_documents([str(notes)]))
    skipped = {file.name: file.cause for file in found if isinstance(file, SkippedFile)}
    ours = {*made.values(), "f.md", "g.txt", "report.md", "report.html"}
    assert skipped == dict.fromkeys(ours, own_exports.CAUSE)
    assert read_exemplar(str(brief)).sha256  # it may still serve as a pattern, or as a draft


def test_a_formula_in_a_cell_is_text(publication):
    forecast = publication[0].forecast.model_copy(update={"question": HOSTILE})
    rows = list(csv.DictReader(csv_of(forecast, KEY).decode("utf-8-sig").splitlines()))
    assert {row["question"] for row in rows} == {f"'{HOSTILE}"}
    assert [float(row["probability"]) for row in rows[:2]] == [
        s.probability for s in forecast.scenarios
    ]


def laid_out(files, extract=WHOLE, **changes):
    inputs = replace(ReportInputs.read(files, []), **changes)
    return ReportLayout(inputs, inputs.proses[0], extract)


def test_typst_syntax_is_printed_as_it_is(hostile):
    printed = " ".join(pages_of(pdf_of(laid_out(hostile[0]), "")))
    assert '#panic("typst") $x^2$ @nowhere' in printed


def test_a_missing_font_never_gives_boxes(good, monkeypatch):
    def titled(text):
        return laid_out(good[0], Extract(()), question=Question(text=text, as_of=date(2023, 9, 1)))

    monkeypatch.setattr(typst, "Fonts", partial(typst.Fonts, include_system_fonts=False))
    assert "[U+1F680]" in pages_of(pdf_of(titled("Will it launch 🚀?"), ""))[0]
    with pytest.raises(BadInput, match="No installed font has “发"):
        pdf_of(titled("发射会成功吗"), "")


def test_the_shortest_brief_keeps_the_likeliest_rows_and_every_decision(good):
    notes = [disclosure(code, sources=2) for code in ("date_missing", "date_guessed")]
    notes.append(disclosure("claims_set_aside", claims=1))
    choice = good[0].one("question.json", Question).model_copy(update={"options": ("a", "b")})
    shortest = replace(BRIEFS_LONGEST_FIRST[-1], rows=1)
    layout = laid_out(good[0], shortest, disclosures=notes, question=choice)
    assert [note.text in layout.markdown for note in notes] == [False, False, True]
    rows = [f"| {scenario.name} |" for scenario in layout.inputs.forecast.ranked]
    assert [row in layout.markdown for row in rows] == [True, False]
    assert "### Why" not in layout.markdown and "![" not in layout.markdown


def test_without_the_extra_the_message_gives_the_command(returning_user, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert "pip install '.[pdf]'" in returning_user.json("export", KEY, exit_code=2)["next_action"]
    assert exported(returning_user, "brief", "brief.md").read_text().startswith("# Will Microsoft")
