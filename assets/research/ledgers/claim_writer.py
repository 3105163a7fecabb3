"""Turns passages into claims. A model picks passages by number; code copies the quotes."""

from functools import partial
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from assets.common.phrasing import kind_of
from assets.common.support import Case, addition
from resources.llm.chat import Chat
from resources.llm.prompts import Prompt
from resources.llm.replies import check_is_prose
from resources.text.plain import plain
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.intake import Question
from schemas.ledgers import Quotes
from schemas.research import (
    Claim,
    Claims,
    KeyQuestion,
    Passage,
    ResearchPlan,
    Source,
    claim_id_for,
)

PROMPT = Prompt.beside(__file__, "claims")
QUOTES_STAND_IN = disclosure("claims_are_quotes")


class Note(BaseModel):
    passage: int
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=10, max_length=600)]
    scope: str = Field(default="", max_length=200)
    does_not_say: str = Field(default="", max_length=200)


class Notes(BaseModel):
    claims: list[Note]


def write_claims(question: Question, plan: ResearchPlan, found: Quotes, chat: Chat) -> Claims:
    """What describes an actor stays a quote, so that the dossier has their own words."""
    quotes = [
        quoted_claim(passage, found.sources[passage.source_id])
        for passage in found.passages.values()
    ]
    if chat.is_small:
        return Claims(claims=tuple(quotes), disclosures=(QUOTES_STAND_IN,))
    lane = found.actor_lane
    kept_whole = {e for m in lane.cast for e in (*m.position, *(a.matched for a in m.attempts))}
    write = partial(_paraphrase, question, quotes, found, chat)
    written = {
        claim.evidence_ids: claim
        for claims in chat.each("Writing claims", write, plan.every_question)
        for claim in claims
    }
    claims = []
    for quote in quotes:
        claim = written.get(quote.evidence_ids)
        if quote.evidence_ids[0] in kept_whole:
            claim = quote if claim else quote.model_copy(update={"key_question_id": None})
        claims += [claim] if claim else []
    return Claims(claims=tuple(claims))


def quoted_claim(passage: Passage, source: Source) -> Claim:
    text = plain(passage.quote)
    return Claim(
        claim_id=claim_id_for(text, (passage.evidence_id,)),
        text=text,
        evidence_ids=(passage.evidence_id,),
        key_question_id=passage.key_question_id,
        verbatim=True,
        kind=kind_of(text),
        origin=passage.speaker or _teller(source),
        published=source.published,
    )


def _teller(source: Source) -> str:
    return (
        f"Someone quoted by {source.author}" if source.author else source.publisher or source.title
    )


def _paraphrase(
    question: Question, quotes: list[Claim], found: Quotes, chat: Chat, key_question: KeyQuestion
) -> list[Claim]:
    """Private passages have a call of their own, so that they colour no public claim."""
    own = [quote for quote in quotes if quote.key_question_id == key_question.key_question_id]
    batches = [
        {quote.evidence_ids[0]: quote for quote in own if found.is_private(quote) == is_private}
        for is_private in (False, True)
    ]
    ask = partial(_take_notes, question, key_question, found, chat)
    return [claim for batch in batches if batch for claim in chat.with_what_fits(batch, ask)]


def _take_notes(
    question: Question, key_question: KeyQuestion, found: Quotes, chat: Chat, offered: list[Claim]
) -> list[Claim]:
    def accept(notes: Notes) -> list[Claim]:
        for note in notes.claims:
            check_is_prose(note.text)
            if not 1 <= note.passage <= len(offered):
                raise ValueError(f"the passages are numbered from 1 to {len(offered)}")
        return [_noted(offered[note.passage - 1], note) for note in notes.claims]

    messages = PROMPT.messages(
        question=question, key_question=key_question, passages=offered, quotes=found
    )
    request = ChatRequest(messages=messages, max_tokens=200 + 150 * len(offered))
    bounds = {
        "claims": {"maxItems": len(offered)},
        "passage": {"minimum": 1, "maximum": len(offered)},
    }
    return chat.structured(request, Notes, accept, bounds)


def _noted(quote: Claim, note: Note) -> Claim:
    claim = quote.reworded(plain(note.text))
    limits = {
        name: text if text and not addition(Case(text, quote.text, quote.origin)) else None
        for name, text in note.model_dump(include={"scope", "does_not_say"}).items()
    }
    return claim.model_copy(update={"kind": kind_of(claim.text), **limits})
