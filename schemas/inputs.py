"""What a user can give, as each front end needs to know it.

A field of a model is declared once. The CLI's flags, Dagster's forms, the columns of a question
file and the Python API's arguments are all made from what `inputs_of` reads off it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin

from pydantic.fields import FieldInfo


@dataclass(frozen=True)
class Spelling:
    """Annotates a field whose name or flag, as a user writes it, is not the field's own."""

    name: str | None = None
    flag: str | None = None
    metavar: str | None = None


class Input(NamedTuple):
    name: str
    kind: type  # bool, int, float, str or list. Dates and choices are text until they are checked
    description: str
    flag: str
    metavar: str | None
    default: Any


def inputs_of(fields: Mapping[str, FieldInfo]) -> dict[str, Input]:
    """By name. A field with no description is not the user's to give."""
    found = (_input(name, field) for name, field in fields.items() if field.description)
    return {one.name: one for one in found}


def _input(field_name: str, field: FieldInfo) -> Input:
    spelling = next((m for m in field.metadata if isinstance(m, Spelling)), Spelling())
    name = spelling.name or field_name
    flag = spelling.flag or name.replace("_", "-")
    kind = _kind(field.annotation)
    return Input(name, kind, str(field.description), flag, spelling.metavar, field.default)


def _kind(annotation: Any) -> type:
    if get_origin(annotation) in (Union, UnionType):
        annotation = next(part for part in get_args(annotation) if part is not NoneType)
    if get_origin(annotation) in (tuple, dict):
        return list
    return annotation if annotation in (bool, int, float) else str
