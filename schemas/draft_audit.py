"""The results of checking a user's draft against their documents."""

from typing import Literal

from pydantic import Field

from schemas.base import Record

Finding = Literal["supported", "partial", "unsupported", "contradicted"]


class Quoted(Record):
    source: str
    start: int
    end: int
    quote: str


class Difference(Record):
    """Words of a statement, text[start:end], and what the source has in their place."""

    draft: str
    source: str = Field(description="Empty if the source has nothing in their place")
    start: int
    end: int


class AuditedStatement(Record):
    text: str
    verdict: Finding
    passages: tuple[Quoted, ...] = Field(description="The nearest, the best first")
    unsupported_parts: tuple[str, ...]
    advice: str | None
    differences: tuple[Difference, ...] = Field(
        default=(), description="For a contradicted statement, from the first passage"
    )
