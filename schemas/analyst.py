"""What the analyst adds to an export. None of it is in the sealed pack, or reaches a model."""

import re
from datetime import date

from pydantic import Field

from schemas.base import Probability, Record, Stored
from schemas.quantities import Distribution

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class AnalystView(Record):
    """The analyst's own number and the note that argues for it."""

    probabilities: dict[str, Probability]
    distribution: Distribution | None = None
    unit: str | None = None
    note: tuple[str, ...] = Field(description="Its paragraphs")
    logged_on: date


class Analyst(Stored):
    name: str | None = None
    firm: str | None = None
    view: AnalystView | None = None
    disclaimer: tuple[str, ...] = Field(default=(), description="Its paragraphs")

    @property
    def byline(self) -> str:
        return " · ".join(filter(None, [self.name, self.firm]))


def paragraphs_of(text: str | None) -> tuple[str, ...]:
    """Splits typed text at its blank lines, and drops the characters that no document can hold."""
    parts = re.split(r"\n\s*\n", _UNPRINTABLE.sub("", text or ""))
    return tuple(" ".join(part.split()) for part in parts if part.strip())
