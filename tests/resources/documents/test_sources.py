"""From a messy folder to the source ledger."""

from datetime import date
from pathlib import Path

import pytest

from assets.common.exclusions import Exclusions
from assets.research import candidates
from assets.research.candidates import Shortlist
from assets.research.sources import UNDATED, admit_sources
from resources.documents.folders import ReadDocument, read_documents
from schemas.intake import YES_NO, Documents, Link, Question
from schemas.lanes import Lanes
from schemas.ledgers import Decision
from schemas.stops import BadInput
from tests.assets.research.builder import research_from
from tests.resources.documents.making import (
    AS_OF,
    column,
    ledger_of,
    page,
    pdf,
    published,
    word,
    workbook,
)
from tests.support import EXAMPLE, read_jsonl, shared

STORY = " ".join(
    f"The {who} said the port strike would {what} unless the owners raised pay by 7 percent."
    for who, what in [
        ("union", "go on"),
        ("mayor", "hurt shops"),
        ("minister", "spread"),
        ("bank", "slow trade"),
    ]
)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "Réunion d’été 2024").mkdir()
    return folder


def test_copies_of_one_story_count_once_and_the_earliest_is_kept(folder, store):
    (folder / "wire.txt").write_text(f"2024-03-01\n\n{STORY}")
    reprint = page("Port strike", f"LONDON (Wire) - {STORY}", head=published("2024-03-02"))
    (folder / "a reprint.html").write_text(reprint)
    ledger = ledger_of(folder, store)
    assert [source.title for source in ledger.sources] == ["wire"]
    assert [(f.name, f.cause) for f in ledger.left_out] == [
        ("a reprint.html", "is a copy of wire.txt")
    ]


def test_a_bulletin_with_a_new_figure_is_not_a_copy(folder, store):
    (folder / "monday.txt").write_text(
        f"2024-03-04\n\n{STORY} So far the stoppage has held up 12 ships."
    )
    (folder / "tuesday.txt").write_text(
        f"2024-03-05\n\n{STORY} So far the stoppage has held up 19 ships."
    )
    assert len(ledger_of(folder, store).sources) == 2


def test_a_story_with_one_more_sentence_is_kept_and_its_repeats_are_offered_once(folder, store):
    news = "The union has called the strike off."
    (folder / "first.txt").write_text(f"2024-03-01\n\n{STORY}")
    (folder / "second.txt").write_text(f"2024-03-04\n\n{STORY}\n\n{news}")
    sources = ledger_of(folder, store).sources
    asked = Question(text="Will the strike end?", options=YES_NO, as_of=AS_OF)
    quotes = [passage.quote for passage in Shortlist(asked).plus(sources, store).passages]
    assert (len(sources), quotes.count(news)) == (2, 1)
    assert len(quotes) == len(set(quotes))


def test_a_strike_holds_for_what_another_version_repeats_and_not_for_its_news(folder, store):
    news = "The union has since called the strike off."
    (folder / "tip.txt").write_text(f"2024-03-01\n\n{STORY}")
    (folder / "retold.txt").write_text(f"2024-03-02\n\n{STORY}\n\n{news}")
    found = Documents(
        documents=[one.document for one in read_documents([str(folder)], store=store)]
    )
    tip = next(source for source in ledger_of(folder, store).sources if source.title == "tip")
    exclusions = Exclusions([Decision(subject=tip.source_id, status="struck", reason="Hearsay.")])
    sources = admit_sources(found, Lanes(), AS_OF, store, exclusions=exclusions).sources
    asked = Question(text="Will the strike end?", options=YES_NO, as_of=AS_OF)
    quotes = [passage.quote for passage in Shortlist(asked).plus(sources, store).passages]
    assert quotes == ["2024-03-02", news]


def test_a_committees_much_repeated_statements_are_not_copies(store):
    ledger = ledger_of(shared("fomc-backtest/docs"), store, as_of=date(2030, 1, 1))
    assert [file for file in ledger.left_out if "statement" in file.name] == []
    assert len(ledger.sources) > 100


def test_a_page_that_was_changed_after_the_date_stays_out_unless_the_manifest_dates_it(
    folder, store
):
    head = published("2024-03-01") + published("2024-05-01", "modified")
    (folder / "live.html").write_text(page("Strike", STORY, head=head))
    assert (ledger_of(folder, store).sources, ledger_of(folder, store).later) == ((), 1)
    (folder / "manifest.csv").write_text("file,published\nlive.html,2024-03-01")
    assert len(ledger_of(folder, store).sources) == 1


@pytest.mark.parametrize(
    ("saved", "assumed", "dated"),
    [("20240301", None, date(2024, 3, 1)), ("20240901", None, None), ("20240901", AS_OF, AS_OF)],
)
def test_the_day_a_pdf_was_saved_dates_it_only_if_that_was_early_enough(
    folder, store, saved, assumed, dated
):
    (folder / "memo.pdf").write_bytes(pdf(column([STORY[:90]]), info=f"/ModDate(D:{saved})"))
    ledger = ledger_of(folder, store, assumed)
    assert [source.published for source in ledger.sources] == [dated] * bool(dated)
    assert [file.cause for file in ledger.left_out] == [UNDATED] * (not dated)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("manifest.csv", b"file,published\ncaf\xc3\xa9.txt,2024-03-04\nb.txt,2024-02-20"),
        (
            "manifest.csv",
            "Sources;\r\n;\r\nFILE;Date\r\nCafé.txt;04/03/2024\r\nb.txt;20/02/2024".encode(
                "cp1252"
            ),
        ),
        (
            "Manifest.tsv",
            "File name\tPublished\ncafe\u0301.txt\t3/4/2024\nb.txt\t2/20/2024".encode("utf-16"),
        ),
        (
            "manifest.xlsx",
            workbook(
                ["My sources"],
                ["File", "Published"],
                ["café.txt", date(2024, 3, 4)],
                [],
                ["b.txt", "20 Feb 2024"],
            ),
        ),
    ],
    ids=["clean", "european excel", "american excel", "workbook"],
)
def test_a_manifest_is_the_same_however_a_spreadsheet_saved_it(folder, store, name, content):
    for file in ("café", "b"):
        (folder / f"{file}.txt").write_text(f"The text of {file}.")
    (folder / name).write_bytes(content)
    dates = {source.title: source.published for source in ledger_of(folder, store).sources}
    assert dates == {"café": date(2024, 3, 4), "b": date(2024, 2, 20)}


def test_a_column_of_dates_in_both_orders_settles_nothing(folder, store):
    (folder / "a.txt").write_text("Text.")
    (folder / "manifest.csv").write_text("file,date\nb,13/02/2024\nc,02/13/2024\na.txt,03/04/2024")
    with pytest.raises(BadInput, match="day or the month"):
        ledger_of(folder, store)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("urls.txt", "https://a.example/x\n\n# later\nhttp://b.example/y?z=1#top\n"),
        (
            "reading.md",
            "Reading list\n- [A](https://a.example/x)\n2. <http://user:secret@b.example/y?z=1>",
        ),
        ("links.csv", "URL;Notes\nhttps://a.example/x;good\nhttp://b.example/y?z=1;"),
        ("links.csv", "https://a.example/x\nhttp://b.example/y?z=1"),
        ("manifest.csv", "file,url\n,https://a.example/x\n,http://b.example/y?z=1"),
    ],
)
def test_a_list_of_addresses_gives_links_however_it_is_written(folder, name, content):
    (folder / name).write_text(content)
    login = "redacted@" if "secret@" in content else ""
    assert list(read_documents([str(folder)])) == [
        Link(url="https://a.example/x"),
        Link(url=f"http://{login}b.example/y?z=1"),
    ]


def test_a_note_or_a_table_that_only_mentions_an_address_is_a_document(folder):
    (folder / "note.txt").write_text(f"https://a.example/x\n\n{STORY}")
    (folder / "polls.csv").write_text("pollster,lead,url\nAcme,4,https://a.example/x")
    assert [type(found) for found in read_documents([str(folder)])] == [ReadDocument] * 2


def test_a_large_corpus_is_cut_to_the_matches_and_their_neighbours(store, monkeypatch):
    lines = [f"This is line number {n} and it speaks only about gardening." for n in range(9)]
    lines[4] = "The harbours were dredged again this year, at great cost."
    sources = research_from(store, ("A", "\n\n".join(lines))).source_ledger.sources
    monkeypatch.setattr(candidates, "MAX_CANDIDATES", 3)
    asked = Question(text="Will the harbour need dredging?", options=YES_NO, as_of=AS_OF)
    assert [passage.quote for passage in Shortlist(asked).plus(sources, store).passages] == lines[
        3:6
    ]


def test_a_new_source_brings_no_other_sources_passages_onto_the_shortlist(store, monkeypatch):
    monkeypatch.setattr(candidates, "MAX_CANDIDATES", 12)
    newest, *others = ledger_of(EXAMPLE / "notes", store).sources
    empty = Shortlist(Question(text="Will Microsoft buy Activision?", options=YES_NO, as_of=AS_OF))
    before, after = empty.plus(others, store), empty.plus([newest, *others], store)
    assert after.searched > len(after.passages) == 12
    assert {passage.source for passage in set(after.passages) - set(before.passages)} == {newest}


def test_a_messy_folder_seals_with_page_numbers_and_each_bad_file_named(user, folder):
    notes = {
        note.stem: note.read_text().partition("not the original text")[2]
        for note in user.notes.iterdir()
    }
    lines = [
        "Microsoft told the CMA that it expects to complete the acquisition of Activision Blizzard",
        "by the deadline of October 18, and that it will sell the cloud rights in order to do so.",
    ]
    files = {
        "filing 2023-08-30.pdf": pdf(column(["Submission to the authority"]), column(lines)),
        "note 2023-08-22.docx": word(lambda document: document.add_paragraph(notes["new-deal"])),
        "记录 2023-07-19.txt": notes["extension"].encode("utf-16"),
        "scan.pdf": pdf([]),
        "photo.jpg": b"\xff\xd8\xff",
        "Thumbs.db": b"\0",
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    pack = Path(user.ask("--docs", folder, "--no-simulation")["pack"])
    report = (pack / "report.md").read_text()
    assert len(read_jsonl(pack / "sources.jsonl")) == 3
    assert [(p["page"], p["quote"]) for p in read_jsonl(pack / "evidence.jsonl") if p["page"]] == [
        (2, " ".join(lines))
    ]
    assert "filing 2023-08-30 · page 2" in (pack / "report.html").read_text()
    assert "scan.pdf has no text" in report
    assert "photo.jpg is damaged" in report
    assert "Thumbs" not in report


def test_read_shows_pages_and_needs_no_home(user, folder):
    (folder / "2401.01234").write_bytes(
        pdf(column(["4 March 2024", STORY[:80]]), column(["The second page of it."]))
    )
    assert "[page 2]\nThe second page" in user.cli("read", folder / "2401.01234").stdout
    assert user.json("read", folder / "2401.01234")["published"] == "2024-03-04"
    (folder / "empty.txt").touch()
    assert "empty.txt is empty" in user.json("read", folder / "empty.txt", exit_code=2)["error"]
    assert not user.home.exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rates.csv", "day,rate,note\n2024-01-01,,\n2024-02-01,5.3,held\n2024-09-18,4.8,cut"),
        ("news.html", page("Cut", f"It had held rates since July 26, 2023. {STORY}")),
        ("review.txt", f"1 January 2024 – 31 December 2024\n\n{STORY}"),
        ("review_2024-01-01_to_2024-12-31.txt", STORY),
        ("story.md", f"Published 1 March 2024 | Updated 19 September 2024\n\n{STORY}"),
        ("post.md", f"---\ndate: 2024-03-01\nlastmod: 2024-09-19\n---\n{STORY}"),
    ],
    ids=lambda value: value[:12],
)
def test_an_early_date_in_a_later_document_does_not_let_it_in(folder, store, name, content):
    (folder / name).write_text(content)
    ledger = ledger_of(folder, store)
    assert (ledger.sources, ledger.later + len(ledger.left_out)) == ((), 1)


@pytest.mark.parametrize(
    "row", ["file,Release date\na.txt", "file,published\n../elsewhere/A.txt", "file,published\na"]
)
def test_a_manifests_date_is_not_lost_to_its_spelling(folder, store, row):
    (folder / "a.txt").write_text(STORY)
    (folder / "manifest.csv").write_text(f"{row},2024-09-19")
    assert ledger_of(folder, store, assume_date=AS_OF).later == 1


@pytest.mark.parametrize(
    "edit", [("would spread", "would not spread"), ("7 percent.", "-7 percent."), ("raised", "cut")]
)
def test_a_near_copy_that_says_otherwise_is_another_source(folder, store, edit):
    longer = STORY + (EXAMPLE / "notes/extension.md").read_text().partition("original text")[2]
    (folder / "a.txt").write_text(f"2024-03-04\n\n{longer}")
    (folder / "b.txt").write_text(f"2024-03-04\n\n{longer.replace(*edit, 1)}")
    assert len(ledger_of(folder, store).sources) == 2
