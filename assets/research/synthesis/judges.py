"""Has a chat model score the dossier or the research report, and asks for better drafts."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import mean
from typing import Annotated, NamedTuple, TypeVar

from pydantic import BaseModel, Field

from assets.common.markdown import CITATION
from resources.llm.chat import Bounds, Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.storage.store import Store
from schemas.base import sha256
from schemas.chat import ChatRequest
from schemas.gates import Judged, Scorecard
from schemas.ledgers import Waivable

Draft = TypeVar("Draft", bound=Judged)
Part = TypeVar("Part")

PROMPT = Prompt.beside(__file__, "judge")
MAX_REDRAFTS = 2
MIN_SCORE, MIN_CRITICAL, MIN_MEAN = 3, 4, 4


@dataclass(frozen=True)
class Rubric:
    """What a judge scores from 1 to 5. Critical criteria need a higher score to pass."""

    check: Waivable
    subject: str
    critical: Mapping[str, str]
    others: Mapping[str, str]

    @property
    def criteria(self) -> dict[str, str]:
        return {**self.critical, **self.others}

    def shortfalls(self, scores: Mapping[str, int]) -> tuple[str, ...]:
        """The scores that are too low, in words. Empty for a pass."""
        low = [f"{name} {scores[name]}" for name in self.critical if scores[name] < MIN_CRITICAL]
        low += [f"{name} {scores[name]}" for name in self.others if scores[name] < MIN_SCORE]
        if (average := mean(scores.values())) < MIN_MEAN:
            low.append(f"a mean of {average:.1f}")
        return tuple(low)


DOSSIER = Rubric(
    "dossier-judge",
    "dossier on the actors",
    critical={
        "cast": "those profiled are real parties to the question, each once",
        "depth": "each principal has several telling quotes",
        "relationships": "those listed follow from the quotes",
        "grounding": "each quote shows what its heading says, of the actor that it is under",
        "ontology": "names and kinds are clear enough to build a graph from",
        "forward": "it shows what the actors are likely to do",
        "accountability": "every dimension of every principal is covered or declared a gap",
    },
    others={
        "salience": "those who matter most come first",
        "history": "their past is covered or declared a gap",
        "contradictions": "disagreements are shown, not hidden",
    },
)
REPORT = Rubric(
    "report-judge",
    "research report",
    critical={
        "thesis": "it takes a specific view that the evidence bears out",
        "mechanisms": "it shows what would bring the outcome about",
        "contrary": "it gives the case against",
        "citations": "every statement is cited",
    },
    others={
        "base_rates": "it gives like cases, or says that none was found",
        "quantities": "it gives the figures that matter, with units",
        "length": "it is as long as its evidence warrants, with no padding",
    },
)


class Marks(BaseModel):
    scores: dict[str, Annotated[int, Field(ge=1, le=5)]]
    weak_parts: list[int] = []
    advice: str = ""


class Advice(NamedTuple):
    text: str
    parts: Sequence[int]

    def chosen(self, parts: list[Part]) -> list[Part]:
        """The parts that the judge wants redone, or all if it named none."""
        return [part for number, part in enumerate(parts, start=1) if number in self.parts] or parts


def refined(draft: Callable[[Advice], Draft], rubric: Rubric, store: Store, chat: Chat) -> Draft:
    """Redrafts until the judge passes a draft or the limit is reached, and keeps the scorecards."""
    current = draft(Advice(text="", parts=()))
    cards: list[Scorecard] = []
    while verdict := judge(store.text(current.text), rubric, chat):
        card, advice = verdict
        cards.append(card)
        if not card.shortfalls or len(cards) > MAX_REDRAFTS:
            break
        current = draft(advice)
        if current.text == card.judged:  # the same bytes would only be judged the same
            break
    return current.model_copy(update={"scorecards": tuple(cards)})


def judge(text: str, rubric: Rubric, chat: Chat) -> tuple[Scorecard, Advice] | None:
    """Scores a text. None if the model gave no whole scorecard, which never counts as a pass."""

    def accept(marks: Marks) -> tuple[Scorecard, Advice]:
        if marks.scores.keys() != rubric.criteria.keys():
            raise ValueError(f"score exactly these: {', '.join(rubric.criteria)}")
        shortfalls = rubric.shortfalls(marks.scores)
        card = Scorecard(judged=sha256(text.encode()), scores=marks.scores, shortfalls=shortfalls)
        return card, Advice(marks.advice[:600], marks.weak_parts)

    # Claim ids only cost tokens, and the date would keep a later rerun from reusing the reply.
    shown = re.sub(r"(?m)^As of [^.]+\. ?", "", CITATION.sub("[cited]", text), count=1)
    score = {"type": "integer", "minimum": 1, "maximum": 5}
    each = {"properties": dict.fromkeys(rubric.criteria, score), "required": list(rubric.criteria)}
    bounds: Bounds = {
        "scores": each | {"additionalProperties": False},
        "weak_parts": {"maxItems": 8},
        "advice": {"maxLength": 600},
    }
    request = ChatRequest(messages=PROMPT.messages(rubric=rubric, text=shown), max_tokens=500)
    try:
        return chat.structured(request, Marks, accept, bounds)
    except Unusable:
        return None
