"""Loads the definition and the searches of each of the 17 dimensions of an actor's profile."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from schemas.actors import DIMENSIONS, Dimension

MAX_USES = 2  # dimensions for each passage, or one passage could fill a whole profile
FILE = Path(__file__).parent / "prompts" / "dimensions.toml"


class DimensionSearch(NamedTuple):
    dimension: Dimension
    cue: str  # a sentence that a matching passage would resemble
    hypothesis: str  # what it would entail, with {} for the actor's name


@cache
def dimension_searches() -> list[DimensionSearch]:
    """Every dimension's first search, and then every second one, in the file's order."""
    rounds = zip(*(dimension["searches"] for dimension in _table().values()), strict=True)
    return [
        DimensionSearch(name, **search)
        for searches in rounds
        for name, search in zip(_table(), searches, strict=True)
    ]


def meanings() -> dict[Dimension, str]:
    return {name: dimension["means"] for name, dimension in _table().items()}


@cache
def _table() -> dict[Dimension, dict[str, Any]]:
    table = tomllib.loads(FILE.read_text(encoding="utf-8"))
    return {name: table[name] for name in sorted(DIMENSIONS, key=list(table).index)}
