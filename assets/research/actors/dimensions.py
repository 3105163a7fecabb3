"""The searches for each of the 17 dimensions."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from schemas.actors import DIMENSIONS, Dimension

MOST_USES = 2  # or one passage could fill a whole profile
FILE = Path(__file__).parent / "prompts" / "dimensions.toml"


class Probe(NamedTuple):
    dimension: Dimension
    cue: str
    words: re.Pattern[str]


@cache
def probes() -> list[Probe]:
    table = tomllib.loads(FILE.read_text(encoding="utf-8"))
    return [
        Probe(
            name,
            search["cue"],
            re.compile(rf"(?i)\b(?:{search['words']})\b|{table[name]['chinese']}"),
        )
        for name in DIMENSIONS
        for search in table[name]["searches"]
    ]


@cache
def meanings() -> dict[Dimension, str]:
    table = tomllib.loads(FILE.read_text(encoding="utf-8"))
    return {name: table[name]["means"] for name in DIMENSIONS}
