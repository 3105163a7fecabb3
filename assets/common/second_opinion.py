"""Asks a capable model to rule on the sentences that code and the NLI model cannot settle."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from pydantic import BaseModel

from assets.common.assertions import Assertion, Fault
from resources.llm.chat import Bounds, Chat
from resources.llm.errors import TooLong, Unusable
from resources.llm.prompts import Prompt
from resources.text.plain import plain
from schemas.chat import ChatRequest

PROMPT = Prompt.beside(__file__, "support")
MAX_REASON_CHARACTERS = 200
TOKENS_PER_RULING = 50
FAILED = {
    "fact": "A separate model did not find it in its passages.",
    "judgment": "A separate model found that it brings a new fact, or goes against its passages.",
    "background": "A separate model did not find it to be general knowledge or precedent.",
    "gap": "A separate model found that it says more than what the sources do not show.",
}

Doubted = tuple[Assertion, Fault | None]
Rulings = dict[Assertion, Fault | None]


class Topic(NamedTuple):
    """What the writer was told beside the passages. A ruling with no date is reused by reruns."""

    question: str
    as_of: date | None = None


class SupportRuling(BaseModel):
    sentence: int
    passes: bool
    why: str | None = None


class SupportRulings(BaseModel):
    rulings: list[SupportRuling]


def second_opinions(cases: Sequence[Doubted], topic: Topic | None, chat: Chat) -> Rulings:
    """The model's ruling on each sentence, if it gave one. Private passages are sent apart."""
    public = [case for case in cases if not case[0].is_private]
    private = [case for case in cases if case[0].is_private]
    return _rulings(public, topic, chat) | _rulings(private, topic, chat)


def _rulings(cases: Sequence[Doubted], topic: Topic | None, chat: Chat) -> Rulings:
    """Asks in one call, or by halves if that is too long for the model."""
    try:
        return _ask(cases, topic, chat) if cases else {}
    except TooLong:
        if not (half := len(cases) // 2):
            return {}
        return _rulings(cases[:half], topic, chat) | _rulings(cases[half:], topic, chat)
    except Unusable:
        return {}


def _ask(cases: Sequence[Doubted], topic: Topic | None, chat: Chat) -> Rulings:
    assertions = [assertion for assertion, _ in cases]

    def accept(reply: SupportRulings) -> Rulings:
        rulings = sorted(reply.rulings, key=lambda ruling: ruling.sentence)
        if [ruling.sentence for ruling in rulings] != list(range(1, len(cases) + 1)):
            raise ValueError(f"rule once on each sentence from 1 to {len(cases)}")
        return {a: _fault(a, ruling) for a, ruling in zip(assertions, rulings, strict=True)}

    messages = PROMPT.messages(
        topic=topic,
        cases=cases,
        kinds={assertion.kind for assertion in assertions},
        excerpts=list(dict.fromkeys(e for assertion in assertions for e in assertion.excerpts)),
        in_context={e for a in assertions if a.kind == "fact" for e in a.excerpts},
    )
    bounds: Bounds = {"rulings": {"minItems": len(cases), "maxItems": len(cases)}}
    request = ChatRequest(messages=messages, max_tokens=200 + TOKENS_PER_RULING * len(cases))
    return chat.structured(request, SupportRulings, accept, bounds)


def _fault(assertion: Assertion, ruling: SupportRuling) -> Fault | None:
    """Keeps the model's own words only if it saw nothing private, since a reason may be stored."""
    if ruling.passes:
        return None
    why = "" if assertion.is_private else plain(ruling.why or "")[:MAX_REASON_CHARACTERS]
    return Fault(f"{FAILED[assertion.kind]} {why}".strip(), is_final=True)
