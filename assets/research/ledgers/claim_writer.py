"""Turns passages into claims. A model refers to a passage by number, so it cannot misquote."""

from functools import partial
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from assets.common.phrasing import kind_of
from assets.common.support import Case, addition
from resources.llm.chat import Chat
from resources.llm.prompts import Prompt
from resources.llm.replies import check_is_prose
from resources.text.dates import dates_in
from resources.text.plain import plain
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.intake import Question
from schemas.ledgers import Quotes
from schemas.research import Claim, Claims, KeyQuestion, Passage, ResearchPlan, Source, claim_id_for

PROMPT = Prompt.beside(__file__, "claims")
MAX_UNSHORTENED = 5  # so few passages are quoted, since paraphrases would save no tokens


class Note(BaseModel):
    passage: int
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=10, max_length=600)]
    scope: str = Field(default="", max_length=200)
    does_not_say: str = Field(default="", max_length=200)


class Notes(BaseModel):
    claims: list[Note]


def quote_claims(question: Question, plan: ResearchPlan, quotes: Quotes, chat: Chat) -> Claims:
    """Makes each passage a claim, word for word."""
    return Claims(claims=_verbatim(quotes), disclosures=(disclosure("claims_are_quotes"),))


def write_claims(question: Question, plan: ResearchPlan, quotes: Quotes, chat: Chat) -> Claims:
    """Has the model paraphrase each passage. One that it skips, or an actor's, stays verbatim."""
    if (
        sum(bool(passage.key_question_id) for passage in quotes.passages.values())
        <= MAX_UNSHORTENED
    ):
        return Claims(claims=_verbatim(quotes))
    cast = quotes.actor_lane.cast
    kept_whole = {e for m in cast for e in (*m.position, *(a.matched for a in m.attempts))}
    write = partial(_paraphrase, question, quotes, chat)
    batches = chat.each("Writing claims", write, plan.every_question)
    written = {claim.evidence_ids: claim for batch in batches for claim in batch}
    claims = [
        quote if quote.evidence_ids[0] in kept_whole else written.get(quote.evidence_ids, quote)
        for quote in _verbatim(quotes)
    ]
    return Claims(claims=tuple(claims))


def _verbatim(quotes: Quotes) -> tuple[Claim, ...]:
    return tuple(quoted_claim(p, quotes.sources[p.source_id]) for p in quotes.passages.values())


def quoted_claim(passage: Passage, source: Source) -> Claim:
    text = plain(passage.quote)
    named = dates_in(text, source.published)
    quoted_by = source.author and f"Someone quoted by {source.author}"
    return Claim(
        claim_id=claim_id_for(text, (passage.evidence_id,)),
        text=text,
        evidence_ids=(passage.evidence_id,),
        key_question_id=passage.key_question_id,
        verbatim=True,
        kind=kind_of(text),
        origin=passage.speaker or quoted_by or source.publisher or source.title,
        published=source.published,
        event_date=passage.event_date or next((d.day for d in named), None),
    )


def _paraphrase(question: Question, quotes: Quotes, chat: Chat, asked: KeyQuestion) -> list[Claim]:
    """One key question's claims. Private passages have their own call, apart from public ones."""
    own = [claim for claim in _verbatim(quotes) if claim.key_question_id == asked.key_question_id]
    batches = [
        {claim.evidence_ids[0]: claim for claim in own if quotes.is_private(claim) == is_private}
        for is_private in (False, True)
    ]
    ask = partial(_ask, question, asked, quotes, chat)
    return [claim for batch in batches if batch for claim in chat.with_what_fits(batch, ask)]


def _ask(
    question: Question, asked: KeyQuestion, quotes: Quotes, chat: Chat, offered: list[Claim]
) -> list[Claim]:
    def accept(notes: Notes) -> list[Claim]:
        for note in notes.claims:
            check_is_prose(note.text)
            if not 1 <= note.passage <= len(offered):
                raise ValueError(f"the passages are numbered from 1 to {len(offered)}")
        return [_reworded(offered[note.passage - 1], note) for note in notes.claims]

    size, about = len(offered), {"question": question, "key_question": asked}
    messages = PROMPT.messages(passages=offered, quotes=quotes, **about)
    request = ChatRequest(messages=messages, max_tokens=200 + 150 * size)
    bounds = {"claims": {"maxItems": size}, "passage": {"minimum": 1, "maximum": size}}
    return chat.structured(request, Notes, accept, bounds)


def _reworded(quote: Claim, note: Note) -> Claim:
    claim = quote.reworded(plain(note.text))
    limits = {
        name: text if text and not addition(Case(text, quote.text, quote.origin)) else None
        for name, text in note.model_dump(include={"scope", "does_not_say"}).items()
    }
    return claim.model_copy(update={"kind": kind_of(claim.text), **limits})
