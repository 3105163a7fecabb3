"""The decisions on claims, and read-only views that combine them with the claims.

No ledger is ever changed: a later row in `Closures` overrides an earlier decision.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from operator import not_
from typing import Literal

from pydantic import Field

from schemas.actors import ActorLane
from schemas.base import Artifact, Digest, Record, Stored, content_id
from schemas.research import (
    Claim,
    Claims,
    Evidence,
    KeyFigure,
    KeyQuestion,
    Passage,
    Source,
    SourceLedger,
)

Waivable = Literal["source-floor", "dossier-judge", "report-judge"]
ResolutionStatus = Literal["unresolved", "resolved", "preserved", "rejected"]
ContradictionKind = Literal[
    "direct", "scope", "temporal", "definition", "evidence", "overgeneralisation"
]
Decider = Literal["policy", "user"]
SPEAKERS_NOTE = "Speaker's note: "
_IN_CONFIDENCE = re.compile(
    r"\b(privately|secretly|confidential(ly)?|in (private|secret|confidence)|off the record"
    r"|known only to)\b",
    re.IGNORECASE,
)
_UNDISCLOSED = re.compile(r"\bnot (yet )?(been )?(made public|disclosed)\b", re.IGNORECASE)


def is_private(quote: str, source: Source) -> bool:
    """Whether a passage is confidential, and so kept from clients and other simulated actors.

    A page with a URL is already public, however its words were first said. And a publisher who
    writes that something was not disclosed is not disclosing it.
    """
    if source.is_private or source.url or source.is_declared_public:
        return source.is_private
    return quote.startswith(SPEAKERS_NOTE) or bool(
        _IN_CONFIDENCE.search(quote) or (not source.publisher and _UNDISCLOSED.search(quote))
    )


class Triage(Record):
    """Whether a claim is selected for the forecast, or why it is parked (set aside)."""

    claim_id: str
    decision: Literal["selected", "duplicate", "overused_source", "weak_scope", "low_value"]
    reason: str


class ClaimTriage(Artifact):
    decisions: tuple[Triage, ...]


class Review(Record):
    """Whether a claim's passage supports it, and any verbatim claim that replaces it."""

    claim_id: str
    decision: Literal[
        "accepted", "rejected", "needs_scope_repair", "needs_source_repair", "needs_a_person"
    ]
    reason: str
    replaced_by: str | None = None


class ClaimReviews(Artifact):
    reviews: tuple[Review, ...]
    replacements: tuple[Claim, ...] = Field(description="Quotes that stand in for failed claims")


class Contradiction(Record):
    contradiction_id: str
    claim_ids: tuple[str, str]
    kind: ContradictionKind
    severity: Literal["low", "medium", "high", "blocking"]
    between_actors: bool = Field(description="Two speakers' opinions, not two accounts of a fact")
    confirmed: bool | None = Field(description="By a second check, if one could be made")


class Contradictions(Artifact):
    contradictions: tuple[Contradiction, ...]


Status = Literal[
    "accepted", "rejected", "resolved", "preserved", "waived", "withdrawn",
    "struck", "restored", "added", "dropped",
]  # fmt: skip
VERBS: dict[str, Status] = {
    "strike_source": "struck",
    "restore_source": "restored",
    "reject_claim": "rejected",
    "accept_claim": "accepted",
    "resolve": "resolved",
    "preserve": "preserved",
    "add_actor": "added",
    "drop_actor": "dropped",
    "waive": "waived",
    "unwaive": "withdrawn",
}
ON_SOURCES, ON_ACTORS = ("struck", "restored"), ("added", "dropped")


class Decision(Stored):
    """One line of a key's ledger of the user's decisions."""

    subject: str = Field(description="An id, or the name of an actor or a check")
    status: Status
    reason: str = Field(min_length=1)
    control: str | None = None
    text: Digest | None = Field(default=None, description="A source's, in case it is renamed")
    quote: str | None = Field(
        default=None, exclude_if=not_, description="A claim's, in case it is reworded or recut"
    )


class Decisions(Artifact):
    decisions: tuple[Decision, ...]

    @property
    def latest(self) -> dict[str, Decision]:
        return {decision.subject: decision for decision in self.decisions}


class Disposition(Record):
    """A decision on a claim that overrides its review."""

    claim_id: str
    status: Literal["accepted", "parked", "rejected"]
    reason: str
    by: Decider


class Resolution(Record):
    """A decision on a contradiction: settled, not real, or preserved for the report."""

    contradiction_id: str
    status: ResolutionStatus
    reason: str
    by: Decider


class Waiver(Record):
    """The user's decision to let research pass a check that it fails."""

    check: Waivable
    is_active: bool
    reason: str = Field(min_length=1)
    control: str | None = Field(description="What makes up for the check")

    @property
    def waiver_id(self) -> str:
        return content_id("wvr", self.check, self.reason, self.control, length=8)


class Closures(Artifact):
    """The final decisions on claims (dispositions), contradictions (resolutions) and checks."""

    dispositions: tuple[Disposition, ...] = ()
    resolutions: tuple[Resolution, ...] = ()
    waivers: tuple[Waiver, ...] = ()

    def accepted_ids(self, reviews: Iterable[Review]) -> list[str]:
        latest: dict[str, str] = {review.claim_id: review.decision for review in reviews}
        latest |= {row.claim_id: row.status for row in self.dispositions}
        return [claim_id for claim_id, status in latest.items() if status == "accepted"]

    def status_of(self, found: Contradiction) -> ResolutionStatus:
        latest = {row.contradiction_id: row.status for row in self.resolutions}
        return latest.get(found.contradiction_id, "unresolved")

    def standing(
        self, found: Iterable[Contradiction], accepted: Iterable[str]
    ) -> list[Contradiction]:
        """The contradictions to report: not settled, and with both claims still accepted."""
        ids, reported = set(accepted), ("unresolved", "preserved")
        return [c for c in found if ids.issuperset(c.claim_ids) and self.status_of(c) in reported]

    @property
    def active_waivers(self) -> dict[str, Waiver]:
        latest: dict[str, Waiver] = {waiver.check: waiver for waiver in self.waivers}
        return {name: waiver for name, waiver in latest.items() if waiver.is_active}


@dataclass(frozen=True)
class Quotes:
    """Looks up the passage, source and speakers behind a claim."""

    source_ledger: SourceLedger
    evidence: Evidence
    actor_lane: ActorLane

    @cached_property
    def sources(self) -> dict[str, Source]:
        return {source.source_id: source for source in self.source_ledger.sources}

    @cached_property
    def passages(self) -> dict[str, Passage]:
        every = (*self.evidence.passages, *self.evidence.reserve, *self.actor_lane.passages)
        return {passage.evidence_id: passage for passage in every}

    def passage_of(self, claim: Claim) -> Passage:
        return self.passages[claim.evidence_ids[0]]

    def source_of(self, claim: Claim) -> Source:
        return self.sources[self.passage_of(claim).source_id]

    def is_private(self, claim: Claim) -> bool:
        return is_private(self.passage_of(claim).quote, self.source_of(claim))

    @property
    def has_private_passages(self) -> bool:
        return any(is_private(p.quote, self.sources[p.source_id]) for p in self.passages.values())

    def speakers_of(self, claim: Claim) -> list[str]:
        """The ids of the actors who spoke or wrote the claim's passage."""
        return [m.actor_id for m in self.actor_lane.cast if claim.evidence_ids[0] in m.own]


@dataclass(frozen=True)
class ReviewedClaims:
    """The claims, with the reviews and the final decisions applied."""

    claims: Claims
    claim_reviews: ClaimReviews
    closures: Closures

    @cached_property
    def every_claim(self) -> dict[str, Claim]:
        return {c.claim_id: c for c in (*self.claims.claims, *self.claim_reviews.replacements)}

    @cached_property
    def accepted(self) -> dict[str, Claim]:
        ids = self.closures.accepted_ids(self.claim_reviews.reviews)
        return {key: self.every_claim[key] for key in ids if key in self.every_claim}

    @cached_property
    def by_passage(self) -> dict[str, Claim]:
        """Each passage's accepted claim. A verbatim quote is preferred to a paraphrase."""
        quotes_last = sorted(self.accepted.values(), key=lambda claim: claim.verbatim)
        return {claim.evidence_ids[0]: claim for claim in quotes_last}

    def cited(self, claim_ids: Iterable[str]) -> list[Claim]:
        return [self.accepted[claim_id] for claim_id in claim_ids]

    @property
    def on_the_question(self) -> list[Claim]:
        """The accepted claims, without those that only describe an actor."""
        return [claim for claim in self.accepted.values() if claim.key_question_id]

    def claims_on(self, key_question: KeyQuestion) -> list[Claim]:
        key = key_question.key_question_id
        return [claim for claim in self.accepted.values() if claim.key_question_id == key]


@dataclass(frozen=True)
class Research(ReviewedClaims, Quotes):
    """All of the research ledgers, as one input to an asset."""

    contradictions: Contradictions

    @property
    def standing_contradictions(self) -> list[Contradiction]:
        return self.closures.standing(self.contradictions.contradictions, self.accepted)

    @property
    def figures(self) -> tuple[KeyFigure, ...]:
        """The key figures, without any whose passage the analyst has rejected."""
        found = self.evidence.figures
        return tuple(f for f in found if not f.evidence_id or f.evidence_id in self.by_passage)

    def artifacts(self) -> list[Artifact]:
        return [getattr(self, member.name) for member in fields(self)]
