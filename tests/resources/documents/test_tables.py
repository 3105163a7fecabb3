"""Each figure is quoted with its own labels, whatever the table's format."""

import pytest
import typst
from docx.oxml import parse_xml
from hypothesis import given
from hypothesis import strategies as st

from resources.documents.decoding import Unreadable
from resources.text.tables import cells_of, table_lines
from tests.resources.documents.making import page, passages_of, text_of, word, workbook

PROSE = "The two firms gave their results for the year on Tuesday, and made no forecast. " * 3
ROWS = ["Firm = Norvale; Sales = 1,200; Ships = 15", "Firm = Kestrel; Sales = 400; Ships = 3"]
CELLS = ["Firm", "Sales", "Ships", "Norvale", "1,200", "15", "Kestrel", "400", "3"]


@pytest.mark.parametrize(
    ("saved", "first"),
    [
        ("land,rate\nChile,n/a\nPeru,4.5\nCuba,3", "land = Chile; rate = n/a"),
        ("party,poll,change\nRed,34*,+2*\nBlue,25,-1", "party = Red; poll = 34*; change = +2*"),
        (
            "body,status,fine\nUK,open,none\nEU,shut,none\nUS,shut,25",
            "body = UK; status = open; fine = none",
        ),
        ("step,date\nFiling,Done\nVote,TBC\nClose,2027-05-01", "step = Filing; date = Done"),
        (
            "date,1m,3m\n2026-11-30,4.1,4.0\n2026-12-01,4.2,4.1",
            "date = 2026-11-30; 1m = 4.1; 3m = 4.0",
        ),
        ("Year,Jan,Feb\n1880,-.18,-.24\n1900,.1,.2", "Year = 1880; Jan = -.18; Feb = -.24"),
        ("land,ally\nBritain,Denmark\nSpain,Italy", "land = Britain; ally = Denmark"),
        (",Sales\nQ1,4\nQ2,5", "item = Q1; Sales = 4"),
        (
            "Firm,Sales,Staff\n,$m,\nNorvale,12,40\nKestrel,4,9",
            "Firm = Norvale; Sales $m = 12; Staff = 40",
        ),
        (
            "Firm,Sales,,Profit,\nName,2025,2026,2025,2026\nNorvale,12,13,8,-1\nKestrel,4,4,3,3",
            "Firm Name = Norvale; Sales 2025 = 12; Sales 2026 = 13; "
            "Profit 2025 = 8; Profit 2026 = -1",
        ),
        (
            ",Sales,,Costs,\nFirm,Home,Away,Pay,Fuel\nNorvale,12,13,8,1\nKestrel,4,4,3,3",
            "Firm = Norvale; Sales Home = 12; Sales Away = 13; Costs Pay = 8; Costs Fuel = 1",
        ),
    ],
)
def test_the_header_is_the_header(saved, first):
    assert text_of(saved, ".csv").splitlines()[0] == first


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ([["Buyer", "Norvale"], ["Price", "$41"], ["Premium", "22%"]], "Premium: 22%"),
        (
            [["Source", "ONS"], ["Released", "2026-11-13"], ["2026 Q1", 0.4], ["2026 Q2", 0.3]],
            "2026 Q2: 0.3",
        ),
        ([["Item", 2024, 2025], ["Shops", 1980, 2005]], "Item = Shops; 2024 = 1980; 2025 = 2005"),
        (
            [
                ["Item", "Q1", "Q2"],
                ["Sales", 4, 5],
                [],
                ["Cases"],
                [None, "Bear", "Bull"],
                ["Tax", 3, 2],
            ],
            "item = Tax; Bear = 3; Bull = 2",
        ),
        (
            [["Item", "Q1", "Q2"], ["Europe"], ["Sales", 4, 5], ["Asia"], ["Sales", 6, 7]],
            "Item = Sales; Q1 = 6; Q2 = 7; section = Asia",
        ),
    ],
)
def test_a_figure_takes_no_label_that_is_not_its_own(rows, last):
    assert text_of(workbook(*rows), ".xlsx").splitlines()[-1] == last


def test_a_filings_signs_stay_with_their_figures():
    rows = [["", "2026", "2026", "2026"], ["Sales", "$", "1,200", ""], ["Profit", "", "(45", ")"]]
    assert table_lines(rows) == ["item = Sales; 2026 = $1,200", "item = Profit; 2026 = (45)"]


def test_a_figure_that_is_only_red_has_its_minus():
    def red(sheet):
        sheet["B2"].number_format = "#,##0;[Red]#,##0"

    assert "Profit = -500" in text_of(workbook(["Firm", "Profit"], ["A", -500], edit=red), ".xlsx")


def test_merged_cells_label_all_that_they_cover():
    def merge(sheet):
        for cells in ("A1:A2", "B1:B2", "C1:D1", "E1:F1", "A3:A4"):
            sheet.merge_cells(cells)

    rows = [["Land", "Item", 2022, None, 2023], [None, None, "Q1", "Q2", "Q1", "Q2"]]
    rows += [["Japan", "Consoles", 1, 2, 3, 4], [None, "Cloud", 5, 6, 7, 8]]
    assert text_of(workbook(*rows, edit=merge), ".xlsx").splitlines()[-1] == (
        "Land = Japan; Item = Cloud; 2022 Q1 = 5; 2022 Q2 = 6; 2023 Q1 = 7; 2023 Q2 = 8"
    )


def test_a_workbook_gives_what_it_shows():
    def show(sheet):
        sheet["B2"].number_format = '"$"#,##0"m"'
        sheet.row_dimensions[3].hidden = True

    book = workbook(["item", "amount"], ["Sales", 1200], ["Draft", 9], ["Costs", 800], edit=show)
    assert passages_of(text_of(book, ".xlsx")) == [
        "item = Sales; amount = $1,200m",
        "item = Costs; amount = 800",
    ]


def test_formulas_with_no_saved_values_are_a_named_cause():
    with pytest.raises(Unreadable, match="formulas with no saved values"):
        text_of(workbook(["item", "2025", "2026"], ["Sales", 12, "=B2*1.1"]), ".xlsx")


def word_table(document, cells=CELLS, columns=3):
    table = document.add_table(len(cells) // columns, columns)
    for cell, text in zip(table._cells, cells, strict=True):
        cell.text = text
    return table


def in_a_content_control(document):
    cell = word_table(document).cell(1, 1)._tc
    control = parse_xml(f'<w:sdt xmlns:w="{cell.nsmap["w"]}"><w:sdtContent/></w:sdt>')
    cell.addprevious(control)
    control[0].append(cell)


def printed(options):
    cells = ", ".join(f"[{cell}]" for cell in CELLS)
    return typst.compile(f"{PROSE}\n#table(columns: 3, {options} {cells})\n{PROSE}".encode())


def html_table():
    rows = ("".join(f"<td>{cell}</td>" for cell in CELLS[n : n + 3]) for n in (0, 3, 6))
    table = f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"
    return page("Results", PROSE).replace("</article>", f"{table}</article>")


@pytest.mark.parametrize(
    ("make", "suffix"),
    [
        (lambda: word(word_table), ".docx"),
        (lambda: word(in_a_content_control), ".docx"),
        (lambda: printed(""), ".pdf"),
        (lambda: printed("stroke: none,"), ".pdf"),
        (html_table, ".html"),
        (html_table, ".xls"),
        (
            lambda: (
                "Text.\n| Firm | Sales | Ships |\n|--|--:|--|\n"
                "| **Norvale** | 1,200 | 15 |\n| Kestrel | 400 | 3 |\nEnd."
            ),
            ".md",
        ),
    ],
    ids=["word", "content control", "ruled", "unruled", "page", "page as a workbook", "markdown"],
)
def test_a_table_is_quoted_by_the_row_in_every_format(make, suffix):
    assert [p for p in passages_of(text_of(make(), suffix)) if " = " in p] == ROWS


def test_a_table_that_runs_over_a_page_keeps_its_header():
    cells = ", ".join(f"[Firm {chr(65 + n % 26)}], [{n}.5], [{n}]" for n in range(60))
    table = typst.compile(f"#table(columns: 3, [Firm], [Sales], [Ships], {cells})".encode())
    assert text_of(table, ".pdf").splitlines()[-1] == "Firm = Firm H; Sales = 59.5; Ships = 59"


def test_two_columns_of_terms_have_no_header():
    terms = ["Buyer", "Norvale", "Target", "Kestrel", "Adviser", "Holt"]
    text = text_of(word(lambda document: word_table(document, terms, 2)), ".docx")
    assert passages_of(text) == ["Buyer: Norvale", "Target: Kestrel", "Adviser: Holt"]


FIGURES = st.integers(-999, 999).map(str) | st.sampled_from(["4.5%", "$3bn", "n/a", "34*", "(5)"])


@given(st.lists(st.tuples(FIGURES, FIGURES), min_size=1, max_size=8), st.booleans())
def test_every_figure_stays_under_its_own_heading(figures, has_title):
    body = [[f"Firm {chr(65 + n)}", *pair] for n, pair in enumerate(figures)]
    header = ["Firm", "Sales", "Costs"]
    lines = table_lines([*[["Results"], []] * has_title, header, *body])
    assert list(map(cells_of, lines[has_title:])) == [
        list(zip(header, row, strict=True)) for row in body
    ]


@given(st.lists(st.lists(FIGURES | st.sampled_from(["", "2024", "a b", "To:", "-"]), max_size=4)))
def test_any_grid_gives_lines(rows):
    assert all(line.strip() for line in table_lines(rows))
