"""Rows of named fields from a JSON, JSON Lines, YAML, CSV or XLSX file."""

import io
import json
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from resources.documents.decoding import Unreadable, parsing, read_bytes, read_text
from resources.documents.formats import office
from resources.documents.formats.plain_text import csv_rows
from resources.text.tables import Cells
from schemas.stops import BadInput

Row = dict[str, Any]
HEADER_LINES = 20
MOST_ROWS = 50_000


class TooManyRows(Exception):
    """Raised as early as a format allows, since millions of rows would fill the memory."""


def read_rows(path: Path, *required: str) -> list[Row]:
    """Field names are lower-cased, and empty fields dropped. Each row has a required field."""
    try:
        rows = _at_most(_parse(path, required))
    except TooManyRows:
        raise BadInput(
            f"{path} has more than the limit of {MOST_ROWS:,} entries.", "Split the file."
        ) from None
    except Unreadable as error:
        raise BadInput(f"{path} {error}.", "Check the file's name and content.") from None
    except (ValueError, RecursionError) as error:
        cause = " ".join(str(error).split())
        raise BadInput(f"{path} cannot be read: {cause}.", "Correct the file.") from None
    tidy = [tidy_row(row) if isinstance(row, dict) else {} for row in rows]
    for number, row in enumerate(tidy, start=1):
        if row.keys().isdisjoint(required):
            raise BadInput(
                f"Entry {number} of {path} has no {required[0]}.", "Add it to the entry."
            )
    return tidy


def named_rows(table: list[Cells], *required: str) -> list[Row]:
    """The header is the first line that names a required field."""
    for start, names in enumerate(table[:HEADER_LINES]):
        if not set(header := list(map(_field, names))).isdisjoint(required):
            rows = [cells for cells in table[start + 1 :] if "".join(cells).strip()]
            return [_named(cells, header, number) for number, cells in enumerate(rows, start=1)]
    raise ValueError(f"no header line has a column named {required[0]}")


def tidy_row(row: dict[Any, Any]) -> Row:
    stripped = {name: v.strip() if isinstance(v, str) else v for name, v in row.items()}
    return {_field(name): value for name, value in stripped.items() if value not in ("", None, [])}


def parse_yaml(text: str) -> Any:
    import yaml

    try:
        # Every value stays text, or the options yes and no would become true and false.
        return yaml.load(re.sub(r"(?m):\s+(null|~)$", ":", text), Loader=yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def _parse(path: Path, required: tuple[str, ...]) -> Iterable[Any]:
    match suffix := path.suffix.lower():
        case ".csv" | ".tsv":
            filled = (cells for cells in csv_rows(read_text(path)) if "".join(cells).strip())
            return named_rows(_at_most(filled, spare=HEADER_LINES), *required)
        case ".xlsx" | ".xls" | ".ods":
            with parsing():
                first_sheet = next(iter(office.OfficeFile(read_bytes(path)).sheets().values()), [])
            return named_rows(first_sheet, *required)
        case ".jsonl":
            lines = enumerate(io.StringIO(read_text(path)), start=1)
            return (_parse_line(number, line) for number, line in lines if line.strip())
        case ".json" | ".yaml" | ".yml":
            text = read_text(path)
            _at_most(re.finditer(r'[\[,]\s*\{\s*["}]' if suffix == ".json" else r"(?m)^- ", text))
            value = json.loads(text) if suffix == ".json" else parse_yaml(text)
            return value if isinstance(value, list) else [value]
    raise ValueError("its name should end in .json, .jsonl, .yaml, .csv or .xlsx")


def _at_most(rows: Iterable[Any], spare: int = 0) -> list[Any]:
    kept = list(islice(rows, MOST_ROWS + spare + 1))
    if len(kept) > MOST_ROWS + spare:
        raise TooManyRows
    return kept


def _parse_line(number: int, line: str) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {number}: {error.msg}") from None


def _named(cells: Cells, header: list[str], number: int) -> Row:
    if "".join(cells[len(header) :]).strip():
        raise ValueError(f"row {number} has more cells than the header; quote those with commas")
    return tidy_row(dict(zip(header, cells, strict=False)))


def _field(name: object) -> str:
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())
