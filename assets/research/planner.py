"""Plans the research: the key questions, each in a lane, and the assumptions."""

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
MAX_FIGURES = 6
SUBJECT_WORDS = 4


def _as_list(value: object) -> object:
    """Splits a string into a list, since some models send a list as one string."""
    return re.split(r"\s*[\n;]\s*", value.strip()) if isinstance(value, str) else value


def _as_one(value: object) -> object:
    listed = _as_list(value)
    return next(iter(listed), "") if isinstance(listed, list) else value


Sentence = Annotated[str, Field(min_length=10, max_length=300), AfterValidator(one_line_of_prose)]
FigureName = Annotated[str, Field(min_length=2, max_length=100), AfterValidator(one_line_of_prose)]


class PlannedQuestion(BaseModel):
    text: Sentence
    lane: Literal["base", "analogues", "incentives"] = "base"
    query: Annotated[str, BeforeValidator(_as_one)] = ""
    cues: Annotated[list[str], BeforeValidator(_as_list)]
    looks_ahead: bool


class Plan(BaseModel):
    key_questions: list[PlannedQuestion] = Field(min_length=1)
    figures: Annotated[list[FigureName], BeforeValidator(_as_list)] = []
    assumptions: Annotated[list[Sentence], BeforeValidator(_as_list)] = []


def plan_research(
    question: Question, size: int, chat: Chat, exemplar: ExemplarText, encoders: Encoders
) -> ResearchPlan:
    """Asks the model for the key questions that follow the first standard one."""

    def accept(plan: Plan) -> Plan:
        written = [*(planned.text for planned in plan.key_questions), *plan.assumptions]
        written += plan.figures
        if exemplar.copied_in(written, [question.with_options, question.criteria or ""]):
            raise ValueError("a text copies the exemplar's wording")
        return plan

    standard, outline = _standard(question), exemplar.outline()
    first = standard.key_questions[0].text
    messages = PROMPT.messages(question=question, asked=first, wanted=size - 1, outline=outline)
    request = ChatRequest(messages=messages, max_tokens=500 + 180 * size)
    bounds: Bounds = {
        "key_questions": {"maxItems": size - 1},
        "query": {"maxLength": 120},
        "cues": {"maxItems": 2, "items": {"type": "string", "maxLength": 300}},
        "figures": {"maxItems": MAX_FIGURES},
        "assumptions": {"maxItems": MAX_ASSUMPTIONS},
    }
    plan = _completed(chat.structured(request, Plan, accept, bounds), standard, question, size)
    notes = (disclosure("exemplar_borrowed"),) if exemplar.text else ()
    return plan.model_copy(update={"disclosures": notes})


def standard_plan(
    question: Question, size: int, chat: Chat, exemplar: ExemplarText, encoders: Encoders
) -> ResearchPlan:
    """Takes the standard key questions, in the order of their emphasis in any exemplar."""
    standard = _standard(question)
    others = standard.key_questions[1:]
    if exemplar.text:
        weights = exemplar.emphasis([[other.text, *other.cues] for other in others], encoders)
        others = [others[n] for n in sorted(range(len(others)), key=lambda n: -weights[n])]
    plan = _completed(Plan(key_questions=others), standard, question, size)
    note = disclosure("standard_key_questions", questions=len(plan.key_questions))
    notes = (note, disclosure("exemplar_only_chose")) if exemplar.text else (note,)
    return plan.model_copy(update={"disclosures": notes})


def _standard(question: Question) -> Plan:
    """The standard plan, with the question's keywords added to each query."""
    plan = Plan.model_validate(tomllib.loads(STANDARD_PLAN.read_text(encoding="utf-8")))
    for item in plan.key_questions:
        subject = keywords(question.text, SUBJECT_WORDS) if item.query else keywords(question.text)
        item.query = f"{subject} {item.query}".strip()
    return plan


def _completed(plan: Plan, standard: Plan, question: Question, size: int) -> ResearchPlan:
    """Adds the first standard question, one for each empty lane, and the standard assumptions."""
    asked = _key_questions([standard.key_questions[0], *plan.key_questions], question)[:size]
    spare = {k.lane: k for k in reversed(_key_questions(standard.key_questions, question))}
    own = [_assumption(text, "medium") for text in plan.assumptions[:MAX_ASSUMPTIONS]]
    return ResearchPlan(
        key_questions=asked,
        side_questions=tuple(spare[lane] for lane in LANES if all(k.lane != lane for k in asked)),
        assumptions=(*(_assumption(text, "high") for text in standard.assumptions), *own),
        figures=tuple(dict.fromkeys(plan.figures))[:MAX_FIGURES],
    )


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
    key = content_id("asm", text, length=8)
    return Assumption(assumption_id=key, text=text, materiality=materiality, status="implicit")
