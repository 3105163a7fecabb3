"""What a reader would not see is never quoted, and what they would see is not lost."""

import io

import pptx
import pytest
import typst
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml

from assets.research.sources import as_sources
from resources.documents.folders import read_documents
from schemas.ledgers import is_private
from tests.resources.documents.making import AS_OF, FILES, page, passages_of, text_of, word

PROSE = (
    "The harbour board met on Monday to discuss the cost of the new terminal at some length. " * 3
)
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)


def word_with(middle):
    def build(document):
        document.styles.add_style("Draft", WD_STYLE_TYPE.CHARACTER).font.hidden = True
        before, after = (
            f'<w:r><w:t xml:space="preserve">{t}</w:t></w:r>' for t in ("It is ", "4.")
        )
        document.element.body.insert(
            0, parse_xml(f"<w:p {NAMESPACES}>{before}{middle}{after}</w:p>")
        )

    return word(build)


@pytest.mark.parametrize(
    ("middle", "shown"),
    [
        ("<w:r><w:rPr><w:dstrike/></w:rPr><w:t>not</w:t></w:r>", "It is 4."),
        ("<w:r><w:rPr><w:vanish/></w:rPr><w:t>not</w:t></w:r>", "It is 4."),
        ('<w:r><w:rPr><w:rStyle w:val="Draft"/></w:rPr><w:t>not</w:t></w:r>', "It is 4."),
        ('<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>$</w:t></w:r>', "It is $4."),
        ('<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>', "It is −4."),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', "It is ≥4."),
        ("<w:r><w:noBreakHyphen/></w:r>", "It is -4."),
        ('<w:r><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>not</w:t></w:r>', "It is 4."),
        ("<m:oMath><m:r><m:t>0.1</m:t></m:r></m:oMath>", "It is 0.14."),
    ],
)
def test_a_word_document_gives_what_it_shows(middle, shown):
    assert text_of(word_with(middle), ".docx").strip() == shown


@pytest.mark.parametrize(
    ("markup", "head"),
    [
        ('<span style="text-decoration: line-through">not </span>', ""),
        ('<span style="display:none">not </span>', ""),
        ("<span hidden>not </span>", ""),
        (
            '<span class="old">not </span>',
            "<style>p .old { text-decoration: line-through }</style>",
        ),
        ("", "<style>@media print { p { display: none } } body { display: none }</style>"),
    ],
)
def test_a_page_gives_what_it_shows(markup, head):
    html = page("Terminal", PROSE, f"The board will {markup}approve it.", head=head)
    assert passages_of(text_of(html, ".html"))[-1] == "The board will approve it."


@pytest.mark.parametrize("markup", ["#strike[not]", "#strike[not now,\\ nor ever,]"])
def test_a_pdfs_struck_words_are_left_out_and_its_underlined_ones_stay(markup):
    printed = typst.compile(f"The board will {markup} #underline[approve] the terminal.".encode())
    assert text_of(printed, ".pdf").strip() == "The board will approve the terminal."


def test_a_struck_word_is_parted_from_one_that_it_touches():
    printed = typst.compile(b"The board will #strike[not]approve it.")
    assert text_of(printed, ".pdf").strip() == "The board will approve it."


def test_a_pdfs_short_lines_stay_apart_from_its_paragraphs(tmp_path):
    lines = ["Author: Ann Lee", "Date: 2024-03-01", PROSE, "Update, 28 March: It has opened."]
    (tmp_path / "a.pdf").write_bytes(typst.compile("\n\n".join(lines).encode()))
    (found,) = read_documents([str(tmp_path)])
    assert found.text.strip().split("\n\n") == [line.strip() for line in lines]


def test_a_pdfs_white_words_are_left_out_unless_they_have_a_ground():
    source = (
        f"{PROSE}\n\n#text(white)[It was blocked.]\n\n#rect(fill: navy, text(white)[It is open.])"
    )
    text = text_of(typst.compile(source.encode()), ".pdf")
    assert ("blocked" in text, "It is open." in text) == (False, True)


def test_a_pdf_is_quoted_with_its_own_punctuation_and_footnotes():
    said = "The board—at last—said “we won’t sell” at €4.2"
    printed = typst.compile(f"{said}#footnote[Unless a court says so.] a share.".encode())
    first, note = passages_of(text_of(printed, ".pdf"))
    assert (first, note[1:]) == (f"{said}¹ a share.", "Unless a court says so.")


def test_markdown_gives_what_it_shows():
    assert text_of("It will ~~not~~ close.<!-- It is off. -->", ".md") == "It will close."


@pytest.mark.parametrize("suffix", [".doc", ".odt", ".rtf"])
def test_other_word_processors_files(suffix):
    (found,) = read_documents([str(FILES / f"memo{suffix}")])
    assert passages_of(found.text)[-4:] == [
        "The board will approve a rise of 4.2¹ percent.",
        "Berth two is closed",
        "Port = Dover; Ships = 12",
        "Port = Hull; Ships = 7",
    ]
    assert (str(found.document.published), found.document.is_private) == ("2024-03-04", True)


@pytest.mark.parametrize("suffix", [".xls", ".ods"])
def test_other_spreadsheets_files(suffix):
    (found,) = read_documents([str(FILES / f"book{suffix}")])
    assert "Day = 2024-03-04; Rate = 4.1%; Fee = $1,200m;" in found.text
    assert "HID" not in found.text  # a row, a column and a sheet
    assert found.document.is_private  # by its printed header


def deck():
    slides, data = pptx.Presentation(), io.BytesIO()
    for title in ("Revenue fell 12%", "HIDDEN"):
        slide = slides.slides.add_slide(slides.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "First point"
        slide.notes_slide.notes_text_frame.text = f"A note on {title}"
    slide._element.set("show", "0")
    slides.save(data)
    return data.getvalue()


@pytest.mark.parametrize("make", [deck, (FILES / "deck.odp").read_bytes], ids=["pptx", "odp"])
def test_slides_are_read_without_the_hidden_ones(make):
    text = text_of(make(), "")
    assert passages_of(text)[:2] == ["Revenue fell 12%", "First point"]
    assert "HID" not in text and "STRUCK" not in text


def test_a_speakers_notes_are_private(tmp_path):
    (tmp_path / "a.pptx").write_bytes(deck())
    (found,) = read_documents([str(tmp_path)])
    (source,) = as_sources([found.document], AS_OF)
    assert [is_private(passage, source) for passage in passages_of(found.text)] == [
        False,
        False,
        True,
    ]
