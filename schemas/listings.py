"""What `show` lists."""

from datetime import date
from operator import not_

from pydantic import Field

from schemas.base import Record
from schemas.intake import DatedBy


class ListedSource(Record):
    """A file or a page that a key was given or found, and what became of it."""

    name: str
    source_id: str | None = None
    title: str | None = None
    published: date | None = None
    dated_by: DatedBy | None = None
    used: bool = Field(default=False, description="Whether it was searched for evidence")
    cause: str | None = Field(default=None, description="Why it was not")
    passages: int = Field(default=0, description="How many of its passages are in the evidence")
    later_parts: int = 0
    is_private: bool = False
    notes: tuple[str, ...] = Field(default=(), description="On how it was read")
    series: str | None = Field(
        default=None, exclude_if=not_, description="If it is the question's series, what it holds"
    )


class ListedClaim(Record):
    claim_id: str
    text: str
    origin: str
    published: date | None
    accepted: bool


class Headline(Record):
    """A key's latest forecast, in brief."""

    outcome: str = Field(description="Yes, or else the likeliest")
    probability: float
    change: float | None = Field(description="Since the question's forecast before it")
    resolves: date
