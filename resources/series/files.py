"""Reads a series from a CSV file or a workbook, as its publisher saved it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import chain, filterfalse, islice
from pathlib import Path

from resources.documents.decoding import Unreadable, catch_parser_errors, decode, read_bytes
from resources.documents.markings import is_marked_private
from resources.series.layouts import Column, Sheet
from resources.series.numbers import DecimalMark, proven_mark, read_numbers
from resources.series.periods import is_known, period_ends, range_of
from resources.text.tables import SAMPLED_ROWS, Cells
from schemas.series import Frequency, History
from schemas.stops import BadInput

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
MIN_VALUES = 5
MAX_ROWS = 200_000
MAX_NAME_CHARS = 200
SHOWN_CHOICES = 45
_DATED_LINE = re.compile(r'(?m)^(?="?\d[-\d/.: QMT]{3,}"?[,;\t|])')


def read_series(path: Path, column: str | None = None, as_of: date | None = None) -> History:
    """The file's one series, or the one named, with the periods that had ended by `as_of`."""
    file = SeriesFile(Path(path), as_of or date.max)
    return file.history(file.column_named(column))


@dataclass(frozen=True)
class SeriesFile:
    """Every method raises BadInput if the file is unreadable, or can be read in two ways."""

    path: Path
    as_of: date

    @cached_property
    def columns(self) -> list[Column]:
        with naming(self.path.name):
            found = {name: list(sheet.columns()) for name, sheet in self._sheets.items()}
        is_one_sheet = sum(map(bool, found.values())) == 1
        return [
            column if is_one_sheet else _on_sheet(column, name)
            for name, columns in found.items()
            for column in columns
        ]

    @cached_property
    def title(self) -> str:
        titles = (sheet.title for sheet in self._sheets.values() if sheet.has_dates)
        return next(filter(None, titles), self._stem)

    def name_of(self, column: Column) -> str:
        return (column.name or self.title)[:MAX_NAME_CHARS]

    def description_of(self, column: Column) -> str:
        """All that the file says the column is, with no word twice."""
        words = f"{self._stem} {self.title} {column.name}".replace("_", " ").split()
        return " ".join({word.casefold().rstrip("s,"): word for word in words}.values())

    def column_named(self, name: str | None) -> Column:
        if not self.columns:
            raise self._nothing_found()
        typed = " ".join((name or "").casefold().split())
        exact = [column for column in self.columns if column.name.casefold() == typed]
        alike = [column for column in self.columns if typed in map(str.casefold, column.aliases)]
        choices = (exact or alike) if typed else self.columns
        if len(choices) == 1:
            return choices[0]
        names = [column.name or column.aliases[0] for column in choices or self.columns]
        listed = "; ".join(names[:SHOWN_CHOICES]) + ("; …" if names[SHOWN_CHOICES:] else "")
        cause = f"holds {len(names)} series" if choices else f"has no column {name!r}. It has"
        raise BadInput(
            f"{self.path.name} {cause}: {listed}.",
            f"Name one after a #, as in `series={self.path.name}#{names[0]}`.",
        )

    def history(self, column: Column) -> History:
        with naming(self.path.name):
            labels = [label for label, _ in column.cells]
            frequency, ends = period_ends(labels, column.date_heading, self.as_of)
            cells = [(label, cell) for label, cell in column.cells if label in ends]
            values, sign = read_numbers(cells, self._usual_marks(ends))
            dated = [(ends[label], v) for (label, _), v in zip(cells, values, strict=True)]
            by_day = one_value_a_period(dated, frequency)
        notes = [line for sheet in self._sheets.values() if sheet.rows for line in sheet.notes]
        return History(
            name=self.name_of(column),
            source=self.path.name,
            unit=column.unit or sign,
            frequency=frequency,
            days=tuple(by_day),
            values=tuple(by_day.values()),
            is_private=is_marked_private(self.path.name, notes),
        )

    def _usual_marks(self, ended: dict[str, date]) -> Sequence[DecimalMark]:
        """The decimal marks that the file makes likely, for a column of numbers like 1.234.

        With two, the first is believed only where the column's numbers have it.
        """
        cells = (cell for column in self.columns for day, cell in column.cells if day in ended)
        if len(self.columns) > 1 and (mark := proven_mark(islice(cells, 5_000))):
            return [mark]
        is_continental = any(re.match(r"\d\d?\.\d\d?\.", label) for label in ended)
        if self._delimiter == ";" or is_continental:
            return [",", "."]
        return ["."] if self._delimiter in (",", None) else [".", ","]

    def _nothing_found(self) -> BadInput:
        sheets = [sheet for sheet in self._sheets.values() if sheet.has_dates]
        cells = (cell for sheet in sheets for row in sheet.rows for cell in row[:1])
        if sheets and not any(is_known(cell, self.as_of) for cell in cells):
            return BadInput(
                f"{self.path.name} has no value dated by {self.as_of}.",
                "Give a longer history, or a later `as_of`.",
            )
        return BadInput(
            f"{self.path.name} has no column of {'numbers' if sheets else 'dates'}.",
            "Give `series` a table with a column of dates, such as 2024-01-31, and one of numbers.",
        )

    @property
    def _stem(self) -> str:
        return re.sub(r"[-_ ]+", " ", self.path.stem)

    @cached_property
    def _sheets(self) -> dict[str, Sheet]:
        from resources.documents.formats.office import OfficeFile

        with catch_parser_errors():
            text = self._text
            grids = (
                {"": _text_rows(text, self._delimiter)}
                if text
                else OfficeFile(read_bytes(self.path)).sheets()
            )
        if sum(map(len, grids.values())) > MAX_ROWS:
            raise BadInput(f"has more than the limit of {MAX_ROWS:,} rows.", "Keep one series.")
        return {name: Sheet.of(rows, self.as_of) for name, rows in grids.items()}

    @cached_property
    def _text(self) -> str | None:
        """None for a workbook. Many sites serve text under a workbook's name."""
        import anydoc

        data = read_bytes(self.path)
        if anydoc.format_from_bytes(data) == "pdf":
            raise Unreadable("is a PDF, and not a CSV file or a workbook")
        return None if anydoc.format_from_bytes(data) else decode(data)[0]

    @cached_property
    def _delimiter(self) -> str | None:
        from resources.documents.formats.plain_text import delimiter_of

        def is_later(line: str) -> bool:
            days = range_of(re.split(r'[,;\t|"]', line.lstrip('"'))[0])
            return bool(days and days.first > self.as_of)

        if not self._text:
            return None
        lines = self._text.split("\n")
        earlier = list(islice(filterfalse(is_later, lines), SAMPLED_ROWS))
        return delimiter_of("\n".join(earlier if len(earlier) > MIN_VALUES else lines))


def one_value_a_period(
    dated: Sequence[tuple[date, float | None]], frequency: Frequency
) -> dict[date, float]:
    """The values by day, oldest first. Refuses two for one period, and too few to forecast from."""
    by_day: dict[date, float] = {}
    for day, value in dated:
        if value is not None and by_day.setdefault(day, value) != value:
            period = day if frequency == "daily" else f"the period that ends on {day}"
            raise BadInput(
                f"has two values for {period}: {by_day[day]:.12g} and {value:.12g}.",
                "Keep one row for each period.",
            )
    if len(by_day) < MIN_VALUES:
        raise BadInput(
            f"has too few values by the as-of date: {len(by_day)}, where {MIN_VALUES} are needed.",
            "Give a longer history, or a later `as_of`.",
        )
    return dict(sorted(by_day.items()))


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Completes an error whose cause continues a sentence that starts with the series' source."""
    try:
        yield
    except Unreadable as error:
        raise BadInput(f"{source} {error}.", "Give `series` a CSV file or a workbook.") from None
    except BadInput as error:
        raise BadInput(f"{source} {error.cause}", *error.next_actions) from None


def _on_sheet(column: Column, sheet: str) -> Column:
    name = ", ".join(filter(None, [sheet, column.name]))
    return replace(column, name=name, aliases=(*column.aliases, sheet))


def _text_rows(text: str, delimiter: str | None) -> list[Cells]:
    """Splits delimited or aligned text. A stray quotation mark spoils only its own row."""
    from resources.documents.formats.plain_text import csv_rows

    records = (csv_rows(part, delimiter, strict=False) for part in _DATED_LINE.split(text))
    rows = list(islice(chain.from_iterable(records), MAX_ROWS + 1))
    aligned = sum(len(row) == 1 and bool(re.match(r" *\d\S* +\S", row[0])) for row in rows)
    if aligned > sum(len(row) > 1 for row in rows):
        return [line.split() for line in text.split("\n")]
    return rows
