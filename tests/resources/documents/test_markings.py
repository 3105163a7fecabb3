"""A document is private wherever its author put the marking."""

from datetime import date

import docx
import openpyxl
import pytest
import typst

from assets.research.sources import admit_sources, as_sources
from resources.documents.folders import read_documents
from schemas.intake import Documents
from schemas.lanes import Lanes
from schemas.ledgers import is_private

BODY = " ".join(f"The quarry will ship {n} tonnes of stone in week {n}." for n in range(2, 30))


def text(opening):
    return lambda path: path.write_text(f"{opening}\nDate: 2025-03-01\n\n{BODY}\n")


def word(margin):
    def write(path):
        document = docx.Document()
        document.add_paragraph(BODY)
        getattr(document.sections[0], margin).paragraphs[0].text = "Strictly confidential"
        document.save(path)

    return write


def pdf(setting, pages=1):
    source = f"#set page({setting})\n" + "#pagebreak()".join([f"{BODY}\n\n" * 2] * pages)
    return lambda path: path.write_bytes(typst.compile(source.encode()))


def page(banner):
    html = f"<html><body><header>{banner}</header><article><p>{BODY}</p></article></body></html>"
    return lambda path: path.write_text(html)


def workbook(path):
    book = openpyxl.Workbook()
    for row in (["Confidential"], [], ["Site", "Tonnes"], ["North", 5], ["South", 7]):
        book.active.append(row)
    book.save(path)


@pytest.mark.parametrize(
    ("name", "write", "is_private"),
    [
        ("a.md", text("CONFIDENTIAL"), True),
        ("a.md", text("Visibility: private"), True),
        ("a.md", text("Draft. Please do not forward."), True),
        ("a.md", text("内部资料 注意保密"), True),
        ("board_memo-DO-NOT-SHARE.md", text("Quarry"), True),
        ("a.md", text("DO NOT SHARE OUTSIDE THE DEAL TEAM"), True),
        ("a.md", text("Not for circulation"), True),
        ("a.md", text("公司机密"), True),
        ("a.md", lambda path: path.write_text(f"{BODY}\n\n" * 9 + "CONFIDENTIAL\n"), True),
        ("DO-NOT-SHARE-memo (1).md", text("Quarry"), True),
        ("memo-private-v2.md", text("Quarry"), True),
        ("a.docx", word("header"), True),
        ("a.docx", word("footer"), True),
        ("a.pdf", pdf("header: [Confidential]", pages=3), True),
        ("a.pdf", pdf("footer: [Confidential]"), True),
        ("a.pdf", pdf("background: rotate(-40deg, text(60pt)[CONFIDENTIAL])"), True),
        ("a.html", page("Internal use only"), True),
        ("a.xlsx", workbook, True),
        ("private-equity-outlook.md", text("Private equity has a good year"), False),
        ("a.md", text("Voters do not share the minister's view"), False),
        ("a.md", text("Confidential talks end\nVisibility: public"), False),
        ("a.pdf", pdf("footer: [Quarry News]"), False),
        ("a.html", page("Quarry News"), False),
    ],
)
def test_a_marking_is_found(tmp_path, name, write, is_private):
    write(tmp_path / name)
    (found,) = read_documents([str(tmp_path)])
    assert found.document.is_private == is_private


def test_an_unmarked_copy_of_a_private_note_is_private(tmp_path, store):
    (notes := tmp_path / "notes").mkdir()
    text("Quarry")(notes / "a.md")
    text("Confidential")(notes / "b.md")
    documents = [found.document for found in read_documents([str(notes)], store=store)]
    ledger = admit_sources(Documents(documents=documents), Lanes(), date(2025, 4, 1), store)
    assert sorted((source.title, source.is_private) for source in ledger.sources) == [
        ("a", True),
        ("b", True),
    ]


@pytest.mark.parametrize(
    ("opening", "said", "expected"),
    [
        ("Quarry", "The owner said privately that it is for sale.", True),
        ("Visibility: public", "The owner said privately that it is for sale.", False),
        ("Quarry", "The price of 9 million has not been disclosed.", True),
        ("Publisher: Quarry News", "The price has not been disclosed.", False),
    ],
)
def test_a_passage_told_in_confidence(tmp_path, opening, said, expected):
    text(opening)(tmp_path / "a.md")
    (found,) = read_documents([str(tmp_path)])
    (source,) = as_sources([found.document], date(2025, 4, 1))
    assert is_private(said, source) == expected
