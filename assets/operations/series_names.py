"""Reads the `series` setting as typed: a file and its column, a service's series, or none."""

from pathlib import Path

from schemas.intake import NO_SERIES, SERVICE_SERIES
from schemas.stops import BadInput


def absolute_series(typed: str, folder: Path = Path()) -> str:
    """The setting as it is saved, with a file's path made absolute from `folder`."""
    if not (typed := typed.strip()):
        raise BadInput("The series is empty.", f"Give `series` a file, or `series={NO_SERIES}`.")
    if typed.casefold() == NO_SERIES:
        return NO_SERIES
    # Both a file's name and a column's may hold a #, so the longest path that exists is the file.
    cuts = [len(typed), *(n for n in range(len(typed) - 1, 0, -1) if typed[n] == "#")]
    existing = (cut for cut in cuts if _is_file(folder, typed[:cut]))
    if not (cut := next(existing, None)) and SERVICE_SERIES.match(typed):
        return typed
    cut = cut or cuts[-1]
    path, column = (folder / Path(typed[:cut]).expanduser()).resolve(), typed[cut + 1 :].strip()
    return f"{path}#{column.replace('#', '%23')}" if column or "#" in str(path) else str(path)


def _is_file(folder: Path, name: str) -> bool:
    return len(Path(name).name.encode()) < 256 and (folder / Path(name).expanduser()).is_file()
