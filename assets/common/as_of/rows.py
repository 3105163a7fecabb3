"""Finds the dated rows and columns of a text's tables."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import timedelta

from assets.common.as_of.parts import DateReader, Part
from resources.text.date_ranges import DateRange
from resources.text.dates import MONTH, MONTH_NUMBERS, SPREADSHEET_EPOCH, YEAR
from resources.text.sentences import Span
from resources.text.tables import CellKind, cells_of, is_row, kind_of_cell

MIN_MONTHS = 4
MAX_DATE_CHARS = 24
_DAY_AND_MONTH = re.compile(rf"\d[- ]{MONTH}|{MONTH} \d")
_DATE_COLUMN = re.compile(r"(?i)(?<![a-z])(date|datum|fecha)(?![a-z])|^(day|week|month|period)$")


def dated_rows(text: str, dates: DateReader) -> list[Part]:
    groups: dict[tuple[str, str], list[Part]] = defaultdict(list)
    above: list[tuple[str, str]] = []
    for line in (line for line in re.finditer(r"(?m)^.* = .*", text) if is_row(line[0])):
        cells = [_as_iso_date(*c) for c in cells_of(line[0]) if c[0] not in ("sheet", "section")]
        lacks_first = above[1:] and cells and cells[0][0] == above[1][0]
        if lacks_first and _cell_date(above[0][1], kind_of_cell(above[0][1]), dates):
            cells.insert(0, above[0])  # a date that is left blank means the one above
        for part in (*_row_parts(Span(*line.span()), cells, dates), *_cell_parts(line, dates.read)):
            groups[part.form, part.group].append(part)
        above = cells
    return [part for group in groups.values() for part in _widen_to_months(group, dates.read)]


def _row_parts(span: Span, cells: list[tuple[str, str]], dates: DateReader) -> Iterator[Part]:
    """Yields a part for each date in a row: "figures" if mostly numbers follow, else "row"."""
    kinds = [kind_of_cell(value) for _, value in cells]
    ranges = [_cell_date(value, kind, dates) for (_, value), kind in zip(cells, kinds, strict=True)]
    found = {n: days for n, days in enumerate(ranges) if days}
    after = [kind for n, kind in enumerate(kinds) if n not in found and n >= min(found, default=0)]
    figures, texts = after.count("figure"), after.count("text")
    is_data = figures > texts or ("figure" in kinds and not texts)
    words = ", ".join(
        value if kind in ("text", "blank") else f"{name} {value}"
        for n, ((name, value), kind) in enumerate(zip(cells, kinds, strict=True))
        if n not in found and kind != "year"
    )
    for days in found.values() or filter(None, map(dates.read, _split_date(cells))):
        yield Part("figures" if is_data else "row", span, days, (words,), cells[0][0])


def _cell_date(value: str, kind: CellKind, dates: DateReader) -> DateRange | None:
    if kind != "date" and not _DAY_AND_MONTH.search(value[:MAX_DATE_CHARS]):
        return None
    return dates.read(value) or (None if re.search(YEAR, value) else dates.read_yearless(value))


def _as_iso_date(name: str, value: str) -> tuple[str, str]:
    """In a date column, converts a serial day (45366) or a compact date (20240315) to ISO."""
    if _DATE_COLUMN.search(name) and re.fullmatch(r"[2-5]\d{4}(\.\d+)?", value):
        return name, str(SPREADSHEET_EPOCH + timedelta(days=float(value)))
    if _DATE_COLUMN.search(name) and re.fullmatch(r"(19|20)\d{6}", value):
        return name, f"{value[:4]}-{value[4:6]}-{value[6:]}"
    return name, value


def _split_date(cells: list[tuple[str, str]]) -> list[str]:
    """Joins a date from year, quarter, month and day columns, unless months head columns."""
    named = {name.casefold(): value for name, value in cells}
    month = named.get("month", "")
    if not (year := _year_of(cells)) or not named.keys().isdisjoint(MONTH_NUMBERS):
        return []
    if quarter := named.get("quarter"):
        return [f"{year} Q{quarter[-1]}"]
    parts = [year, str(MONTH_NUMBERS.get(month.lower(), month)), month and named.get("day", "")]
    return ["-".join(filter(None, parts))]


def _year_of(cells: list[tuple[str, str]]) -> str:
    years = (value for n, (name, value) in enumerate(cells) if not n or name.casefold() == "year")
    return next((year for year in years if kind_of_cell(year) == "year"), "")


def _cell_parts(line: re.Match[str], read: Callable[[str], DateRange | None]) -> Iterator[Part]:
    """Yields a part for each cell whose column name is, or includes, a date."""
    (first, *cells), year = cells_of(line[0]), ""
    if any(name.lower() in MONTH_NUMBERS for name, _ in cells):
        year = _year_of([first, *cells])
    start = line.start() + len(" = ".join(first))
    for name, value in cells:
        span = Span(start, start := start + len(f"; {name} = {value}"))
        label = f"{name} {year}".split()
        runs = (" ".join(label[n : n + k]) for k in (3, 2, 1) for n in range(len(label) - k + 1))
        if re.search(r"\d\d", name + year) and (dated := next(filter(read, runs), None)):
            words = " ".join(label).replace(dated, "").strip()
            yield Part("cell", span, read(dated), (words,) if words else (), first[0])


def _widen_to_months(group: list[Part], read: Callable[[str], DateRange | None]) -> list[Part]:
    """Treats a series that is dated only on the 1st as covering whole months."""
    days = {part.days.day for part in group if part.days}
    if len(days) < MIN_MONTHS or not all(day and day.day == 1 for day in days):
        return group
    return [p._replace(days=p.days and read(f"{p.days.first:%Y-%m}")) for p in group]
