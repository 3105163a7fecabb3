"""The research's final outputs: dated events, figures, the research report and its files."""

from collections.abc import Iterable
from datetime import date
from operator import not_
from typing import Literal

from pydantic import Field

from schemas.base import Artifact, Digest, Record, Stored
from schemas.gates import Judged
from schemas.research import KeyFigure

MAP = "synthesis/cross-section-map.json"
MAP_PAGE = "synthesis/cross-section-map.md"
BRIEF = "synthesis/decision-brief.md"
WORKING_REPORT = "synthesis/working-report.md"
FINAL_REPORT = "synthesis/final-report.md"
SYNTHESIS_FILES = (MAP, MAP_PAGE, BRIEF, WORKING_REPORT, FINAL_REPORT)


class Event(Record):
    day: date
    precision: Literal["day", "month"]
    words: str = Field(description="The sentence that dates it")
    is_ahead: bool = Field(description="Whether it was still to come when the source was written")
    claim_id: str


class Quantity(Record):
    value: float
    upper: float | None = Field(description="The top of a range")
    unit: str
    written: str
    words: str = Field(description="The sentence that it is in")
    as_of: date | None
    claim_id: str


class Facts(Artifact):
    timeline: tuple[Event, ...]
    quantities: tuple[Quantity, ...]
    contested: dict[str, tuple[str, ...]] = Field(
        description="Each claim's standing contradictions"
    )
    figures: tuple[KeyFigure, ...] = Field(default=(), exclude_if=not_)
    unanswered: tuple[str, ...] = Field(
        default=(), exclude_if=not_, description="The key questions to which no answer was found"
    )


StatementKind = Literal["fact", "judgment", "background", "gap"]


class Statement(Record):
    """A sentence. A fact or a judgment cites claims; background and a gap cite none."""

    text: str
    claim_ids: tuple[str, ...]
    series_ids: tuple[str, ...] = Field(
        default=(), exclude_if=not_, description="The figures of the series that it cites"
    )
    kind: StatementKind = Field(default="fact", exclude_if="fact".__eq__)
    is_confirmed: bool = Field(
        default=False,
        exclude_if=not_,
        description="Whether a capable model passed it, where the local model could not tell",
    )
    is_claim: bool = Field(description="Whether it is its one claim, unchanged")

    @property
    def cited_ids(self) -> tuple[str, ...]:
        return (*self.claim_ids, *self.series_ids)


class ResearchReport(Judged):
    thesis: Statement | None
    sections: dict[str, tuple[Statement, ...]] = Field(description="By the key question's id")


class MappedSection(Record):
    key_question_id: str
    text: str
    synthesis_eligible: bool
    claim_ids: tuple[str, ...]
    source_ids: tuple[str, ...]


class CrossSectionMap(Stored):
    sections: tuple[MappedSection, ...]
    shared_sources: dict[str, tuple[str, ...]] = Field(description="The sections that each serves")
    crossing_contradictions: tuple[str, ...]


class Synthesis(Artifact):
    files: dict[str, Digest]

    @property
    def objects(self) -> Iterable[str]:
        return self.files.values()
