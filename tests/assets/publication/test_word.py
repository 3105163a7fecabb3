"""The brief as a Word file."""

import io
import re
import sys
import zipfile
from datetime import date

import docx
from docx.table import Table

from assets.publication.exports.formats import WORD_BRIEF
from assets.publication.exports.pdf import pdf_of
from assets.publication.exports.word import docx_of
from dagster_project import load_forecast
from schemas.forecast import percent
from schemas.intake import Question
from tests.assets.publication.conftest import HOSTILE
from tests.assets.publication.test_exports import exported, laid_out, pages_of
from tests.support import KEY

EVERY_MARK = """# Title

### Section

Plain, **bold**, *italic* and [linked](https://example.com/a).

1. First
   - Inner
2. Second

Between

1. Again

> Quoted
>
> — Speaker

| A | B |
| --- | --- |
| 1 | 2 |

| C |
| --- |
| 3 |
"""


def exported_text(path):
    for block in docx.Document(path).iter_inner_content():
        if isinstance(block, Table):
            yield from (cell.text for row in block.rows for cell in row.cells)
        else:
            yield block.text


def with_markdown(files, markdown):
    layout = laid_out(files, WORD_BRIEF)
    vars(layout)["markdown"] = markdown
    return layout


def test_it_has_the_odds_and_needs_no_pdf_support(returning_user, monkeypatch):
    user = returning_user
    monkeypatch.setitem(sys.modules, "typst", None)
    out = user.folder / user.json("export", KEY, "--format", "docx")["out"]
    assert out.name == f"{KEY}-r1-brief.docx"
    answer = next(p.text for p in docx.Document(out).paragraphs if "more likely answer" in p.text)
    assert all(percent(s.probability) in answer for s in load_forecast(user.packs()[0]).scenarios)
    assert list(exported_text(exported(user, "brief", "b.docx"))) == list(exported_text(out))


def test_each_citation_links_to_its_quote(good):
    layout = laid_out(good[0], WORD_BRIEF)
    document = docx.Document(io.BytesIO(docx_of(layout, "")))
    sources = [p.text for p in document.paragraphs if p.style.name == "Source"]
    assert sources
    for number, cited in enumerate(layout.cited.values(), start=1):
        assert sources[number - 1].startswith(f"[{number}]\t“{cited.quote}”")
        assert cited.source.title in sources[number - 1]
    body = document.element.body
    assert set(body.xpath("//w:hyperlink/@w:anchor")) == set(
        body.xpath("//w:bookmarkStart/@w:name")
    )


def test_each_kind_of_block_gets_a_word_style(good):
    document = docx.Document(io.BytesIO(docx_of(with_markdown(good[0], EVERY_MARK), "")))
    paragraphs = {p.text: p for p in document.paragraphs}
    styles = {"Title": "Title", "Section": "Heading 1", "First": "List Number"}
    styles |= {"Inner": "List Bullet 2", "Quoted": "Quote", "— Speaker": "Quote Credit"}
    assert {text: paragraphs[text].style.name for text in styles} == styles
    marked = paragraphs["Plain, bold, italic and linked."]
    assert [run.text for run in marked.runs if run.bold or run.italic] == ["bold", "italic"]
    assert [link.url for link in marked.hyperlinks] == ["https://example.com/a"]
    first, second, again = (
        paragraphs[text]._p.pPr.numPr.numId.val for text in ("First", "Second", "Again")
    )
    assert first == second != again
    assert len(document.tables) == 2 and not document.element.xpath(
        "//w:tbl/following-sibling::*[1][self::w:tbl]"
    )


def test_the_pdf_sets_the_same_marks(good):
    [page] = pages_of(pdf_of(with_markdown(good[0], EVERY_MARK), ""))
    assert re.search(r"italic and linked\. 1\. First . Inner 2\. Second Between 1\. Again", page)


def test_outside_text_stays_text(hostile):
    asked = f"{HOSTILE} </w:t> \x01\uffff {'long ' * 60}"
    question = Question(text=asked, as_of=date(2023, 9, 1))
    data = docx_of(laid_out(hostile[0], WORD_BRIEF, question=question), "")
    document = docx.Document(io.BytesIO(data))
    assert document.paragraphs[0].text.startswith(f"{HOSTILE} </w:t>")
    assert not [link for link in document.part.rels.values() if link.is_external]


def test_its_properties_hold_only_the_question_and_it_names_a_chinese_font(good):
    layout = laid_out(good[0], WORD_BRIEF)
    data = io.BytesIO(docx_of(layout, ""))
    properties = docx.Document(data).core_properties
    assert (properties.title, properties.author, properties.comments) == (layout.title, "", "")
    archive = zipfile.ZipFile(data)
    assert [name for name in archive.namelist() if "docProps" in name] == ["docProps/core.xml"]
    assert b"python-docx" not in archive.read("docProps/core.xml")
    assert b'w:eastAsia="Microsoft YaHei"' in archive.read("word/styles.xml")
    assert b'"compatibilityMode"' in archive.read("word/settings.xml")
