"""Asks a capable model for a question's frame: its scenarios or range, date and source."""

import math
from collections.abc import Sequence
from datetime import date
from itertools import combinations
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from assets.common.numbers import LARGEST
from assets.forecast.bands import is_a_count, unit_scale
from assets.forecast.scale_checks import MAX_FACTOR
from resources.llm.chat import Chat
from resources.llm.prompts import Prompt
from resources.llm.replies import one_line_of_prose
from resources.text.words import stems
from schemas.chat import ChatRequest
from schemas.intake import Question
from schemas.quantities import Quantity, as_number
from schemas.research import Passage

PROMPT = Prompt.beside(__file__, "frame")
MAX_SCENARIOS = 4  # besides the residual
MAX_FURTHER = 3
MAX_PASSAGES = 10
RESIDUAL = "None of these"
CATCH_ALLS = ("other", "none of", "something else", "someone else", "anything else", "any other")

Prose = Annotated[str, Field(max_length=400), AfterValidator(one_line_of_prose)]


class Named(BaseModel):
    name: Annotated[str, Field(min_length=1, max_length=120), AfterValidator(one_line_of_prose)]
    criteria: Annotated[Prose, Field(min_length=10)]


class Further(BaseModel):
    question: Prose
    true_in: list[int]


class Frame(BaseModel):
    source: Prose = ""
    resolves: date | None = None
    scenarios: list[Named] = []
    further: list[Further] = []
    low: Quantity | None = None
    high: Quantity | None = None
    unit: Annotated[str, Field(max_length=40), AfterValidator(one_line_of_prose)] | None = None


def ask_for_frame(question: Question, passages: Sequence[Passage], chat: Chat) -> Frame:
    """Asks for the frame. Passages are shown only if the question has no options or range."""
    needs_evidence = not (question.options or question.span)

    def accept(frame: Frame) -> Frame:
        if question.kind == "open":
            _check_scenarios(frame.scenarios)
        elif needs_evidence:
            _check_span(frame, question)
        if question.kind == "number":
            _check_scale(frame, question)
        return frame

    quotes = [passage.quote for passage in passages[:MAX_PASSAGES]] if needs_evidence else []
    messages = PROMPT.messages(question=question, quotes=quotes, most=MAX_SCENARIOS)
    bounds = {"scenarios": {"maxItems": MAX_SCENARIOS}, "further": {"maxItems": MAX_FURTHER}}
    return chat.structured(ChatRequest(messages=messages, max_tokens=900), Frame, accept, bounds)


def _check_scenarios(named: list[Named]) -> None:
    if not 1 <= len(named) <= MAX_SCENARIOS:
        raise ValueError(f"give from 1 to {MAX_SCENARIOS} scenarios")
    if any(scenario.name.casefold().startswith(CATCH_ALLS) for scenario in named):
        raise ValueError("leave out the catch-all scenario, which is added for you")
    for one, other in combinations(named, 2):
        if one.name.casefold() == other.name.casefold() or one.criteria == other.criteria:
            raise ValueError("two scenarios are the same")


def _check_span(frame: Frame, question: Question) -> None:
    wanted = date if question.kind == "date" else float
    if not (isinstance(frame.low, wanted) and isinstance(frame.high, wanted)):
        raise ValueError(f"give low and high, each a {question.kind}")
    low, high = as_number(frame.low), as_number(frame.high)
    if not (-LARGEST < low < high < LARGEST) or math.isclose(low, high, abs_tol=1e-15):
        raise ValueError("low must be below high")
    today = question.as_of.toordinal()
    if wanted is date and not today <= low < high <= today + 36_500:
        raise ValueError("low and high must lie in the years after the as-of date")


def _check_scale(frame: Frame, question: Question) -> None:
    """Rejects a range that does not suit the unit and thresholds: draws are checked against it."""
    scale = unit_scale(question, question.unit or frame.unit)
    if scale > 1 and is_a_count(question):
        raise ValueError("give the unit and any range in ones, not in thousands or millions")
    size = max(abs(as_number(end or 0)) for end in question.span or (frame.low, frame.high))
    is_users_own = question.span and scale == unit_scale(question)
    if scale > 1 and size >= max(scale, 1e6) and not is_users_own:
        raise ValueError(f"the range is written out in full, but the unit counts in {scale:,.0f}s")
    threshold = max((abs(as_number(mark)) for mark in question.thresholds), default=0)
    if (
        threshold
        and not question.span
        and not threshold / MAX_FACTOR <= size <= threshold * MAX_FACTOR**2
    ):
        raise ValueError("give low and high in the unit and scale of the thresholds")


def is_on_topic(statement: str, question: Question, names: Sequence[str]) -> bool:
    return bool(stems(statement) & stems(" ".join([question.text, *names])))
