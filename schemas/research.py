"""The research ledgers: from the plan, through sources and exact quotes, to claims."""

from datetime import date
from operator import not_
from typing import Literal

from pydantic import Field

from schemas.base import Artifact, Digest, Record, Stored, content_id
from schemas.intake import SkippedFile
from schemas.lanes import LaneName

ClaimKind = Literal["factual", "synthesis", "recommendation", "speculation"]
SourceTier = Literal["S1", "S2", "S3", "S4"]


class KeyQuestion(Record):
    """A sub-question that research tries to answer, with the search for it."""

    key_question_id: str
    text: str
    lane: LaneName
    query: str
    cues: tuple[str, ...] = Field(description="Sentences that an answer would resemble")
    looks_ahead: bool


class Assumption(Record):
    assumption_id: str = Field(pattern=r"^asm_[0-9a-f]{8}$")
    text: str
    materiality: Literal["low", "medium", "high"]
    status: Literal["implicit", "user_confirmed", "evidence_validated"]


class ResearchPlan(Artifact):
    key_questions: tuple[KeyQuestion, ...] = Field(min_length=1)
    side_questions: tuple[KeyQuestion, ...] = Field(description="For lanes with no key question")
    assumptions: tuple[Assumption, ...]
    figures: tuple[str, ...] = Field(
        default=(), exclude_if=not_, description="The figures and dates whose latest values matter"
    )

    @property
    def every_question(self) -> tuple[KeyQuestion, ...]:
        return self.key_questions + self.side_questions

    def questions_in(self, lane: LaneName) -> list[KeyQuestion]:
        return [question for question in self.every_question if question.lane == lane]


class Source(Record):
    source_id: str
    title: str
    url: str | None
    snapshot_url: str | None = Field(default=None, description="The capture that was read")
    publisher: str | None
    author: str | None
    published: date | None
    sha256: Digest
    text_path: str = Field(pattern=r"^sources/src_[0-9a-f]+\.txt$")
    tier: SourceTier = "S3"
    is_private: bool = Field(
        default=False, description="Kept from clients, and from simulated actors but its author"
    )
    is_declared_public: bool = Field(
        default=False, exclude_if=not_, description="By the analyst, so no passage of it is private"
    )
    is_series: bool = Field(
        default=False, exclude_if=not_, description="It is read as the series, and not as text"
    )
    page_starts: tuple[int, ...] = Field(default=(), description="Offsets of a PDF's pages")
    ocr_pages: tuple[int, ...] = Field(default=(), exclude_if=not_)
    language: str = Field(default="en", exclude_if="en".__eq__)
    withheld: tuple[int, ...] = Field(
        default=(), exclude_if=not_, description="Offsets of passages that repeat a struck source"
    )
    other_texts: tuple[Digest, ...] = Field(
        default=(), exclude_if=not_, description="The same file uncut, and as it was once read"
    )

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.sha256, *self.other_texts)

    def __hash__(self) -> int:
        return hash(self.source_id)


class Withdrawal(Stored):
    """A source that no key of the home may use."""

    source_ids: tuple[str, ...]
    texts: tuple[Digest, ...]
    reason: str
    is_active: bool = True

    def covers(self, source: Source) -> bool:
        has_text = not set(source.texts).isdisjoint(self.texts)
        return has_text or bool(source.url and source.source_id in self.source_ids)


class Strike(Record):
    """A source that the user excluded, and why."""

    source_id: str
    title: str
    url: str | None
    reason: str
    withdrawal: Digest | None = Field(default=None, description="If it was struck everywhere")


class SourceLedger(Artifact):
    sources: tuple[Source, ...]
    later: int = Field(description="Only a count: even a later title could give the outcome away")
    left_out: tuple[SkippedFile, ...]
    struck: tuple[Strike, ...] = ()


class LeftOut(Stored):
    """The documents that did not become sources, as a pack records them."""

    later: int = Field(default=0, description="How many were dated after the as-of date")
    files: tuple[SkippedFile, ...] = ()


class Passage(Record):
    """An exact quote: the source's text[start:end], counted in Unicode code points."""

    evidence_id: str
    source_id: str
    start: int = Field(ge=0)
    end: int = Field(ge=0)
    page: int | None = Field(default=None, description="Where it starts in a PDF, from 1")
    quote: str = Field(min_length=1)
    speaker: str | None = Field(description="Whose words they are, if that is known")
    key_question_id: str | None = Field(description="Null for one that only describes an actor")
    is_ocr: bool = Field(default=False, exclude_if=not_, description="It was read from a picture")
    heading: str | None = Field(default=None, exclude_if=not_, description="The one above it")
    before: str | None = Field(default=None, exclude_if=not_, description="The previous passage")
    after: str | None = Field(default=None, exclude_if=not_, description="The next passage")
    event_date: date | None = Field(
        default=None, exclude_if=not_, description="Of what it reports; the first day of a period"
    )
    superseded_by: str | None = Field(default=None, exclude_if=not_, description="A newer passage")


class KeyFigure(Record):
    """The latest value of a figure or date that the plan asked for. None if it was not found."""

    name: str
    value: str | None = Field(default=None, description="In its passage's own words")
    period: str | None = Field(default=None, description="YYYY, YYYY-MM or YYYY-MM-DD")
    evidence_id: str | None = None


def period_start(period: str | None) -> date | None:
    """The first day of YYYY, YYYY-MM or YYYY-MM-DD, or None if there is no such day."""
    try:
        return date.fromisoformat(f"{period}-01-01"[:10])
    except ValueError:
        return None


class Evidence(Artifact):
    passages: tuple[Passage, ...] = Field(description="Most relevant first")
    passages_searched: int
    passages_read: int = Field(default=0, exclude_if=not_, description="By a chat model")
    reserve: tuple[Passage, ...] = Field(
        default=(), exclude_if=not_, description="Further picks, to search if forecasters disagree"
    )
    figures: tuple[KeyFigure, ...] = Field(default=(), exclude_if=not_)
    unanswered: tuple[str, ...] = Field(default=(), exclude_if=not_, description="Key questions")


class Claim(Record):
    """A statement that rests on a passage: either its exact words or a paraphrase."""

    claim_id: str = Field(pattern=r"^clm_[0-9a-f]+$")
    text: str = Field(min_length=1)
    evidence_ids: tuple[str, ...] = Field(min_length=1)
    key_question_id: str | None
    verbatim: bool
    kind: ClaimKind = "factual"
    scope: str | None = Field(default=None, description="What it is about, in a model's words")
    does_not_say: str | None = Field(default=None, description="A likely misreading of it")
    origin: str = Field(description="Its speaker, else who published or quoted it")
    published: date | None
    event_date: date | None = Field(
        default=None, exclude_if=not_, description="Of what it reports, if the passage dates it"
    )

    def reworded(self, text: str, *, verbatim: bool = False) -> "Claim":
        """Another claim on the same evidence."""
        if text == self.text:
            return self
        claim_id = claim_id_for(text, self.evidence_ids)
        unnoted = {"scope": None, "does_not_say": None}
        return self.model_copy(
            update={"claim_id": claim_id, "text": text, "verbatim": verbatim} | unnoted
        )


def claim_id_for(text: str, evidence_ids: tuple[str, ...]) -> str:
    return content_id("clm", text, evidence_ids)


class Claims(Artifact):
    claims: tuple[Claim, ...]
