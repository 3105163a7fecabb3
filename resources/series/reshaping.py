"""Rearranges a sheet so that each row has its whole date in one cell."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import zip_longest

from resources.series.periods import range_of
from resources.text.dates import MONTH_NUMBERS, SPREADSHEET_EPOCH
from resources.text.tables import Cells

HEAD_ROWS = 100
MIN_DATES_ACROSS = 3
_PARTS = {
    "year": re.compile(r"(?i)year|yr|jahr|année|año|年份?"),
    "quarter": re.compile(r"(?i)quarter|qtr|quartal|季度"),
    "month": re.compile(r"(?i)month|mon?|period|monat|mois|mes|月份?"),
    "week": re.compile(r"(?i)week|wk"),
    "day": re.compile(r"(?i)day|tag|jour|día|日"),
}
_PART_OF_YEAR = re.compile(r"(?i)(?:Q0?|Qtr ?)([1-4])|M?(0?[1-9]|1[0-2])月?")


def with_dates_down(sheet: Sequence[Cells]) -> list[Cells]:
    """The filled rows, padded to one width, with the dates in a column."""
    tidy = ([" ".join(cell.split()) for cell in row] for row in sheet)
    columns = filter(any, zip_longest(*filter(any, tidy), fillvalue=""))
    rows: list[Cells] = list(zip(*columns, strict=True))
    for top in range(min(len(rows), HEAD_ROWS)):
        for reshape in (_unpivot_months, _join_date_parts, _unpivot_dates, _convert_serial_days):
            if reshaped := reshape(rows[top], rows[top + 1 :]):
                whole = [*rows[:top], *reshaped]
                return list(zip(*zip_longest(*whole, fillvalue=""), strict=True))
    return rows


def _part_of_year(cell: str) -> str | None:
    """A month or quarter as it follows a year in an ISO date: 03 or Q1."""
    if month := MONTH_NUMBERS.get(cell.lower().rstrip(".")):
        return f"{month:02}"
    found = _PART_OF_YEAR.fullmatch(cell)
    return found and (f"Q{found[1]}" if found[1] else found[2].zfill(2))


def _is_year(cell: str) -> bool:
    return bool(re.match(r"\d{4}(?!\d)", cell)) and range_of(cell) == range_of(cell[:4]) is not None


def _unpivot_months(header: Cells, body: list[Cells]) -> list[Cells] | None:
    """For a row for each year and a column for each month or quarter. Totals are left out."""
    parts = {n: part for n, cell in enumerate(header) if (part := _part_of_year(cell))}
    months = {n: part for n, part in parts.items() if part.isdecimal()}
    parts = (
        months if len(set(months.values())) == 12 else {n: parts[n] for n in parts.keys() - months}
    )
    if len(parts) not in (4, 12) or len(set(parts.values())) < len(parts):
        return None
    before = range(min(parts))
    years = [n for n in before if any(_is_year(row[n]) for row in body[:HEAD_ROWS])]
    if not years:
        return None
    keys = [n for n in before if n != years[-1]]
    rows: list[Cells] = [["Date", "Value", *(header[n] for n in keys)]]
    for row in body:
        if _is_year(year := row[years[-1]]):
            labels = [row[n] for n in keys]
            rows += [[f"{year[:4]}-{parts[n]}", row[n], *labels] for n in sorted(parts)]
        else:
            rows.append([row[0]])
    return rows


def _join_date_parts(header: Cells, body: list[Cells]) -> list[Cells] | None:
    """For a date in two or three columns. A blank year or month is the one above."""
    places = {
        part: n for part, name in _PARTS.items() for n, c in enumerate(header) if name.fullmatch(c)
    }
    within = next((part for part in ("month", "quarter", "week") if part in places), None)
    if "year" not in places or not within:
        return None
    numbers = {row[places[within]] for row in body if row[places[within]].isdecimal()}
    if header[places[within]].lower() == "period" and numbers and max(map(int, numbers)) <= 4:
        within, places["quarter"] = "quarter", places[within]
    day = places.get("day") if within == "month" else None
    others = [n for n in range(len(header)) if n not in (places["year"], places[within], day)]
    rows: list[Cells] = [["Date", *(header[n] for n in others)]]
    year = part = ""
    for row in body:
        own_year, own_part = row[places["year"]], row[places[within]]
        if own_part or (day is not None and row[day]):
            year, part = own_year or year, own_part or part
            label = _joined(year, within, part, "" if day is None else row[day]) or own_year * (
                not _is_year(own_year)
            )
        else:
            label = own_year
        rows.append([label, *(row[n] for n in others)])
    return rows if any(range_of(row[0]) for row in rows[1:HEAD_ROWS]) else None


def _joined(year: str, within: str, part: str, day: str) -> str | None:
    if part.isdecimal() and within != "month":
        part = f"Q{part}" if within == "quarter" else f"W{part.zfill(2)}"
    elif not part.isdecimal():
        part = _part_of_year(part) or ""
    if not (_is_year(year) and part):
        return None
    return f"{year[:4]}-{part.zfill(2)}" + (f"-{day.zfill(2)}" if day else "")


def _unpivot_dates(header: Cells, body: list[Cells]) -> list[Cells] | None:
    """For a column for each date and a row for each series, as the World Bank saves them."""
    dated = [n for n, cell in enumerate(header) if range_of(cell)]
    if len(dated) < MIN_DATES_ACROSS or 2 * len(dated) < len(
        list(filter(None, header[dated[0] :]))
    ):
        return None
    sample = body[:HEAD_ROWS]
    is_down = any(
        2 * sum(bool(range_of(row[n])) for row in sample) > len(sample) for n in range(dated[0] + 1)
    )
    if is_down and (not dated[0] or len(sample) > 1):
        return None
    keys = range(dated[0])
    rows: list[Cells] = [["Date", "Value", *(header[n] for n in keys)]]
    for row in body:
        labels = [row[n] for n in keys]
        cells = [[header[n], row[n], *labels] for n in dated if row[n]]
        rows += cells or [[row[0]]]
    return rows


def _convert_serial_days(header: Cells, body: list[Cells]) -> list[Cells] | None:
    """For dates that a spreadsheet has saved as its own count of days, such as 45366."""
    serial = re.compile(r"[1-6]\d{4}(\.\d+)?")
    named = (n for n, cell in enumerate(header) if re.search(r"(?i)(?<![a-z])date$", cell))
    index = next((n for n in named if any(serial.fullmatch(row[n]) for row in body[:3])), None)
    if index is None:
        return None

    def converted(cell: str) -> str:
        return str(SPREADSHEET_EPOCH + timedelta(float(cell))) if serial.fullmatch(cell) else cell

    return [header, *([*row[:index], converted(row[index]), *row[index + 1 :]] for row in body)]
