"""What a capable model adds to a question's frame: scenarios, a range, a date and a source."""

import math
from collections.abc import Sequence
from datetime import date
from itertools import combinations
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from assets.common.numbers import LARGEST
from assets.forecast.bands import counted_in, is_a_count
from assets.forecast.scale_checks import FAR
from resources.llm.chat import Chat
from resources.llm.prompts import Prompt
from resources.llm.replies import one_line_of_prose
from resources.text.words import stems
from schemas.chat import ChatRequest
from schemas.intake import Question
from schemas.quantities import Quantity, as_number
from schemas.research import Passage

PROMPT = Prompt.beside(__file__, "frame")
MOST_NAMED = 4  # the residual makes five
MOST_FURTHER = 3
PASSAGES = 10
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
    """Only a question with no outcomes of its own needs the evidence, and so changes with it."""
    needs_evidence = not (question.options or question.span)

    def accept(frame: Frame) -> Frame:
        if question.kind == "open":
            _check_scenarios(frame.scenarios)
        elif needs_evidence:
            _check_span(frame, question)
        if question.kind == "number":
            _check_scale(frame, question)
        return frame

    quotes = [passage.quote for passage in passages[:PASSAGES]] if needs_evidence else []
    messages = PROMPT.messages(question=question, quotes=quotes, most=MOST_NAMED)
    bounds = {"scenarios": {"maxItems": MOST_NAMED}, "further": {"maxItems": MOST_FURTHER}}
    return chat.structured(ChatRequest(messages=messages, max_tokens=900), Frame, accept, bounds)


def _check_scenarios(named: list[Named]) -> None:
    if not 1 <= len(named) <= MOST_NAMED:
        raise ValueError(f"give from 1 to {MOST_NAMED} scenarios")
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
    if (
        wanted is date
        and not 0 <= low - question.as_of.toordinal() < high - question.as_of.toordinal() <= 36_500
    ):
        raise ValueError("low and high must lie in the years after the as-of date")


def _check_scale(frame: Frame, question: Question) -> None:
    """The draws are checked against the range, so it must itself suit the unit and thresholds."""
    scale = counted_in(question, question.unit or frame.unit)
    if scale > 1 and is_a_count(question):
        raise ValueError("give the unit and any range in ones, not in thousands or millions")
    size = max(abs(as_number(end or 0)) for end in question.span or (frame.low, frame.high))
    is_users_own = question.span and scale == counted_in(question)
    if scale > 1 and size >= max(scale, 1e6) and not is_users_own:
        raise ValueError(f"the range is written out in full, but the unit counts in {scale:,.0f}s")
    threshold = max((abs(as_number(mark)) for mark in question.thresholds), default=0)
    if threshold and not question.span and not threshold / FAR <= size <= threshold * FAR**2:
        raise ValueError("give low and high in the unit and scale of the thresholds")


def is_on_topic(statement: str, question: Question, names: Sequence[str]) -> bool:
    return bool(stems(statement) & stems(" ".join([question.text, *names])))
