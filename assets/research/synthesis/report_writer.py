"""Writes the research report. A sentence that its claims do not support is replaced by them."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from assets.common import support
from assets.common.assertions import Assertion, Excerpt
from assets.common.second_opinion import Topic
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
from schemas.research import Claim, KeyQuestion
from schemas.synthesis import ResearchReport, Statement

PROMPT = Prompt.beside(__file__, "report")
SENTENCES_PER_SECTION = 3
MAX_CLAIMS = 30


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
    """Has the model write it, and redo the weak parts. If it cannot, lists the claims."""
    if not inputs.on_the_question:  # the forecast will rest on a series
        return list_claims(inputs, store, encoders, chat)
    eligible = inputs.research_gate.eligible
    thesis: Statement | None = None
    sections: Sections = {}

    def draft(advice: judges.Advice) -> ResearchReport:
        nonlocal thesis
        # The judge's numbers are those of the report's headings, and 0 is the thesis.
        named = advice.chosen(inputs.research_plan.key_questions)
        asked = [key_question for key_question in named if key_question.key_question_id in eligible]
        is_thesis_wanted = not advice.parts or judges.OPENING in advice.parts
        if not (asked or is_thesis_wanted):
            return _report(inputs, store, thesis, sections)
        claims = {claim.claim_id: claim for claim in _best_claims(inputs, asked)}
        try:
            ask = partial(_ask, inputs, asked, advice.text, chat)
            new_thesis, written = chat.with_what_fits(claims, ask)
        except Unusable:
            return _report(inputs, store, thesis, sections)
        statements = list(chain(*written.values()))
        if is_thesis_wanted:
            statements.append(new_thesis)
        passed = _passed(statements, inputs, encoders, chat)
        thesis = passed.get(new_thesis, thesis)
        for key, section in written.items():
            sections[key] = _or_claims(section, passed, inputs) or sections.get(key, ())
        return _report(inputs, store, thesis, sections)

    return judges.refined(draft, judges.REPORT, store, chat)


def _best_claims(inputs: SynthesisInputs, asked: Sequence[KeyQuestion]) -> list[Claim]:
    """The key questions' most relevant claims, taken from each in turn so that all have some."""
    ranked = [inputs.claims_on(k) for k in asked or inputs.research_plan.every_question]
    return list(filter(None, chain(*zip_longest(*ranked))))[:MAX_CLAIMS]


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
    inputs: SynthesisInputs, asked: list[KeyQuestion], advice: str, chat: Chat, claims: list[Claim]
) -> tuple[Statement, Sections]:
    numbered = dict(enumerate(claims, start=1))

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
        return statement(writing.thesis).model_copy(update={"kind": "judgment"}), sections

    messages = PROMPT.messages(question=inputs.question, asked=asked, claims=claims, advice=advice)
    claim_number = {"type": "integer", "minimum": 1, "maximum": len(claims)}
    bounds: Bounds = {
        "sections": {"maxItems": len(asked)},
        "sentences": {"maxItems": SENTENCES_PER_SECTION},
        "claims": {"maxItems": 3, "items": claim_number},
    }
    request = ChatRequest(messages=messages, max_tokens=400 + 250 * len(asked))
    return chat.structured(request, Writing, accept, bounds)


def _passed(
    statements: Sequence[Statement], inputs: SynthesisInputs, encoders: Encoders, chat: Chat
) -> dict[Statement, Statement]:
    """Maps each statement that the support checker passes to itself as it should be stored."""
    wording, aliases = support.wording_of(inputs.question), support.aliases_in(inputs.actor_dossier)

    def assertion(statement: Statement) -> Assertion:
        claims = inputs.cited(statement.claim_ids)
        excerpts = tuple(Excerpt.of(c, inputs.passage_of(c), inputs.source_of(c)) for c in claims)
        durations = support.durations_of(inputs.question, (e.published for e in excerpts))
        return Assertion(statement.text, excerpts, statement.kind, wording, aliases, durations)

    # A fact that repeats its claim was checked when the claim was.
    repeats = [s for s in statements if s.kind == "fact" and _repeats_its_claim(s, inputs)]
    new = [statement for statement in statements if statement not in repeats]
    verdicts = support.review(
        list(map(assertion, new)), encoders, chat, Topic(inputs.question.text)
    )
    return {statement: statement for statement in repeats} | {
        statement: statement.model_copy(update={"is_confirmed": verdict.is_confirmed})
        for statement, verdict in zip(new, verdicts, strict=True)
        if not verdict.fault
    }


def _repeats_its_claim(statement: Statement, inputs: SynthesisInputs) -> bool:
    return [statement.text] == [claim.text for claim in inputs.cited(statement.claim_ids)]


def _or_claims(
    section: Sequence[Statement], passed: dict[Statement, Statement], inputs: SynthesisInputs
) -> tuple[Statement, ...]:
    """The section, with each statement that failed replaced by the claims that it cites."""
    kept: list[Statement] = []
    for said in section:
        kept += [passed[said]] if said in passed else _verbatim(inputs.cited(said.claim_ids))
    return tuple(dict.fromkeys(kept))


def _verbatim(claims: Sequence[Claim]) -> tuple[Statement, ...]:
    return tuple(Statement(text=c.text, claim_ids=(c.claim_id,), is_claim=True) for c in claims)
