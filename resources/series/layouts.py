"""Finds the series in a sheet, whether its dates run down, across, or both ways.

Rows dated after the as-of date are set aside first, so that they decide nothing.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import filterfalse, islice

from resources.series.numbers import figure_in, is_missing
from resources.series.periods import is_known, period_ends, range_of
from resources.series.reshaping import with_dates_down
from resources.text.tables import Cells, kind_of_cell
from schemas.stops import BadInput

SAMPLED_ROWS = 200
_DATE_HEADING = re.compile(
    r"(?i)((observation|time|ref)[ _]?)?(date|period|time|year|quarter|month|week|day)s?([ _].*)?"
)
_CALENDAR_PART = re.compile(r"(?i)year|quarter|month|week|day|decimal([ _]date)?")
_DESCRIPTION = re.compile(r"(?i)(series )?(description|title):?")
_UNIT = re.compile(r"(?i)(units?|unit of measure|uom):?")
_MULTIPLIER = re.compile(r"(?i)(unit )?multiplier:?")
_NAMING = re.compile(r"(?i)(.*[ _])?(name|title)|entity|country|indicator")
_PLAIN_VALUE = re.compile(r"(?i)(obs_)?values?|")


@dataclass(frozen=True)
class Column:
    """One series of a sheet, still as text."""

    name: str
    aliases: tuple[str, ...]  # what else `FILE#COLUMN` may call it
    unit: str | None
    date_heading: str
    cells: tuple[tuple[str, str], ...]  # each date as it is written, and its value


@dataclass(frozen=True)
class Sheet:
    rows: list[Cells]  # all of one width, with the dates running down
    as_of: date

    @classmethod
    def of(cls, rows: Sequence[Cells], as_of: date) -> "Sheet":
        return cls(with_dates_down(rows), as_of)

    @cached_property
    def notes(self) -> list[str]:
        """The titles, headings and footnotes, a line each."""
        ends = [*self.rows[:SAMPLED_ROWS], *self.rows[SAMPLED_ROWS:][-SAMPLED_ROWS:]]
        undated = (row for row in ends if not range_of(row[self._date_index]))
        return [" ".join(dict.fromkeys(filter(None, row))) for row in undated]

    @cached_property
    def title(self) -> str | None:
        above = (set(filter(None, row)) for row in self._head if row is not self._headings)
        return next((cells.pop().lstrip("# ") for cells in above if len(cells) == 1), None)

    @cached_property
    def has_dates(self) -> bool:
        return bool(self.rows) and any(range_of(row[self._date_index]) for row in self.rows)

    def columns(self) -> Iterator[Column]:
        if not (self.has_dates and self._known):
            return
        self._check_rows()
        for keys, rows in self._groups().items():
            for index in self._value_indexes:
                column = self._column(index, keys, rows)
                if any(figure_in(cell) and is_known(day, self.as_of) for day, cell in column.cells):
                    yield column

    def _column(self, index: int, keys: tuple[str, ...], rows: list[Cells]) -> Column:
        heading, dates = self._heading(index), self._date_index_for(index)
        described = self._stated(_DESCRIPTION, index)
        own = described or ("" if _PLAIN_VALUE.fullmatch(heading) else heading)
        known = [row for row in rows if row[self._date_index] in self._ended] or rows
        if dates != self._date_index:  # its table may be the longer one
            rows = [row for row in self.rows[self._start :] if range_of(row[dates])]
        shared = {n: known[0][n] for n in self._text_indexes if len({r[n] for r in known}) == 1}
        names = [cell for n, cell in shared.items() if _NAMING.fullmatch(self._headings[n])]
        return Column(
            name=", ".join(filter(None, dict.fromkeys([*keys, *names, own]))),
            aliases=tuple(
                filter(
                    None, [heading, *(row[index] for row in self._head), *keys, *shared.values()]
                )
            ),
            unit=self._unit(index, known),
            date_heading=self._headings[dates],
            cells=tuple((row[dates], row[index]) for row in rows),
        )

    @cached_property
    def _date_index(self) -> int:
        """Of the columns with the finest dates, one that is headed as such, or else the first.

        Values such as 1950 look like dates too, and so do the days on which they were released.
        """
        sample = self.rows[:: len(self.rows) // SAMPLED_ROWS + 1]
        dated = [sum(bool(range_of(c)) for c in column) for column in zip(*sample, strict=True)]
        likely = [n for n, count in enumerate(dated) if count and 2 * count >= max(dated)]
        if len(likely) < 2:
            return next(iter(likely), 0)
        known = {n: {row[n] for row in self.rows if is_known(row[n], self.as_of)} for n in likely}

        def merit(index: int) -> tuple[bool, ...]:
            top = [row[index] for row in self.rows[:SAMPLED_ROWS]]
            is_numbers = all(map(str.isdecimal, known[index]))
            rivals = (cells for cells in known.values() if not all(map(str.isdecimal, cells)))
            return (
                2 * len(known[index]) > max(map(len, rivals), default=0),
                any(map(_DATE_HEADING.fullmatch, top)),
                not is_numbers,
                any(re.search(r"(?i)(?<![a-z])end", cell) for cell in top),
            )

        return max(likely, key=merit)

    def _date_index_for(self, index: int) -> int:
        """Tables that stand side by side each have their own dates, under the same heading."""
        heading = self._headings[self._date_index]
        twins = [n for n in range(index) if heading and self._headings[n] == heading]
        return twins[-1] if twins else self._date_index

    @cached_property
    def _start(self) -> int:
        """The first row of data. A date that stands alone is a title."""
        dated = (n for n, row in enumerate(self.rows) if range_of(row[self._date_index]))
        return next((n for n in dated if sum(map(bool, self.rows[n])) > 1), len(self.rows))

    @cached_property
    def _head(self) -> list[Cells]:
        return [row for row in self.rows[: self._start] if not range_of(row[self._date_index])]

    @cached_property
    def _body(self) -> list[Cells]:
        return [row for row in self.rows[self._start :] if range_of(row[self._date_index])]

    @cached_property
    def _known(self) -> list[Cells]:
        return [row for row in self._body if row[self._date_index] in self._ended]

    @cached_property
    def _ended(self) -> Collection[str]:
        """The dates whose periods had ended, as far as the whole sheet tells."""
        labels = list(dict.fromkeys(row[self._date_index] for row in self._body))
        with suppress(BadInput):  # it is raised again for the column that is chosen
            return period_ends(labels, self._headings[self._date_index], self.as_of)[1]
        return {label for label in labels if is_known(label, self.as_of)}

    @cached_property
    def _headings(self) -> Cells:
        """The row that names the date column, or else the last of the fullest."""
        wide = [row for row in self._head if len(set(filter(None, row))) > 1 or not row[0]]
        labelled = [row for row in wide if not any(map(figure_in, row[: self._date_index + 1]))]
        named = [row for row in labelled if _DATE_HEADING.fullmatch(row[self._date_index])]
        blank = [""] * len(self.rows[0])
        fullest = sorted(named or labelled, key=lambda row: (sum(map(bool, row)), not row[0]))
        return fullest[-1] if fullest else blank

    def _heading(self, index: int) -> str:
        """A heading that several columns share is told apart by the one above, or by its place."""
        heading = self._headings[index]
        if list(self._headings).count(heading) == 1 or len(self._value_indexes) == 1:
            return heading
        place = self._head.index(self._headings) if any(self._headings) else 0
        groups = list(filter(None, self._head[place - 1][1 : index + 1])) if place else []
        return f"{groups[-1]} {heading}" if groups else f"{heading or 'column'} {index + 1}"

    @cached_property
    def _value_indexes(self) -> list[int]:
        """The columns that hold mostly numbers, other than row numbers and parts of the date."""
        if "OBS_VALUE" in self._headings:  # in SDMX, every other number describes this one
            return [self._headings.index("OBS_VALUE")]
        found = []
        for index, heading in enumerate(self._headings):
            cells = (row[index] for row in self._known)
            sample = list(islice(filterfalse(is_missing, cells), SAMPLED_ROWS))
            is_numeric = 2 * sum(map(_is_figure, sample)) > len(sample)
            is_counter = index < self._date_index and not heading
            is_date = index == self._date_index_for(index + 1) or _CALENDAR_PART.fullmatch(heading)
            if is_numeric and not (is_date or is_counter):
                found.append(index)
        return found

    @cached_property
    def _text_indexes(self) -> list[int]:
        taken = {self._date_index, *self._value_indexes}
        return [n for n, cell in enumerate(self._known[0]) if cell and n not in taken]

    def _groups(self) -> dict[tuple[str, ...], list[Cells]]:
        """The rows of each series. Where dates repeat, text columns such as a country part them."""

        def distinct(*indexes: int) -> int:
            return len({tuple(row[n] for n in (self._date_index, *indexes)) for row in self._known})

        keys: list[int] = []
        if self._text_indexes and distinct() < distinct(*self._value_indexes):
            for index in self._text_indexes:
                keys += [index] if distinct(*keys, index) > distinct(*keys) else []
        groups = defaultdict(list)
        for row in self._body:
            if (days := range_of(row[self._date_index])) and days.first <= self.as_of:
                groups[tuple(row[n] for n in keys)].append(row)
        return groups

    def _stated(self, label: re.Pattern[str], index: int) -> str | None:
        """What a row above the data, such as `Unit:, Percent`, says of a column."""
        return next((row[index] for row in self._head if label.fullmatch(row[0])), None)

    def _unit(self, index: int, rows: list[Cells]) -> str | None:
        below = self._head[self._head.index(self._headings) + 1 :] if any(self._headings) else []
        under = [row[index] for row in below if re.fullmatch(r"(?i)[-/ymd ]*", row[0])]
        beside = [rows[0][n] for n in self._text_indexes if _UNIT.fullmatch(self._headings[n])]
        bracketed = re.findall(
            r"[(\[]([^()]*(?:[%$£€¥]| per |/)[^()]*)[)\]]$", self._heading(index)
        )
        unit = next(filter(None, [self._stated(_UNIT, index), *under, *beside, *bracketed]), "")
        if (multiplier := self._stated(_MULTIPLIER, index)) not in (None, "", "1", "One", "one"):
            unit = f"{unit} × {multiplier}"
        return " ".join(unit.replace(":_", " ").replace("_", " ").strip("()[]-").split()) or None

    def _check_rows(self) -> None:
        """Refuses a known row that would be misread or lost: too wide, or with a mistyped date."""
        width = max((n + 1 for row in self._head for n, cell in enumerate(row) if cell), default=0)
        for row in self._known if any(self._headings) else ():
            if any(map(str.isdecimal, (cell.replace(".", "") for cell in row[width:]))):
                raise BadInput(
                    f"has more cells for {row[self._date_index]} than it has headings.",
                    "Put numbers that hold commas in quotation marks, or head every column.",
                )
        labels = ["", *(row[self._date_index] for row in self.rows[self._start :]), ""]
        for before, label, after, row in zip(
            labels, labels[1:], labels[2:], self.rows[self._start :], strict=False
        ):
            if range_of(label) or not any(figure_in(row[n]) for n in self._value_indexes):
                continue
            neighbours = (before in self._ended) + (after in self._ended)
            year = re.search(r"\d{4}", label)
            is_early = year and int(year[0]) <= self.as_of.year and kind_of_cell(label) != "text"
            is_beside_later = bool(range_of(before)) + bool(range_of(after)) > neighbours
            is_inside = neighbours == 2 and re.match(r"\d", label)
            if is_inside or (neighbours and is_early and not is_beside_later):
                raise BadInput(
                    f"has {label[:40]!r}, which is not a date.", "Write it as YYYY-MM-DD."
                )


def _is_figure(cell: str) -> bool:
    """A date such as “2024 Jan” also has the form of a number and its unit."""
    return bool(figure := figure_in(cell)) and not (figure and figure.unit and range_of(cell))
