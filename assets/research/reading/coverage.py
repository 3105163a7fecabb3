"""Asks a model which key questions the picks leave open, and which picks are out of date."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel

from assets.research.candidates import Candidate
from assets.research.reading.reader import Pick, Reader
from resources.llm.chat import Bounds
from resources.llm.prompts import Prompt
from schemas.chat import ChatRequest
from schemas.research import KeyQuestion

PROMPT = Prompt.beside(__file__, "coverage")
MAX_SUPERSEDED = 12


class Unanswered(BaseModel):
    key_question: int
    query: str = ""


class Superseded(BaseModel):
    passage: int
    by: int


class Coverage(BaseModel):
    unanswered: list[Unanswered]
    superseded: list[Superseded] = []


class CoverageReport(NamedTuple):
    queries: dict[KeyQuestion, str]  # a new search for each key question that is still open
    superseded: dict[Candidate, Candidate]  # each outdated passage, and the newer one


def assess_coverage(picks: Sequence[Pick], reader: Reader) -> CoverageReport:
    by_id = {pick.passage.evidence_id: pick for pick in picks}
    return reader.chat.with_what_fits(by_id, partial(_ask, reader))


def _ask(reader: Reader, picks: list[Pick]) -> CoverageReport:
    numbered = dict(enumerate(sorted(picks, key=lambda pick: pick.published), start=1))
    asked = dict(enumerate(reader.plan.every_question, start=1))

    def accept(reply: Coverage) -> CoverageReport:
        queries = {
            asked[o.key_question]: o.query for o in reply.unanswered if o.key_question in asked
        }
        superseded = {
            old.passage: new.passage
            for pair in reply.superseded
            if (old := numbered.get(pair.passage)) and (new := numbered.get(pair.by))
            if new.published > old.published
        }
        return CoverageReport(queries, superseded)

    messages = PROMPT.messages(question=reader.question, plan=reader.plan, picks=numbered.values())
    request = ChatRequest(messages=messages, max_tokens=400 + 60 * len(asked))
    bounds: Bounds = {
        "unanswered": {"maxItems": len(asked)},
        "superseded": {"maxItems": MAX_SUPERSEDED},
        "query": {"maxLength": 160},
    }
    return reader.chat.structured(request, Coverage, accept, bounds)
