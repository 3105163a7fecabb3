"""Has a model read numbered passages and pick by number, so that it cannot invent a quote."""

import re
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from pydantic import BaseModel

from assets.research.candidates import Candidate
from resources.llm.chat import Bounds, Chat
from resources.llm.errors import TooLong
from resources.llm.prompts import Prompt
from resources.text.plain import plain
from schemas.chat import ChatRequest
from schemas.intake import Question
from schemas.research import KeyQuestion, ResearchPlan, period_start

PROMPT = Prompt.beside(__file__, "read")
MAX_PICKS = 16
MAX_WEIGHT = 3
_PERIOD = re.compile(r"\d{4}(-\d\d){0,2}")


class Picked(BaseModel):
    passage: int
    key_question: int
    weight: int = 2
    when: str | None = None


class Measured(BaseModel):
    figure: int
    passage: int
    value: str
    when: str | None = None


class Reading(BaseModel):
    picks: list[Picked]
    figures: list[Measured] = []


@dataclass(frozen=True)
class Pick:
    """A passage that bears on a key question. It may give the value of a key figure."""

    passage: Candidate
    key_question: KeyQuestion
    weight: int
    period: str | None  # of the event or figure, as YYYY, YYYY-MM or YYYY-MM-DD
    figure: str | None = None
    value: str | None = None

    @property
    def published(self) -> date:
        return self.passage.source.published or date.min


@dataclass(frozen=True)
class Reader:
    """Its prompt has no as-of date, so that a rerun on a later date reuses the replies."""

    question: Question
    plan: ResearchPlan
    chat: Chat

    def read(self, passages: list[Candidate]) -> list[Pick]:
        """Reads one batch. One that is too long for the model is read in halves."""
        try:
            return self._ask(passages)
        except TooLong:
            if len(passages) == 1:
                raise
        half = len(passages) // 2
        return self.read(passages[:half]) + self.read(passages[half:])

    def _ask(self, passages: list[Candidate]) -> list[Pick]:
        numbered = dict(enumerate(passages, start=1))
        asked = dict(enumerate(self.plan.every_question, start=1))
        figures = dict(enumerate(self.plan.figures, start=1))

        def accept(reply: Reading) -> list[Pick]:
            named = {one.passage for one in reply.picks} | {one.passage for one in reply.figures}
            if not named <= numbered.keys():
                raise ValueError(f"the passages are numbered from 1 to {len(passages)}")
            picks = [
                Pick(
                    numbered[one.passage],
                    asked.get(one.key_question, asked[1]),
                    min(max(one.weight, 1), MAX_WEIGHT),
                    _period(one.when),
                )
                for one in reply.picks[:MAX_PICKS]
            ]
            for one in reply.figures:
                passage, value = numbered[one.passage], plain(one.value).strip('"“” ')
                if one.figure in figures and value and value in passage.text:
                    own = next((p.key_question for p in picks if p.passage == passage), asked[1])
                    picks.append(
                        Pick(passage, own, 1, _period(one.when), figures[one.figure], value)
                    )
            return picks

        by_source = groupby(numbered.items(), key=lambda item: item[1].source)
        sources = [(source, list(own)) for source, own in by_source]
        messages = PROMPT.messages(
            question=self.question, plan=self.plan, sources=sources, most=MAX_PICKS
        )
        bounds: Bounds = {
            "picks": {"maxItems": MAX_PICKS},
            "figures": {"maxItems": len(figures)},
            "passage": {"minimum": 1, "maximum": len(passages)},
            "value": {"maxLength": 120},
        }
        max_tokens = 200 + 40 * min(MAX_PICKS, len(passages)) + 60 * len(figures)
        request = ChatRequest(messages=messages, max_tokens=max_tokens)
        return self.chat.structured(request, Reading, accept, bounds)


def _period(when: str | None) -> str | None:
    """The period if it is a real year, month or day."""
    return when if when and _PERIOD.fullmatch(when) and period_start(when) else None
