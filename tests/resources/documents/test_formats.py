import io
import re
from datetime import date

import openpyxl
import pytest
from docx.oxml import parse_xml
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.web_pages import read_by_forecastle, score
from resources.documents import decoding, extraction
from resources.documents.decoding import Unreadable
from resources.documents.extraction import Hints, extract
from resources.text.tables import cells_of, is_row
from tests.resources.documents.making import (
    column,
    page,
    passages_of,
    pdf,
    published,
    text_of,
    word,
    zipped,
)
from tests.support import shared

LEFT = [
    "The council met on Monday to discuss the",
    "bridge, and agreed that the repair could not",
    "wait until the spring. Engineers told the mem-",
    "bers that the work would take six weeks and",
]
RIGHT = [
    "would close the road for all of that time. The",
    "mayor said that a ferry would run instead of",
    "the buses until the work had been finished.",
]
PROSE = "The harbour board expects the new terminal to open before the end of the year. " * 4


def test_columns_are_read_in_turn_even_when_they_were_drawn_row_by_row():
    drawn = sorted(column(LEFT) + column(RIGHT, x=330), key=lambda line: line[1])
    found = extract(
        pdf([(200, 80, "A title that runs across both of the columns", 14), *drawn]), Hints("")
    )
    title, body = found.text.strip().split("\n\n")
    assert f"## {found.title}" == title
    assert body == " ".join(LEFT + RIGHT).replace("mem- ", "mem")


def test_a_sentence_runs_over_a_page_break_past_heads_numbers_and_footnotes():
    def margins(number):
        return [(72, 40, "Council minutes | 4 March 2024"), (300, 760, str(number))]

    note = (72, 700, "1 A footnote, which is no part of the sentence.", 7)
    found = extract(pdf([*margins(1), *column(LEFT), note], margins(2) + column(RIGHT)), Hints(""))
    assert "six weeks and would close the road" in found.text
    assert found.text[found.page_starts[1] :].startswith("would close")
    assert "Council minutes" not in found.text
    assert "1 A footnote, which is no part of the sentence." in passages_of(found.text)


@pytest.mark.parametrize(
    ("name", "in_order"),
    [
        (
            "federal-register-2020-17221.pdf",
            [
                "The FAA proposes to supersede Airworthiness Directive",
                "reference a specific portion of the proposal, explain the reason",  # two columns
                "airspeed disagree alert, and altitude disagree alert",  # past three footnotes
                "the operator, and the Ethiopian Civil Aviation Authority",  # two pages
                "limit 12 the magnitude of any MCAS command to move the horizontal stabilizer",
                "replace the existing Runaway Stabilizer paragraph with the information",
            ],
        ),
        ("scotus-transcript-p1.pdf", ["oral argument before the Supreme Court of the United"]),
    ],
)
def test_real_pdfs_give_passages_in_reading_order(name, in_order):
    passages = "\n".join(passages_of(text_of(shared(f"documents/{name}").read_bytes(), ".pdf")))
    places = [passages.index(words) for words in in_order]
    assert places == sorted(places)
    assert "VerDate" not in passages


def test_a_real_table_is_read_row_by_row():
    text = text_of(shared("documents/nics-background-checks-2015-11.pdf").read_bytes(), ".pdf")
    rows = [dict(cells_of(passage)) for passage in passages_of(text) if is_row(passage)]
    assert [rows[n]["State / Territory"] for n in (0, 1, -1)] == ["Alabama", "Alaska", "Wyoming"]
    assert (rows[0]["Handgun"], rows[0]["Redemption Long Gun"]) == ("23,022", "2,307")
    assert len(rows) == 55
    for row in rows:
        *counts, total = (int(re.sub("[, ]", "", cell)) for cell in list(row.values())[1:])
        assert sum(counts) == total


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("test.docx", "# Abstract\n\nAutoGen is an open-source"),
        ("dummy_jap.docx", "大規模言語モデル"),
    ],
)
def test_real_word_documents_are_read(name, wanted):
    assert wanted in text_of(shared(f"documents/{name}").read_bytes(), ".docx")


def test_a_word_document_is_read_with_its_tracked_changes_accepted():
    def build(document):
        changes = (
            '<w:p xmlns:w="{}"><w:r><w:t xml:space="preserve">We will </w:t></w:r>'
            "<w:del><w:r><w:delText>not </w:delText></w:r></w:del>"
            "<w:ins><w:r><w:t>sign.</w:t></w:r></w:ins></w:p>"
        )
        document.element.body.insert(0, parse_xml(changes.format(document.element.nsmap["w"])))
        table = document.add_table(2, 2)
        for cell, text in zip(table._cells, ["Party", "Seats", "Green", "12"], strict=True):
            cell.text = text

    found = extract(word(build), Hints(".docx"))
    assert found.text == "We will sign.\n\nParty = Green; Seats = 12\n"
    assert (found.published, found.saved, found.author) == (None, None, None)  # all a template's


@pytest.mark.parametrize(
    ("data", "suffix", "cause"),
    [
        (pdf([], []), ".pdf", "no text"),
        (pdf(column(LEFT))[:400], ".pdf", "cut off"),
        (b"%PDF-1.4 nonsense %%EOF", ".pdf", "damaged"),
        (b"<html>Please sign in</html>", ".pdf", "not the PDF"),
        (word(lambda document: None), ".docx", "no text"),
        (word(lambda document: None)[:900], ".docx", "damaged"),
        (word(lambda document: document.add_paragraph("a" * 2_000_000)), ".docx", "once unpacked"),
        (zipped("photo.jpg", b"x"), ".docx", "not the DOCX"),
        (bytes.fromhex("d0cf11e0a1b11ae1"), ".docx", "password"),
        (b"<html><body><script>app()</script></body></html>", ".html", "no text"),
        (b"<!-- nothing -->", ".html", "no text"),
        (b"<!-- <html> -->", ".html", "damaged"),
        (page("Just a moment", "Please enable JavaScript to go on.").encode(), ".html", "a login"),
        (b'a,b\n1,"2\n3,4\n', ".csv", "quotation marks"),
        (b"", ".html", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_document_has_a_named_cause_and_is_tried_once(
    data, suffix, cause, store, monkeypatch
):
    monkeypatch.setattr(decoding, "MAX_BYTES", 1_000_000)
    for _ in range(2):
        with pytest.raises(Unreadable, match=cause):
            extract(data, Hints(suffix), store)
        monkeypatch.setattr(extraction, "_extract", None)


@given(
    st.binary(max_size=300),
    st.sampled_from([b"", b"%PDF-", b"PK\3\4", b"<html>"]),
    st.sampled_from(["", ".txt", ".csv", ".html", ".pdf", ".docx", ".xls", ".rtf", ".eml", ".png"]),
)
def test_any_bytes_give_text_or_a_cause(data, start, suffix):
    try:
        assert extract(start + data, Hints(suffix)).text.strip()
    except Unreadable as error:
        assert str(error).startswith(("is ", "has "))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            "中国人民银行今天宣布，下调金融机构存款准备金率。市场预计利率将在下个月继续下降。\n",
            "gbk",
        ),
        (
            "日本銀行は本日、政策金利を据え置くことを決定した。市場は来月の利上げを予想している。\n",
            "shift_jis",
        ),
        (
            "Центральный банк сохранил ставку и ожидает снижения инфляции в следующем году.\n",
            "cp1251",
        ),
    ],
)
def test_other_scripts_are_read_from_their_own_encodings(text, encoding):
    assert text_of(text.encode(encoding), ".txt") == text


@pytest.mark.parametrize(
    "saved",
    [
        'Month,Rate\nMay,"4,1"\nJune,"4,3"\n',
        "sep=;\r\nMonth;Rate\r\n;\r\nMay;4,1\r\nJune;4,3\r\n",
        "\ufeffMonth\tRate\t\n\nMay\t4,1\t\nJune\t4,3\t",
    ],
)
def test_each_row_of_a_table_is_a_passage_that_names_its_columns(saved):
    assert passages_of(text_of(saved, ".csv")) == [
        "Month = May; Rate = 4,1",
        "Month = June; Rate = 4,3",
    ]


def test_a_workbook_shows_its_cells_as_excel_does():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["Jobless rate"], [], ["Day", "Rate"], [date(2024, 5, 1), 0.041]):
        book.active.append(row)
    book.active["B4"].number_format = "0.0%"
    book.save(data)
    assert text_of(data.getvalue(), ".xlsx") == "Jobless rate\n\nDay = 2024-05-01; Rate = 4.1%\n"


def test_a_page_gives_its_article_and_its_dates():
    head = published("2024-03-04") + published("2024-06-01", "modified")
    found = extract(page("Harbour news", PROSE, head=head).encode(), Hints(".txt"))
    assert (found.title, found.published, found.revised) == (
        "Harbour news",
        date(2024, 3, 4),
        date(2024, 6, 1),
    )
    assert PROSE.strip() in found.text
    assert "Home" not in found.text


def test_a_copyright_year_does_not_date_a_page():
    html = page("Harbour news", PROSE).replace("</body>", "<footer>© 2019 Harbour</footer></body>")
    assert extract(html.encode(), Hints(".html")).published is None


def test_real_pages_are_read_at_least_as_well_as_by_plain_trafilatura():
    found = score(read_by_forecastle, shared("webpages"))
    assert found["wanted_snippets"] >= 72
    assert found["unwanted_snippets"] <= 9
    assert found["right_dates"] >= 24


def test_wikitext_becomes_prose_rows_and_notes():
    wikitext = """{{Infobox bridge|name=Kingsferry|opened=1960|image=}}
[[File:Bridge.jpg|thumb|The bridge in [[Kent]]]]
The '''bridge''' is {{convert|198|m|ft}} long, and carries the [[A249|road]].<ref>It lifts.</ref>

Its repair should cost about {{Inflation|UK|5|1960}} pounds.<ref>{{cite web|url=x}}</ref>
== Polls ==
{| class="wikitable"
! rowspan="2" | Pollster !! colspan="2" | Share
|-
! Lee !! Chan
|-
| [[Acme]] || style="color:red" | '''41%''' || 39%
|-
| Beta || 40% || 42%
|}
"""
    assert passages_of(text_of(wikitext, ".wikitext")) == [
        "name: Kingsferry",
        "opened: 1960",
        "The bridge is 198 m long, and carries the road.",
        "Its repair should cost about {…} pounds.",
        "Polls",
        "Pollster = Acme; Share Lee = 41%; Share Chan = 39%",
        "Pollster = Beta; Share Lee = 40%; Share Chan = 42%",
        "It lifts.",
    ]


@pytest.mark.parametrize(
    ("data", "suffix"),
    [
        (
            page("Rates", f"{PROSE} It is <s>not</s> 4.2<sup><a>1</a></sup> percent.").encode(),
            ".html",
        ),
        (b"It is <s>not</s> 4.2<sup>1</sup> percent.", ".wikitext"),
        (pdf([(72, 200, "It is 4.2"), (106, 196, "1", 6), (112, 200, "percent.")]), ".pdf"),
    ],
    ids=["html", "wikitext", "pdf"],
)
def test_a_footnotes_number_does_not_join_a_figure(data, suffix):
    assert re.search(r"It is 4\.2(¹| 1) percent\.", text_of(data, suffix))


@pytest.mark.parametrize(
    ("saved", "last"),
    [
        ("Source,Bureau\nMonth,Rate\n-,%\n2024-01,5.3", "Month = 2024-01; Rate = 5.3"),
        ("Year,GDP\n2023,1.2\n\nYear,Prices\n2023,4.9", "Year = 2023; Prices = 4.9"),
        ("Land,2023,2024\nSpain,2.5,3.2", "Land = Spain; 2023 = 2.5; 2024 = 3.2"),
        ("Revenue,$5bn\nProfit,$1bn", "Profit: $1bn"),
        ("To:,Board\nDate:,19 August 2024", "Date: 19 August 2024"),
    ],
)
def test_a_row_is_never_named_by_something_that_is_no_header(saved, last):
    assert text_of(saved, ".csv").splitlines()[-1] == last


def test_slides_keep_lines_that_differ_only_in_their_figures():
    slides = [[(72, 150, f"Revenue grew {n}% in the year"), (72, 600, f"{n}0%")] for n in (4, 5, 6)]
    found = extract(pdf(*slides, []), Hints(".pdf"))
    assert all(f"grew {n}%" in found.text and f"{n}0%" in found.text for n in (4, 5, 6))
    assert found.unread_pages == (4,)
