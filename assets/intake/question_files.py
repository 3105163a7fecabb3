"""The entries of a question file, as the fields of a question."""

from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from assets.intake.kinds import kind_named
from resources.documents.records import Row, read_rows
from resources.web.addresses import web_address
from schemas.intake import YES_NO
from schemas.stops import BadInput

TEXTS = (
    *("question", "id", "as_of", "resolves", "criteria", "type", "unit", "settled_by"),
    *("every", "until", "outcome"),
)
FIELDS = (*TEXTS, "options", "thresholds", "range", "docs")
OTHER_NAMES = {"schedule": "every", "resolutiondate": "resolves", "forecastdate": "as_of"}


def read_question_file(path: Path) -> list[dict[str, Any]]:
    rows = read_rows(path, "question")
    if not rows:
        raise BadInput(f"{path} holds no question.", "Give it one in a field named question.")
    return [_entry(_with_usual_names(row), path) for row in rows]


def _with_usual_names(row: Row) -> Row:
    renamed = dict(row)
    for name in row:
        if (usual := OTHER_NAMES.get(name.replace("_", ""))) and usual not in renamed:
            renamed[usual] = renamed.pop(name)
    return renamed


def _entry(row: Row, path: Path) -> dict[str, Any]:
    """A file may have a `type` column of its own, so a name that is no kind is only ignored."""
    if unknown := _misspelt(row):
        raise BadInput(
            f"{path} has a field named {unknown[0]!r}.", f"If you mean {unknown[1]}, rename it."
        )
    read = {name for name in FIELDS if name != "type" or kind_named(str(row.get(name)))}
    return {name: _as_typed(row[name]) for name in TEXTS if name in row and name in read} | {
        "options": _listed(row.get("options")),
        "thresholds": _listed(row.get("thresholds")),
        "range": "|".join(_listed(row.get("range"))) or None,
        "docs": tuple(
            web_address(doc) or str(path.parent / Path(doc).expanduser())
            for doc in _listed(row.get("docs"))
        ),
        "ignored": tuple(name for name in row if name not in read),
    }


def _as_typed(value: object) -> str:
    return YES_NO[not value] if isinstance(value, bool) else str(value)


def _misspelt(row: Row) -> tuple[str, str] | None:
    """Extra columns are welcome, but ignoring a misspelt as_of would let later documents in."""
    for name in sorted(row.keys() - set(FIELDS)):
        for field in sorted(set(FIELDS) - row.keys() - {"type", "unit", "range", "every", "until"}):
            likeness = SequenceMatcher(a=name, b=field).ratio()
            if likeness >= 0.8 or name.replace("_", "") == f"{field.replace('_', '')}date":
                return name, field
    return None


def _listed(value: Any) -> tuple[str, ...]:
    if value is None:
        return ()
    return tuple(
        str(item).strip() for item in (value if isinstance(value, list) else str(value).split("|"))
    )
