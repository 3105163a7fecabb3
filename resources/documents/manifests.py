"""What a folder's manifests say of its files."""

import os
import re
import unicodedata
from pathlib import Path

from resources.documents.records import Row, read_rows
from resources.text.dates import parse_date, usual_order
from schemas.stops import BadInput

MANIFESTS = {f"manifest.{suffix}" for suffix in ("jsonl", "json", "csv", "tsv", "xlsx")}
_DATE_COLUMN = re.compile(
    r"(?!.*(acces|retriev|download|updat|modif|publisher)).*(?<![a-z])(dated?|publi[sh]*ed|pubdate|released|issued)(?![a-z]).*"
)
_FILE_COLUMNS = ("file", "filename", "file_name", "path")


def manifest_rows(root: Path, files: list[Path]) -> tuple[dict[str, Row], list[Row]]:
    """The rows for files, by their lower-cased name; and those that have only an address.

    A manifest nearer to a file has the last word.
    """
    by_file, by_address = {}, []
    folders = {
        root,
        *(root / parent for file in files for parent in file.relative_to(root).parents),
    }
    names = {normal_name(file.relative_to(root).as_posix()).casefold() for file in files}
    for manifest in (f for d in sorted(folders) for f in sorted(d.iterdir())):
        if manifest.name.lower() not in MANIFESTS:
            continue
        own: dict[str, Row] = {}
        for row in dated(read_rows(manifest, *_FILE_COLUMNS, "url"), str(manifest)):
            if file := next(filter(None, map(row.get, _FILE_COLUMNS)), None):
                name = _meant(normal_name(str(file)), manifest.parent, root, names)
                if own.setdefault(name, row).get("published") != row.get("published"):
                    raise BadInput(
                        f"{manifest} gives {file} two different dates.",
                        "Keep one row for it.",
                    )
                by_file[name] = row | {"file": file}
            else:
                by_address.append(row)
    return by_file, by_address


def _meant(written: str, folder: Path, root: Path, names: set[str]) -> str:
    """The file at that path; else the only one of that name, wherever it is and however it ends."""
    name = normal_name(os.path.relpath(folder / written, root)).casefold()
    base = name.rpartition("/")[2]
    if name in names or (folder / written).is_file():
        return name
    namesakes = [n for n in names if base in (Path(n).name, Path(n).stem)]
    return namesakes[0] if len(namesakes) == 1 else name


def dated(rows: list[Row], origin: str) -> list[Row]:
    """The rows, each with a date under `published` if it gives one under any usual name."""
    # Ignoring a date because of its column's name would let a later document in.
    columns = [
        next(filter(_DATE_COLUMN.fullmatch, sorted(row, key="published".__ne__)), None)
        for row in rows
    ]
    written = [
        str(row[column]) if column else "" for row, column in zip(rows, columns, strict=True)
    ]
    day_first = usual_order(written)
    return [
        _with_date(row, text, day_first, origin) if text else row
        for row, text in zip(rows, written, strict=True)
    ]


def normal_name(name: str) -> str:
    printable = name.encode(errors="replace").decode()
    return Path(unicodedata.normalize("NFC", printable).replace("\\", "/")).as_posix()


def _with_date(row: Row, text: str, day_first: bool | None, origin: str) -> Row:
    try:
        return row | {"published": parse_date(text, day_first)}
    except ValueError as error:
        name = next(filter(None, map(row.get, (*_FILE_COLUMNS, "url"))))
        raise BadInput(
            f"In {origin}, the date {text!r} of {name} {error}.", "Write it as YYYY-MM-DD."
        ) from None
