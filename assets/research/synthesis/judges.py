"""The two judges. Each scores a text, and may send it back for a bounded number of new drafts."""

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

J = TypeVar("J", bound=Judged)
Part = TypeVar("Part")

PROMPT = Prompt.beside(__file__, "judge")
REFINEMENTS = 2
LOWEST, LOWEST_CRITICAL, LOWEST_MEAN = 3, 4, 4


@dataclass(frozen=True)
class Rubric:
    check: Waivable
    subject: str
    critical: Mapping[str, str]
    others: Mapping[str, str]

    @property
    def criteria(self) -> dict[str, str]:
        return {**self.critical, **self.others}

    def shortfalls(self, scores: Mapping[str, int]) -> tuple[str, ...]:
        floors = {
            name: LOWEST_CRITICAL if name in self.critical else LOWEST for name in self.criteria
        }
        low = [f"{name} {scores[name]}" for name, floor in floors.items() if scores[name] < floor]
        average = mean(scores.values())
        return (*low, *[f"a mean of {average:.1f}"] * (average < LOWEST_MEAN))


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
        return [part for number, part in enumerate(parts, start=1) if number in self.parts] or parts


def refined(draft: Callable[[Advice | None], J], rubric: Rubric, store: Store, chat: Chat) -> J:
    """The last draft, with a scorecard for each one that was judged."""
    current = draft(None)
    cards: list[Scorecard] = []
    while not chat.is_small and (verdict := judge(store.text(current.text), rubric, chat)):
        card, advice = verdict
        cards.append(card)
        if not card.shortfalls or len(cards) > REFINEMENTS:
            break
        current = draft(advice)
        if current.text == card.judged:  # the same bytes would only be judged the same
            break
    return current.model_copy(update={"scorecards": tuple(cards)})


def judge(text: str, rubric: Rubric, chat: Chat) -> tuple[Scorecard, Advice] | None:
    """None if the judge gave no whole scorecard, which never counts as a pass."""

    def accept(marks: Marks) -> tuple[Scorecard, Advice]:
        if marks.scores.keys() != rubric.criteria.keys():
            raise ValueError(f"score exactly these: {', '.join(rubric.criteria)}")
        card = Scorecard(
            judged=sha256(text.encode()),
            scores=marks.scores,
            shortfalls=rubric.shortfalls(marks.scores),
        )
        return card, Advice(marks.advice[:600], marks.weak_parts)

    # An id means nothing to a judge, and costs a dozen tokens.
    shown = CITATION.sub("[cited]", text)
    shown = re.sub(
        r"(?m)^As of [^.]+\. ?", "", shown, count=1
    )  # so that a rerun reuses the verdict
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
