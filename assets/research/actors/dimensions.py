"""Loads the definition and the searches of each of the 17 dimensions of an actor's profile."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from schemas.actors import DIMENSIONS, Dimension

MAX_USES = 2  # dimensions for each passage, or one passage could fill a whole profile
FILE = Path(__file__).parent / "prompts" / "dimensions.toml"


class DimensionSearch(NamedTuple):
    dimension: Dimension
    cue: str  # a sentence that a matching passage would resemble
    words: re.Pattern[str]  # words that it must contain


@cache
def dimension_searches() -> list[DimensionSearch]:
    table = tomllib.loads(FILE.read_text(encoding="utf-8"))
    return [
        DimensionSearch(name, s["cue"], re.compile(rf"(?i)\b(?:{s['words']})\b|{chinese}"))
        for name, chinese in ((name, table[name]["chinese"]) for name in DIMENSIONS)
        for s in table[name]["searches"]
    ]


@cache
def meanings() -> dict[Dimension, str]:
    table = tomllib.loads(FILE.read_text(encoding="utf-8"))
    return {name: table[name]["means"] for name in DIMENSIONS}
