"""The research report. A model's sentence that fails the support check gives way to its claims."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from assets.common.phrasing import kind_of
from assets.common.support import Case, faults, wording_fault
from assets.research.synthesis import judges, texts
from assets.research.synthesis.texts import SynthesisInputs
from resources.encoders import Encoders
from resources.llm.chat import Bounds, Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.llm.replies import check_is_prose
from resources.storage.store import Store
from resources.text.plain import plain
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.research import Claim
from schemas.synthesis import ResearchReport, Statement
from schemas.wording import long_date

PROMPT = Prompt.beside(__file__, "report")
SENTENCES_A_SECTION = 5
EXTRACTED = disclosure("research_report_extracted")


class Sentence(BaseModel):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=10, max_length=500)]
    claims: list[int] = Field(min_length=1)


class Section(BaseModel):
    question: int
    sentences: list[Sentence]


class Writing(BaseModel):
    thesis: Sentence
    sections: list[Section]


def write_research_report(
    synthesis_inputs: SynthesisInputs, store: Store, encoders: Encoders, chat: Chat
) -> ResearchReport:
    return judges.refined(
        Writer(synthesis_inputs, store, encoders, chat).draft, judges.REPORT, store, chat
    )


@dataclass(frozen=True)
class Writer:
    synthesis_inputs: SynthesisInputs
    store: Store
    encoders: Encoders
    chat: Chat

    def draft(self, advice: judges.Advice | None) -> ResearchReport:
        thesis, written = self._written(advice.text if advice else "")
        sections = {
            asked.key_question_id: written.get(asked.key_question_id)
            or _as_they_are(self.synthesis_inputs.claims_on(asked))
            for asked in self.synthesis_inputs.research_plan.every_question
        }
        return ResearchReport(
            thesis=thesis,
            sections=sections,
            text=self.store.put(
                texts.research_report(self.synthesis_inputs, thesis, sections).encode()
            ),
            scorecards=(),
            disclosures=() if thesis or written else (EXTRACTED,),
        )

    def _written(self, advice: str) -> tuple[Statement | None, dict[str, tuple[Statement, ...]]]:
        claims = {claim.claim_id: claim for claim in self.synthesis_inputs.on_the_question}
        try:
            return (
                (None, {})
                if self.chat.is_small
                else self.chat.with_what_fits(claims, partial(self._ask, advice))
            )
        except Unusable:
            return None, {}

    def _ask(
        self, advice: str, claims: list[Claim]
    ) -> tuple[Statement | None, dict[str, tuple[Statement, ...]]]:
        synthesis_inputs, numbered = self.synthesis_inputs, dict(enumerate(claims, start=1))
        eligible = [
            q
            for q in synthesis_inputs.research_plan.key_questions
            if q.key_question_id in synthesis_inputs.research_gate.eligible
        ]

        def statement(sentence: Sentence) -> Statement:
            check_is_prose(sentence.text)
            if not numbered.keys() >= set(sentence.claims):
                raise ValueError(f"the claims are numbered from 1 to {len(claims)}")
            cited = tuple(numbered[number].claim_id for number in dict.fromkeys(sentence.claims))
            return Statement(text=plain(sentence.text), claim_ids=cited, is_claim=False)

        def accept(writing: Writing) -> tuple[Statement, dict[str, list[Statement]]]:
            answers = {
                section.question: section.sentences[:SENTENCES_A_SECTION]
                for section in writing.sections
            }
            sections = {
                q.key_question_id: list(map(statement, answers.get(n, ())))
                for n, q in enumerate(eligible, 1)
            }
            return statement(writing.thesis), sections

        messages = PROMPT.messages(
            question=synthesis_inputs.question, asked=eligible, claims=claims, advice=advice
        )
        bounds: Bounds = {
            "sections": {"maxItems": len(eligible)},
            "sentences": {"maxItems": SENTENCES_A_SECTION},
            "claims": {
                "maxItems": 3,
                "items": {"type": "integer", "minimum": 1, "maximum": len(claims)},
            },
        }
        request = ChatRequest(messages=messages, max_tokens=400 + 350 * len(eligible))
        thesis, sections = self.chat.structured(request, Writing, accept, bounds)
        supported = {key: self._supported(said) for key, said in sections.items()}
        return thesis if self._may_stand(thesis) else None, supported

    def _may_stand(self, thesis: Statement) -> bool:
        """No claim entails a judgment, so only its numbers and names are checked. A fact is."""
        case = self._case(thesis)
        case = case._replace(origin=f"{case.origin} {self.synthesis_inputs.question.with_options}")
        is_fact = kind_of(thesis.text) == "factual"
        return not (faults([case], self.encoders)[0] if is_fact else wording_fault(case))

    def _supported(self, statements: list[Statement]) -> tuple[Statement, ...]:
        kept: list[Statement] = []
        for said, fault in zip(
            statements, faults(list(map(self._case, statements)), self.encoders), strict=True
        ):
            kept += (
                _as_they_are([self.synthesis_inputs.accepted[c] for c in said.claim_ids])
                if fault
                else [said]
            )
        return tuple(dict.fromkeys(kept))

    def _case(self, statement: Statement) -> Case:
        claims = [self.synthesis_inputs.accepted[claim_id] for claim_id in statement.claim_ids]
        origins = " ".join(f"{claim.origin} {long_date(claim.published)}" for claim in claims)
        return Case(statement.text, " ".join(claim.text for claim in claims), origins)


def _as_they_are(claims: Sequence[Claim]) -> tuple[Statement, ...]:
    return tuple(Statement(text=c.text, claim_ids=(c.claim_id,), is_claim=True) for c in claims)
