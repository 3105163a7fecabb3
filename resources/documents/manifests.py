"""Reads a folder's manifests: tables that give each file's date, URL and other metadata."""

import os
import re
import unicodedata
from pathlib import Path

from resources.documents.records import Row, read_rows
from resources.text.dates import infer_day_first, parse_date
from schemas.stops import BadInput

MANIFESTS = {f"manifest.{suffix}" for suffix in ("jsonl", "json", "csv", "tsv", "xlsx")}
_DATE_COLUMN = re.compile(
    r"(?!.*(acces|retriev|download|updat|modif|publisher)).*(?<![a-z])(dated?|publi[sh]*ed|pubdate|released|issued)(?![a-z]).*"
)
_FILE_COLUMNS = ("file", "filename", "file_name", "path")


def manifest_rows(root: Path, files: list[Path]) -> tuple[dict[str, Row], list[Row]]:
    """Returns the rows by lower-case file name, and the rows that have only a URL.

    Where two manifests list one file, the nearer one wins.
    """
    by_file, by_address = {}, []
    folders = {root} | {root / p for file in files for p in file.relative_to(root).parents}
    names = {normal_name(file.relative_to(root).as_posix()).casefold() for file in files}
    for manifest in (f for d in sorted(folders) for f in sorted(d.iterdir())):
        if manifest.name.lower() not in MANIFESTS:
            continue
        own: dict[str, Row] = {}
        for row in with_published_dates(read_rows(manifest, *_FILE_COLUMNS, "url"), str(manifest)):
            if file := next(filter(None, map(row.get, _FILE_COLUMNS)), None):
                name = _resolve_name(normal_name(str(file)), manifest.parent, root, names)
                if own.setdefault(name, row).get("published") != row.get("published"):
                    cause = f"{manifest} gives {file} two different dates."
                    raise BadInput(cause, "Keep one row for it.")
                by_file[name] = row | {"file": file}
            else:
                by_address.append(row)
    return by_file, by_address


def _resolve_name(written: str, folder: Path, root: Path, names: set[str]) -> str:
    """Finds the file that a row means: by its path, else by a unique name or stem."""
    name = normal_name(os.path.relpath(folder / written, root)).casefold()
    base = name.rpartition("/")[2]
    if name in names or (folder / written).is_file():
        return name
    namesakes = [n for n in names if base in (Path(n).name, Path(n).stem)]
    return namesakes[0] if len(namesakes) == 1 else name


def with_published_dates(rows: list[Row], origin: str) -> list[Row]:
    """Parses each row's date, under any usual column name, into `published`."""
    day_first = infer_day_first(map(_date_text, rows))
    return [_with_date(row, day_first, origin) for row in rows]


def _date_text(row: Row) -> str:
    # Ignoring a date because of its column's name would let a later document in.
    column = next(filter(_DATE_COLUMN.fullmatch, sorted(row, key="published".__ne__)), None)
    return str(row[column]) if column else ""


def normal_name(name: str) -> str:
    printable = name.encode(errors="replace").decode()
    return Path(unicodedata.normalize("NFC", printable).replace("\\", "/")).as_posix()


def _with_date(row: Row, day_first: bool | None, origin: str) -> Row:
    text = _date_text(row)
    try:
        return row | {"published": parse_date(text, day_first)} if text else row
    except ValueError as error:
        name = next(filter(None, map(row.get, (*_FILE_COLUMNS, "url"))))
        raise BadInput(
            f"In {origin}, the date {text!r} of {name} {error}.", "Write it as YYYY-MM-DD."
        ) from None
