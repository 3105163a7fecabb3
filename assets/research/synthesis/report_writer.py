"""Writes the research report. A sentence that its claims do not support is replaced by them."""

from collections.abc import Sequence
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
SENTENCES_PER_SECTION = 5


class Sentence(BaseModel):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=10, max_length=500)]
    claims: list[int] = Field(min_length=1)


class Section(BaseModel):
    question: int
    sentences: list[Sentence]


class Writing(BaseModel):
    thesis: Sentence
    sections: list[Section]


Sections = dict[str, tuple[Statement, ...]]  # by the key question's id


def list_claims(
    inputs: SynthesisInputs, store: Store, encoders: Encoders, chat: Chat
) -> ResearchReport:
    """Lists the claims under each key question, with no thesis and no judge."""
    return _report(inputs, store, None, {})


def write_report(
    inputs: SynthesisInputs, store: Store, encoders: Encoders, chat: Chat
) -> ResearchReport:
    """Has the model write it, and redraft it for the judge. If it cannot, lists the claims."""
    claims = {claim.claim_id: claim for claim in inputs.on_the_question}

    def draft(advice: judges.Advice) -> ResearchReport:
        try:
            thesis, written = chat.with_what_fits(claims, partial(_ask, inputs, advice.text, chat))
        except Unusable:
            return _report(inputs, store, None, {})
        sections = {key: _supported(section, inputs, encoders) for key, section in written.items()}
        is_sound = _is_sound(thesis, inputs, encoders)
        return _report(inputs, store, thesis if is_sound else None, sections)

    return judges.refined(draft, judges.REPORT, store, chat)


def _report(
    inputs: SynthesisInputs, store: Store, thesis: Statement | None, written: Sections
) -> ResearchReport:
    sections = {
        k.key_question_id: written.get(k.key_question_id) or _verbatim(inputs.claims_on(k))
        for k in inputs.research_plan.every_question
    }
    text = store.put(texts.research_report(inputs, thesis, sections).encode())
    notes = () if thesis or written else (disclosure("research_report_extracted"),)
    return ResearchReport(
        thesis=thesis, sections=sections, text=text, scorecards=(), disclosures=notes
    )


def _ask(
    inputs: SynthesisInputs, advice: str, chat: Chat, claims: list[Claim]
) -> tuple[Statement, Sections]:
    numbered, eligible = dict(enumerate(claims, start=1)), inputs.research_gate.eligible
    asked = [k for k in inputs.research_plan.key_questions if k.key_question_id in eligible]

    def statement(sentence: Sentence) -> Statement:
        check_is_prose(sentence.text)
        if not numbered.keys() >= set(sentence.claims):
            raise ValueError(f"the claims are numbered from 1 to {len(claims)}")
        cited = tuple(numbered[number].claim_id for number in dict.fromkeys(sentence.claims))
        return Statement(text=plain(sentence.text), claim_ids=cited, is_claim=False)

    def accept(writing: Writing) -> tuple[Statement, Sections]:
        answers = {s.question: s.sentences[:SENTENCES_PER_SECTION] for s in writing.sections}
        sections = {
            key_question.key_question_id: tuple(map(statement, answers.get(number, ())))
            for number, key_question in enumerate(asked, start=1)
        }
        return statement(writing.thesis), sections

    messages = PROMPT.messages(question=inputs.question, asked=asked, claims=claims, advice=advice)
    claim_number = {"type": "integer", "minimum": 1, "maximum": len(claims)}
    bounds: Bounds = {
        "sections": {"maxItems": len(asked)},
        "sentences": {"maxItems": SENTENCES_PER_SECTION},
        "claims": {"maxItems": 3, "items": claim_number},
    }
    request = ChatRequest(messages=messages, max_tokens=400 + 350 * len(asked))
    return chat.structured(request, Writing, accept, bounds)


def _is_sound(thesis: Statement, inputs: SynthesisInputs, encoders: Encoders) -> bool:
    """Checks a factual thesis for entailment, and a judgment only for its numbers and names."""
    case = _case(thesis, inputs)
    case = case._replace(origin=f"{case.origin} {inputs.question.with_options}")
    is_fact = kind_of(thesis.text) == "factual"
    return not (faults([case], encoders)[0] if is_fact else wording_fault(case))


def _supported(
    statements: Sequence[Statement], inputs: SynthesisInputs, encoders: Encoders
) -> tuple[Statement, ...]:
    kept: list[Statement] = []
    found = faults([_case(statement, inputs) for statement in statements], encoders)
    for statement, fault in zip(statements, found, strict=True):
        kept += _verbatim(inputs.cited(statement.claim_ids)) if fault else [statement]
    return tuple(dict.fromkeys(kept))


def _case(statement: Statement, inputs: SynthesisInputs) -> Case:
    claims = inputs.cited(statement.claim_ids)
    origins = " ".join(f"{claim.origin} {long_date(claim.published)}" for claim in claims)
    return Case(statement.text, " ".join(claim.text for claim in claims), origins)


def _verbatim(claims: Sequence[Claim]) -> tuple[Statement, ...]:
    return tuple(Statement(text=c.text, claim_ids=(c.claim_id,), is_claim=True) for c in claims)
