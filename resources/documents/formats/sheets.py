"""Tables. Each row is written out with its columns' names, so that it can be quoted alone."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time

from resources.documents.decoding import Unreadable
from resources.documents.formats.extract import Extract
from resources.text.dates import day_in

SEPARATORS = ",;\t|"
SAMPLED_ROWS = 50
LONGEST_HEADING = 80
MOST_ABOVE = 4
_FIGURE = re.compile(r"[-+(]?[$£€¥]? ?\d[\d.,:/ -]*(%|[kmb]n?)?\)?", re.IGNORECASE)
_YEAR = re.compile(r"(19|20)\d\d([-/]\d\d)?")

Cells = Sequence[str]


def read_csv(text: str) -> Extract:
    return read_tables({"": csv_rows(text)})


def read_tables(sheets: Mapping[str, list[Cells]]) -> Extract:
    """No row dates the file. But it cannot be older than the last day that it has a row for."""
    filled = {name: rows for name, rows in sheets.items() if any(map(any, rows))}
    lines = [
        f"{line}; sheet = {name}" if len(filled) > 1 and " = " in line else line
        for name, rows in filled.items()
        for line in table_lines(rows)
    ]
    days = (day_in(row[0]) for rows in filled.values() for row in rows if row and any(row[1:]))
    return Extract(
        text=paragraphs(lines), is_table=True, revised=max(filter(None, days), default=None)
    )


def csv_rows(text: str) -> list[Cells]:
    declared = re.match(r"\"?sep=(.)\"?\n", text)  # Excel's own way to name the separator
    body = text[declared.end() :] if declared else text
    try:
        separator = declared[1] if declared else max(SEPARATORS, key=lambda s: _fit(body, s))
        return list(
            csv.reader(io.StringIO(body), delimiter=separator, skipinitialspace=True, strict=True)
        )
    except csv.Error as error:
        raise Unreadable(f"is not a valid CSV file ({error}); check its quotation marks") from None


def workbook_rows(data: bytes) -> dict[str, list[Cells]]:
    """The rows of each visible sheet, with the values that were saved for its formulas."""
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        sheet.reset_dimensions()  # a stated size can be absurd
    return {
        sheet.title: [
            [_shown(cell.value, cell.number_format or "") for cell in row]
            for row in sheet.iter_rows()
        ]
        for sheet in sheets
    }


def table_lines(table: Iterable[Cells]) -> list[str]:
    """A row of words alone starts a new table when it follows figures and a blank row."""
    tables: list[list[Cells]] = [[]]
    follows_blank = has_figures = False
    for row in ([" ".join(cell.split()) for cell in row] for row in table):
        if follows_blank and has_figures and sum(map(bool, row)) > 1 and not _is_data(row):
            tables.append([])
            has_figures = False
        follows_blank, has_figures = not any(row), has_figures or _is_data(row)
        tables[-1] += [row] if any(row) else []
    return [line for rows in tables for line in _lines(rows)]


def _lines(rows: list[Cells]) -> list[str]:
    """Any lines above the header, as they are, and then a line for each row."""
    widest = max((sum(map(bool, row)) for row in rows[:SAMPLED_ROWS]), default=0)
    wide = [
        n
        for n, row in enumerate(rows[:SAMPLED_ROWS])
        if sum(map(bool, row)) >= max(2, widest * 0.6)
    ]
    if len(wide) < 2 or (
        max(map(len, rows[wide[0]])) > LONGEST_HEADING and not _is_data(rows[wide[1]])
    ):
        return [cell for row in rows for cell in row if cell]  # it only lays text out
    first_data = next((n for n in wide if _is_data(rows[n])), None)
    above = [
        n
        for n in wide
        if first_data is not None
        and n < first_data
        and re.search(r"\w\w", rows[n][0] or rows[n][1])
    ]
    is_form = rows[wide[0]][0].endswith(":")
    if is_form or first_data == wide[0]:  # there is no header
        return [f"{row[0].rstrip(':')}: {'; '.join(filter(None, row[1:]))}" for row in rows]
    top = above[-1] if 0 < len(above) <= MOST_ABOVE else wide[0]
    titles = [" ".join(filter(None, row)) for row in rows[:top]]
    return titles + [
        _record(rows[top], row)
        for row in rows[top + 1 :]
        if re.search(r"\w", "".join(row[1:]) or row[0])
    ]


def _is_data(row: Cells) -> bool:
    """A year can head a column, so only the first cell counts if it is one."""
    figures = [
        cell
        for n, cell in enumerate(row)
        if _FIGURE.fullmatch(cell) and not (n and _YEAR.fullmatch(cell))
    ]
    return bool(figures)


def paragraphs(lines: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, lines))) + "\n"


def _record(header: Cells, row: Cells) -> str:
    names = [*header, *[""] * len(row)]
    cells = [(name or "item", cell) for name, cell in zip(names, row, strict=False) if cell]
    return cells[0][1] if len(cells) == 1 else "; ".join(f"{n} = {cell}" for n, cell in cells)


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many rows it splits to one width, and that width. A decimal comma splits no header."""
    rows = csv.reader(text.split("\n", SAMPLED_ROWS)[:SAMPLED_ROWS], delimiter=separator)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((times, width) for width, times in widths.items()), default=(0, 0))


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        is_share = "%" in re.sub(r'"[^"]*"|\\.', "", number_format)  # a quoted sign is only a label
        return (
            f"{value * 100:.12g}%" if is_share else f"{value:.15g}" + "%" * ("%" in number_format)
        )
    return "" if value is None else str(value)
