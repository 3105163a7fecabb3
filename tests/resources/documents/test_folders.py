import json
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.intake.documents import store_documents
from assets.research.sources import admit_sources
from resources.documents import decoding
from resources.documents.folders import ReadDocument, read_documents
from resources.text.dates import parse_date
from schemas.base import sha256
from schemas.intake import YES_NO, Question, Registration, Settings, SkippedFile
from schemas.lanes import Lanes
from schemas.stops import BadInput

TEXT = "The café’s owner said “we will open in São Paulo” – soon.\nIt costs €5.\n"


def read(folder, assume_date=None, store=None):
    found = list(read_documents([str(folder)], assume_date, store))
    documents = {f.document.name: f.document for f in found if isinstance(f, ReadDocument)}
    return documents, {f.name: f.cause for f in found if isinstance(f, SkippedFile)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "a.txt").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert decoding.read_text(tmp_path / "a.txt") == TEXT


def test_a_bad_file_is_named_and_the_others_go_on(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", 1000)
    files = {"good.md": b"Fine.", "empty.txt": b" ", "cut.pdf": b"%PDF", "big.txt": b"a" * 1001}
    for name, data in (files | {"binary.txt": bytes(range(256)), ".DS_Store": b"x"}).items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "manifest.csv").write_text("file\ngone.txt\n")
    documents, skipped = read(tmp_path)
    assert list(documents) == ["good.md"]
    assert set(skipped) == {"empty.txt", "cut.pdf", "big.txt", "binary.txt", "gone.txt"}
    assert "limit" in skipped["big.txt"]


@pytest.mark.parametrize(
    ("name", "text", "dated_by"),
    [
        ("a.md", "---\ndate: 2024-03-14\n---\nText.", "text"),
        ("a.txt", "A title\nMarch 14, 2024\nText.", "text"),
        ("a.md", "**Published:** 14 March 2024\n", "text"),
        ("a.txt", "A title\nBy Ann Lee | Published 14 March 2024\n", "text"),
        ("a.txt", "From: Ann\nDate: Thursday, 14 March 2024 09:30:00 +0000 (GMT)\n", "text"),
        ("note-2024-03-14.txt", "Text.", "file name"),
        ("a.txt", "We met on 1 May 2020.", "assumption"),
    ],
)
def test_a_document_is_dated_by_the_best_sign_it_has(tmp_path, name, text, dated_by):
    (tmp_path / name).write_text(text)
    assumed = date(2024, 3, 14) if dated_by == "assumption" else date(1999, 1, 1)
    document = read(tmp_path, assumed)[0][name]
    assert (document.published, document.dated_by) == (date(2024, 3, 14), dated_by)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("manifest.jsonl", json.dumps({"file": "sub/a b.txt", "published": "2024-03-14"})),
        ("manifest.csv", "My sources\n\nFile;Published\n;\n.\\sub\\A B.txt;14/03/2024\n"),
        ("manifest.csv", "file,Publish date\nsub/a b.txt,2024-03-14\n"),
        ("sub/Manifest.csv", 'file, published\na b.txt, "Mar 14, 2024"\n'),
    ],
)
def test_the_manifest_beats_the_text(tmp_path, name, content):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "a b.txt").write_text("1 January 2020\nText.")
    (tmp_path / name).write_text(content)
    assert read(tmp_path)[0]["sub/a b.txt"].published == date(2024, 3, 14)


def test_an_ambiguous_manifest_date_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text("Text.")
    (tmp_path / "manifest.csv").write_text("file,published\na.txt,03/04/2024\n")
    with pytest.raises(BadInput, match=r"03/04/2024.*a\.txt.*day or the month"):
        read(tmp_path)


@given(
    st.dates(date(1900, 1, 1), date(2200, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%b %d, %Y"]),
)
def test_any_unambiguous_spelling_of_a_date_is_read(day, spelling):
    assert parse_date(day.strftime(spelling)) == day


@pytest.mark.parametrize(
    "text", ["2024", "March 2024", "2024-13-01", "2024-02-30", "1/2/24", "soon"]
)
def test_a_partial_or_impossible_date_is_refused(text):
    with pytest.raises(ValueError, match=r"date|lacks"):
        parse_date(text)


def test_an_undated_document_that_turns_up_after_the_as_of_date_stays_out(tmp_path, store):
    folder, yesterday = tmp_path / "docs", date.today() - timedelta(days=1)
    folder.mkdir()
    for name in ("old", "new"):
        (folder / f"{name}.txt").write_text(name)
    store.remember("sightings", ["first", sha256(b"old")], yesterday.isoformat())
    asked = Registration(
        question=Question(text="Will it?", options=YES_NO, as_of=yesterday),
        settings=Settings(model="local", depth="quick", docs=[str(folder)]),
    )
    ledger = admit_sources(store_documents(asked, store), Lanes(), yesterday, store)
    assert [source.title for source in ledger.sources] == ["old"]


def test_front_matter_that_is_nested_too_deeply_is_a_named_cause(tmp_path):
    (tmp_path / "a.md").write_text(f"---\nx: {'[' * 600}{']' * 600}\n---\nText.")
    assert "nested too deeply" in read(tmp_path)[1]["a.md"]


def test_a_pack_or_a_home_among_the_documents_is_never_read(returning_user, pack):
    assert pack.parent == returning_user.home.parent
    documents, skipped = read(returning_user.folder)
    assert "is a Forecastle report" in skipped.pop(pack.name)
    assert all(name.startswith("example/") for name in [*documents, *skipped])
