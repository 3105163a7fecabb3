"""Has a capable model write the report's argument in one piece, and checks every sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from pydantic import BaseModel, Field

from assets.common.probabilities import chances_of
from assets.publication.grounding.cited_passages import CitedPassage
from assets.publication.grounding.evidence import ReportEvidence
from assets.publication.grounding.hypotheticals import hypothetical_fault
from assets.publication.writing.composition import ParagraphWriter, Sentence, replaced
from assets.publication.writing.signposts import MOST, Sign, checked_signposts
from resources.llm.chat import Bounds
from resources.llm.prompts import Prompt
from resources.text.plain import plain
from schemas.chat import ChatRequest
from schemas.forecast import percent
from schemas.intake import LANGUAGES
from schemas.prose import Branching, BranchRow, Section, SectionRole, Signpost

PROMPT = Prompt.beside(__file__, "argue")
MOST_PARAGRAPHS, MOST_SENTENCES = 4, 5
MAX_BRANCH_ERROR = 0.05  # a sum further than this from the published figure does not explain it


class Row(BaseModel):
    condition: str = Field(max_length=300)
    chance: float = Field(ge=0, le=1)
    probability: float = Field(ge=0, le=1)


class Split(BaseModel):
    outcome: int
    rows: list[Row]


class Argument(BaseModel):
    call: list[Sentence] = Field(min_length=1)
    state: list[Sentence] = []
    leader: list[list[Sentence]] = []
    runner_up: list[list[Sentence]] = []
    precedents: list[Sentence] = []
    branches: Split | None = None
    signposts: list[Sign] = []
    deciders: list[list[Sentence]] = []
    unseen: list[Sentence] = []

    def paragraphs(self) -> Iterator[tuple[SectionRole, list[Sentence]]]:
        parts: dict[SectionRole, list[list[Sentence]]] = {
            "call": [self.call],
            "state": [self.state],
            "drivers": self.leader,
            "against": self.runner_up,
            "precedents": [self.precedents],
            "deciders": self.deciders,
            "unseen": [self.unseen],
        }
        for role, paragraphs in parts.items():
            yield from ((role, one[:MOST_SENTENCES]) for one in paragraphs[:MOST_PARAGRAPHS])


class Written(NamedTuple):
    sections: list[Section]
    signposts: tuple[Signpost, ...]
    branching: Branching | None
    dropped: int  # sentences that failed their check, with no quotation to stand in


@dataclass(frozen=True)
class ArgumentWriter:
    """`notes` and `findings` are the forecasters' and the planner's words, if it may see them."""

    evidence: ReportEvidence
    writer: ParagraphWriter
    notes: Sequence[str]
    findings: Sequence[str]
    series_ids: Sequence[str] = ()  # the figures of a series that a client may see

    def write(self, claim_ids: Sequence[str]) -> Written:
        """Writes from these claims, of which the last are left out if they do not all fit."""
        return self.writer.chat.with_what_fits(
            dict(zip(claim_ids, claim_ids, strict=True)), self._write
        )

    def _write(self, offered: list[str]) -> Written:
        passages = self.evidence.passages
        claim_ids = sorted(offered, key=lambda c: _by_date_and_source(passages[c]))
        ids = [*claim_ids, *self.series_ids]

        def accept(reply: Argument) -> tuple[Argument, list[Section]]:
            return reply, [
                Section(role=role, statements=[one.as_statement(ids) for one in sentences])
                for role, sentences in reply.paragraphs()
            ]

        bounds: Bounds = {
            name: {"maxItems": MOST_PARAGRAPHS}
            for name in ("leader", "runner_up", "deciders", "rows")
        }
        bounds = {**bounds, "signposts": {"maxItems": MOST}}
        reply, drafts = self.writer.chat.structured(
            self._request(claim_ids), Argument, accept, bounds
        )
        by = self.writer.checked([one for draft in drafts for one in draft.statements])
        sections = [Section(role=d.role, statements=replaced(d.statements, by)) for d in drafts]
        return Written(
            [section for section in sections if section.statements],
            checked_signposts(reply.signposts, claim_ids, self.evidence, self.writer),
            self._branching(reply.branches, claim_ids),
            dropped=sum(not kept for kept in by.values()),
        )

    def _request(self, claim_ids: list[str]) -> ChatRequest:
        forecast, passages = self.evidence.forecast, self.writer.checker.passages_of(claim_ids)
        settled = forecast.settled.claim_id if forecast.settled else ""
        messages = PROMPT.messages(
            question=self.evidence.question,
            forecast=forecast,
            passages=passages,
            series=self.writer.checker.excerpts_of(self.series_ids),
            shown={cited.passage.evidence_id for cited in passages},
            outcomes=[f"{s.name}: {percent(s.probability)}" for s in forecast.scenarios],
            leader=forecast.ranked[0].name,
            runner_up=forecast.ranked[1].name,
            settled=claim_ids.index(settled) + 1 if settled in claim_ids else None,
            notes=self.notes,
            findings=self.findings,
            language=LANGUAGES[self.writer.language],
        )
        return ChatRequest(messages=messages, max_tokens=4_500)

    def _branching(self, split: Split | None, claim_ids: list[str]) -> Branching | None:
        """The branches, if they cover every case and their sum is near the published figure."""
        scenario = dict(enumerate(self.evidence.forecast.scenarios, 1)).get(
            split.outcome if split else 0
        )
        if not (split and scenario and len(split.rows) > 1):
            return None
        try:
            chances = chances_of([row.chance for row in split.rows])
        except ValueError:
            return None
        rows = tuple(
            BranchRow(
                condition=plain(row.condition),
                chance=round(chance, 2),
                probability=round(row.probability, 2),
            )
            for row, chance in zip(split.rows, chances, strict=True)
        )
        branching, writer = Branching(scenario=scenario.name, rows=rows), self.writer
        faults = (
            hypothetical_fault(r.condition, claim_ids, writer.checker, writer.language)
            for r in rows
        )
        is_near = abs(branching.total - scenario.probability) <= MAX_BRANCH_ERROR
        return branching if is_near and not any(faults) else None


def _by_date_and_source(cited: CitedPassage) -> tuple[date, str]:
    return cited.claim.published or date.min, cited.source.title
