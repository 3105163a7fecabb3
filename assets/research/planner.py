"""Breaks the question into key questions, each in a lane, and states what is being assumed."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from assets.research.exemplars import ExemplarText
from resources.encoders import Encoders
from resources.llm.chat import Bounds, Chat
from resources.llm.prompts import Prompt
from resources.llm.replies import one_line_of_prose
from resources.text.words import content_words, keywords
from schemas.base import content_id
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.intake import Question
from schemas.lanes import LANES
from schemas.research import Assumption, KeyQuestion, ResearchPlan

PROMPT = Prompt.beside(__file__, "plan")
STANDARD_PLAN = Path(__file__).parent / "prompts" / "standard_plan.toml"
MAX_CUES = 5
MAX_ASSUMPTIONS = 3
SUBJECT_WORDS = 4
BORROWED = {
    False: disclosure("exemplar_borrowed"),
    True: disclosure("exemplar_only_chose"),
}


def _as_list(value: object) -> object:
    """Some models send a list as one string, which must not be taken letter by letter."""
    return re.split(r"\s*[\n;]\s*", value.strip()) if isinstance(value, str) else value


def _as_one(value: object) -> object:
    listed = _as_list(value)
    return next(iter(listed), "") if isinstance(listed, list) else value


Sentence = Annotated[str, Field(min_length=10, max_length=300), AfterValidator(one_line_of_prose)]


class PlannedQuestion(BaseModel):
    text: Sentence
    lane: Literal["base", "analogues", "incentives"] = "base"
    query: Annotated[str, BeforeValidator(_as_one)] = ""
    cues: Annotated[list[str], BeforeValidator(_as_list)]
    looks_ahead: bool


class Plan(BaseModel):
    key_questions: list[PlannedQuestion] = Field(min_length=1)
    assumptions: Annotated[list[Sentence], BeforeValidator(_as_list)] = []


def plan_research(
    question: Question, size: int, chat: Chat, pattern: ExemplarText, encoders: Encoders
) -> ResearchPlan:
    standard = Plan.model_validate(tomllib.loads(STANDARD_PLAN.read_text(encoding="utf-8")))
    usual = [_about(question, planned) for planned in standard.key_questions]
    if chat.is_small:
        written = Plan(key_questions=_by_emphasis(usual[1:], pattern, encoders))
    else:
        written = _ask(question, usual[0], size, chat, pattern)
    # No forecast can do without the first standard question.
    asked = _key_questions([usual[0], *written.key_questions], question)[:size]
    unasked = {k.lane: k for k in reversed(_key_questions(usual, question))}
    own = [_assumption(text, "medium") for text in written.assumptions[:MAX_ASSUMPTIONS]]
    note = disclosure("standard_key_questions", questions=len(asked))
    return ResearchPlan(
        key_questions=asked,
        side_questions=tuple(unasked[lane] for lane in LANES if all(k.lane != lane for k in asked)),
        assumptions=(*(_assumption(text, "high") for text in standard.assumptions), *own),
        disclosures=(*[note] * chat.is_small, *[BORROWED[chat.is_small]] * bool(pattern.text)),
    )


def _by_emphasis(
    usual: list[PlannedQuestion], pattern: ExemplarText, encoders: Encoders
) -> list[PlannedQuestion]:
    if not pattern.text:
        return usual
    weights = pattern.emphasis([[planned.text, *planned.cues] for planned in usual], encoders)
    return sorted(usual, key=lambda planned: -weights[usual.index(planned)])


def _ask(
    question: Question, first: PlannedQuestion, size: int, chat: Chat, pattern: ExemplarText
) -> Plan:
    def accept(plan: Plan) -> Plan:
        written = [*(planned.text for planned in plan.key_questions), *plan.assumptions]
        if pattern.copied_in(written, [question.with_options, question.criteria or ""]):
            raise ValueError("a text copies the exemplar's wording")
        return plan

    outline = pattern.outline()
    messages = PROMPT.messages(
        question=question, asked=first.text, wanted=size - 1, outline=outline
    )
    request = ChatRequest(messages=messages, max_tokens=400 + 180 * size)
    bounds: Bounds = {
        "key_questions": {"maxItems": size - 1},
        "query": {"maxLength": 120},
        "cues": {"maxItems": 2, "items": {"type": "string", "maxLength": 300}},
        "assumptions": {"maxItems": MAX_ASSUMPTIONS},
    }
    return chat.structured(request, Plan, accept, bounds)


def _about(question: Question, standard: PlannedQuestion) -> PlannedQuestion:
    """A standard question's query is only the word to add to the question's own."""
    subject = keywords(question.text, SUBJECT_WORDS) if standard.query else keywords(question.text)
    return standard.model_copy(update={"query": f"{subject} {standard.query}".strip()})


def _key_questions(planned: list[PlannedQuestion], question: Question) -> tuple[KeyQuestion, ...]:
    distinct: dict[str, PlannedQuestion] = {}
    for item in planned:
        distinct.setdefault(item.text, item)
    return tuple(
        KeyQuestion(
            key_question_id=content_id("kq", text),
            text=text,
            lane=item.lane,
            query=item.query if content_words(item.query) else keywords(f"{question.text} {text}"),
            cues=tuple(cue for cue in item.cues[:MAX_CUES] if cue.strip()),
            looks_ahead=item.looks_ahead,
        )
        for text, item in distinct.items()
    )


def _assumption(text: str, materiality: Literal["medium", "high"]) -> Assumption:
    assumption_id = content_id("asm", text, length=8)
    return Assumption(
        assumption_id=assumption_id, text=text, materiality=materiality, status="implicit"
    )
