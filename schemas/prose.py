"""What is written for the report, before it is laid out."""

from datetime import date
from typing import Literal

from pydantic import Field

from schemas.base import Artifact, Probability, Record
from schemas.forecast import Reason
from schemas.intake import Language
from schemas.synthesis import Statement

SectionRole = Literal[
    "call", "state", "drivers", "against", "precedents", "deciders", "unseen", "detail", "private",
    "baseline",
]  # fmt: skip


def quoting(claim_id: str) -> Statement:
    """A statement that is shown as the claim's passage, word for word."""
    return Statement(text="", claim_ids=(claim_id,), is_claim=True)


class Section(Record):
    """A paragraph of the argument, or a titled run of further evidence."""

    role: SectionRole
    title: str = Field(default="", description="Only a detailed section has one of its own")
    statements: tuple[Statement, ...]


class Signpost(Record):
    by: date
    sign: str
    is_quote: bool
    claim_id: str
    favours: tuple[str, ...] = Field(min_length=1)
    over: tuple[str, ...] = Field(min_length=1)


class BranchRow(Record):
    condition: str
    chance: Probability
    probability: Probability = Field(description="Of the scenario, given the condition")

    @property
    def points(self) -> str:
        return f"{100 * self.chance * self.probability:.1f}"


class Branching(Record):
    """One scenario's odds, split by something that will be seen first."""

    scenario: str
    rows: tuple[BranchRow, ...]

    @property
    def total(self) -> float:
        return sum(row.chance * row.probability for row in self.rows)


class Exchange(Record):
    """A question to a simulated actor, and the answer."""

    actor_id: str
    question: str
    answer: str
    simulated: Literal[True] = True


class Prose(Artifact):
    language: Language
    sections: tuple[Section, ...]
    signposts: tuple[Signpost, ...]
    branching: Branching | None = None
    interviews: tuple[Exchange, ...] = ()
    glossary: dict[str, str] = Field(
        default_factory=dict, description="Other stages' words, put into this language"
    )
    keeps_private_apart: bool = Field(
        default=False,
        description="Whether all that cites public claims was written from public evidence alone",
    )

    @property
    def rationale(self) -> tuple[Reason, ...]:
        """The argument's written sentences, as forecast.json has them."""
        return tuple(
            Reason(section=section.role, kind=said.kind, text=said.text, claim_ids=said.claim_ids)
            for section in self.sections
            for said in section.statements
            if not said.is_claim
        )


class Translation(Artifact):
    prose: Prose | None = Field(default=None, description="Null when none was asked for")


class Citation(Record):
    claim_id: str
    evidence_id: str
    source_id: str
    quote: str
    credit: str = Field(description="Its speaker, source and date")


class Answer(Record):
    answer: str
    is_answered: bool
    citations: tuple[Citation, ...]
