"""Writes each row of a table with all its labels, so that it can be quoted alone."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, zip_longest
from operator import itemgetter
from typing import Literal, NamedTuple

Cells = Sequence[str]
CellKind = Literal["blank", "year", "date", "figure", "term", "text"]

SAMPLED_ROWS = 60
MAX_LABEL_CHARS = 80
MAX_HEADER_ROWS = 3
WIDE_SHARE = 0.6
_KINDS: dict[CellKind, re.Pattern[str]] = {
    "blank": re.compile(r"[-–—.:*?]*|#?n[./]?[ad]\.?|nan|null|tb[acd]", re.IGNORECASE),
    "year": re.compile(r"(FY ?)?(1[89]|20)\d\d([-/](1[3-9]|[2-9]\d))?[AEF*]?"),
    "date": re.compile(
        r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([ T]\d.*)?|(1[89]|20)\d\d([-/]|[- ]?[QMHW])\d\d?"
        r"|[QH]\d \d{4}|(\d\d?[- .]+)?[^\W\d]{3,9}\.?[- ](\d\d?,? )?(\d{4}|(?<=-)\d\d)"
    ),
    # Without a currency, 3m may as well be three months and head a column.
    "term": re.compile(r"\d+ ?[^\W\d]{1,2}"),
    "figure": re.compile(r"[-+−(<>~≈]* ?([A-Z]{0,2}[$£€¥])? ?[-−]?\.?\d[\d.,:/ '–-]*\S{0,4}"),
}
_NUMERIC = ("figure", "term")
_DOT_LEADER = re.compile(r"\.{4,}")
_ROW = re.compile(r"[^=\n]{1,200} = [^\n]+; [^=\n]{1,200} = ")
_NEXT_CELL = re.compile(r"; (?=[^;=]{1,200} = )")


class Table(NamedTuple):
    titles: list[Cells]
    header: list[Cells]
    body: list[Cells]


def table_lines(
    rows: Iterable[Cells], *, has_header: bool | None = None, labels_spread: bool = True
) -> list[str]:
    """Returns a line for each row: `column = value; ...`, or `label: value; ...` if no header.

    A merged cell's text must be repeated in each place that it covers. `has_header` is None if the
    format does not say. `labels_spread` means that a label over several columns stands in the first
    of them, as in a spreadsheet and unlike a printed page.
    """
    parts = [split_table(part, has_header) for part in _separate_tables(rows)]
    return [line for part in parts for line in _lines(part, labels_spread) if line]


def is_row(line: str) -> bool:
    return bool(_ROW.match(line))


def cells_of(row: str) -> list[tuple[str, str]]:
    """Parses a line that `table_lines` wrote into (column, value) pairs."""
    return [cell.partition(" = ")[::2] for cell in _NEXT_CELL.split(row)]


def kind_of_cell(cell: str) -> CellKind:
    return next((kind for kind, form in _KINDS.items() if form.fullmatch(cell)), "text")


def split_table(rows: list[Cells], has_header: bool | None = None) -> Table:
    """Splits off titles and header: the first wide row, unless it resembles the data."""
    sample = rows[:SAMPLED_ROWS]
    widest = max(map(_filled_count, sample), default=0)
    # A header's corner cell may be blank, and still counts.
    widths = [_filled_count(row) + (not row[0] and all(row[1:])) for row in sample]
    wide = [n for n, width in enumerate(widths) if width >= max(2, widest * WIDE_SHARE)]
    if len(wide) < 2 or widest < 2 or has_header is False:
        return Table([], [], rows)
    kinds = [_column_kind(column) for column in zip(*(rows[n] for n in wide[1:]), strict=True)]
    top = _header_index(rows, wide)
    is_key_value = not has_header and _is_key_value_list(sample[top + 1 :])
    if is_key_value or not _is_header(rows[top], kinds, has_header):
        return Table(rows[:top], [], rows[top:])
    end = top + 1
    while end < min(len(rows) - 1, top + MAX_HEADER_ROWS) and _is_subheader(rows, end, kinds):
        end += 1
    if top and _is_group_row(rows[top - 1]):
        top -= 1
    return Table(rows[:top], rows[top:end], rows[end:])


def _separate_tables(table: Iterable[Cells]) -> Iterator[list[Cells]]:
    """Splits stacked tables at labels after figures, given a blank row or the same corner."""
    rows: list[Cells] = []
    gap = None  # where the last blank row was, while only titles have followed it
    for row in ([" ".join(_DOT_LEADER.sub(" ", cell).split()) for cell in row] for row in table):
        if not any(row):
            gap = len(rows) if gap is None else gap
            continue
        if _filled_count(row) > 1:
            start = len(rows) if gap is None and rows and row[0] == rows[0][0] != "" else gap
            above = rows[max(0, start - 3) : start] if start else []
            if above and not _has_data(row) and any(map(_has_data, above)):
                yield _rectangular(rows[:start])
                rows = rows[start:]
            gap = None
        rows.append(row)
    yield _rectangular(rows)


def _has_data(row: Cells) -> bool:
    kinds = list(map(kind_of_cell, row))
    return "figure" in kinds or kinds[0] in ("year", "date") or kinds[1:] == ["date"]


def _rectangular(rows: list[Cells]) -> list[Cells]:
    """Pads the rows to one length, and drops empty columns."""
    columns = filter(any, zip_longest(*rows, fillvalue=""))
    return list(zip(*columns, strict=True))


def _filled_count(row: Cells) -> int:
    """Counts the non-empty cells. A title that is merged across the table counts once."""
    cells = list(filter(None, row))
    return 1 if len(set(cells)) == 1 and kind_of_cell(cells[0]) == "text" else len(cells)


def _column_kind(column: Cells) -> CellKind:
    kinds = Counter(kind for kind in map(kind_of_cell, column) if kind != "blank")
    return max(kinds, key=lambda kind: (kinds[kind], kind != "text"), default="blank")


def _header_index(rows: list[Cells], wide: list[int]) -> int:
    """Finds the header row, skipping a data series' notes such as `Unit, Percent`."""
    dated = [n for n in wide if kind_of_cell(rows[n][0]) in ("year", "date")]
    is_series = dated and all(kind_of_cell(cell) != "text" for cell in rows[dated[0]])
    above = [n for n in wide if is_series and n < dated[0]]
    labels = [n for n in above if all(kind_of_cell(cell) in ("text", "term") for cell in rows[n])]
    if not labels or _has_spans(rows[wide[0]]):
        return wide[0]
    is_a_note = any(_has_data(rows[n]) for n in wide if labels[-1] < n < dated[0])
    return dated[0] if is_a_note else labels[-1]


def _is_key_value_list(body: list[Cells]) -> bool:
    """Whether the rows are pairs of a name and a value of mixed kinds, like a deal's terms."""
    if len(body[0]) != 2 or _column_kind([row[0] for row in body]) != "text":
        return False
    sorts = ({kind_of_cell(value), *re.findall("[%$£€¥]", value)} for _, value in body)
    return len(set().union(*sorts) - {"figure", "term", "blank"}) > 1


def _is_header(row: Cells, kinds: list[CellKind], has_header: bool | None) -> bool:
    """Whether the row labels the columns. Two columns of words may be keys and values."""
    if row[0].endswith(":") or (set(kinds) <= {"text"} and max(map(len, row)) > MAX_LABEL_CHARS):
        return False
    years = [int(cell) for cell in row if cell.isdecimal() and kind_of_cell(cell) == "year"]
    if len(years) > 1 and {abs(one - other) for one, other in pairwise(years)} == {1}:
        return True
    if any(_differs_from_column(cell, kind) for cell, kind in zip(row, kinds, strict=True)):
        return True
    is_all_words = all(kind_of_cell(cell) in ("text", "blank") for cell in row)
    return is_all_words and set(kinds) <= {"text", "blank"} and bool(has_header or len(row) > 2)


def _differs_from_column(cell: str, usual: CellKind) -> bool:
    """Whether the cell's form shows that it is a label, and not a value of its column."""
    kind = kind_of_cell(cell)
    if usual in ("text", "blank") or kind == "blank":
        return usual == "text" and kind in ("year", "date")
    return kind != usual and (kind, usual) not in (("figure", "term"), ("date", "year"))


def _is_subheader(rows: list[Cells], index: int, kinds: list[CellKind]) -> bool:
    """Whether the row subdivides the labels above it, or gives their units."""
    row = rows[index]
    values = [(c, kind) for c, kind in zip(row, kinds, strict=True) if c and kind in _NUMERIC]
    are_labels = 2 * sum(_differs_from_column(*pair) for pair in values) > len(values)
    return are_labels and (_has_spans(rows[index - 1]) or kind_of_cell(row[0]) == "blank")


def _has_spans(row: Cells) -> bool:
    return any(left and right in ("", left) for left, right in pairwise(row))


def _is_group_row(row: Cells) -> bool:
    """Whether the row labels groups of columns. A title or a note starts in column one."""
    is_spaced = len(set(filter(None, row))) > 1 and row[1] in ("", row[0]) and row[0][-1:] != ":"
    return _has_spans(row) and (not row[0] or is_spaced or len(set(filter(None, row))) > 2)


def _lines(table: Table, labels_spread: bool) -> Iterator[str]:
    yield from map(_key_value_line, table.titles)
    if not table.header:
        yield from map(_key_value_line, table.body)
        return
    names, section = _column_names(table.header, labels_spread), ""
    labels = Counter(row[0] for row in table.body if _filled_count(row) > 1)
    has_bands = len(names) > 2 and any(times > 1 for times in labels.values())
    for row in _fill_down(table.body):
        is_merged = len(row) > 2 and len(set(row)) == 1
        if (is_merged or not any(row[1:])) and kind_of_cell(row[0]) == "text":
            section = row[0] if is_merged or has_bands else section
            yield row[0]
        elif row not in table.header and any(map(_is_label, row)):
            cells = _named_cells(names, row)
            cells += [("section", section)] if section else []
            yield "; ".join(f"{column} = {value}" for column, value in cells)


def _named_cells(names: list[str], row: Cells) -> list[tuple[str, str]]:
    """Pairs names with values, rejoining a figure whose $ or bracket has its own cell."""
    cells = []
    for name, group in groupby(zip(names, row, strict=True), key=itemgetter(0)):
        values = [value for _, value in group if value]
        is_one_figure = sum(bool(re.search(r"\w", value)) for value in set(values)) == 1
        values = ["".join(dict.fromkeys(values))] if is_one_figure else values
        cells += [(name, value) for value in values]
    return cells


def _key_value_line(row: Cells) -> str:
    first, *rest = filter(None, row)
    if _filled_count(row) == 1:
        return first
    if len(first) > MAX_LABEL_CHARS:  # the table only lays text out
        return "\n\n".join([first, *rest])
    return f"{first.rstrip(':')}: {'; '.join(rest)}"


def _column_names(header: list[Cells], labels_spread: bool) -> list[str]:
    rows = [header[-1]]
    for upper in reversed(header[:-1]):
        rows.insert(0, _spread_labels(upper, rows[0], labels_spread))
    columns = (dict.fromkeys(filter(_is_label, column)) for column in zip(*rows, strict=True))
    return [" ".join(column) or "item" for column in columns]


def _is_label(cell: str) -> bool:
    return bool(cell.strip("-–—"))


def _spread_labels(upper: Cells, lower: Cells, labels_spread: bool) -> list[str]:
    """Gives each column the upper label of its group. Repeated lower labels mark groups."""
    groups: list[list[int]] = []
    repeats = [n for n, label in enumerate(lower) if label and lower.count(label) > 1]
    for n in repeats:
        if not groups or lower[n] in (lower[other] for other in groups[-1]):
            groups.append([])
        groups[-1].append(n)
    spread = list(upper)
    for n in range(1, len(upper)):
        if labels_spread and lower[n] and not spread[n] and n > 1:
            spread[n] = spread[n - 1] if lower[n - 1] else ""
    for group in groups:
        if len(labels := {upper[n] for n in group} - {""}) == 1:
            spread[group[0] : group[-1] + 1] = [*labels] * (group[-1] + 1 - group[0])
    return spread


def _fill_down(body: list[Cells]) -> Iterator[Cells]:
    """Fills a blank first cell from the row above, where second cells repeat."""
    seconds, above = Counter(row[1] for row in body), ""
    for row in body:
        is_ditto = not row[0] and seconds[row[1]] > 1 and kind_of_cell(row[1]) != "figure"
        above = row[0] or above
        yield (above, *row[1:]) if is_ditto and row[1] else row
