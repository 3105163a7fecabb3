"""Small research ledgers, made from a few sentences."""

from dataclasses import fields
from datetime import date

from assets.research.speakers import speaker_of
from resources.encoders import Encoders
from resources.text.sentences import Span
from schemas.actors import ActorLane
from schemas.base import content_id
from schemas.ledgers import ClaimReviews, Closures, Contradictions, Research, Review
from schemas.research import (
    Claim,
    Claims,
    Evidence,
    KeyQuestion,
    Passage,
    ResearchPlan,
    Source,
    SourceLedger,
)

PLAN = ResearchPlan(
    key_questions=[
        KeyQuestion(
            key_question_id="kq", text="When?", lane="base", query="when", cues=(), looks_ahead=True
        )
    ],
    side_questions=(),
    assumptions=(),
)


def research_from(store, *statements):
    """Each (author, text[, date]) becomes a source, a passage and an accepted claim."""
    sources, passages, claims = zip(*(_chain(store, *item) for item in statements), strict=True)
    reviews = [Review(claim_id=claim.claim_id, decision="accepted", reason="") for claim in claims]
    return Research(
        claims=Claims(claims=claims),
        claim_reviews=ClaimReviews(reviews=tuple(reviews), replacements=()),
        closures=Closures(),
        contradictions=Contradictions(contradictions=()),
        source_ledger=SourceLedger(sources=sources, later=0, left_out=()),
        evidence=Evidence(passages=passages, passages_searched=len(passages)),
        actor_lane=ActorLane(),
    )


def widened(research, kind, **more):
    """Another bundle of artifacts, made from this one's and any more that it needs."""
    return kind(**{f.name: getattr(research, f.name, None) for f in fields(kind)} | more)


def _chain(store, author, text, day=date(2023, 12, 1)):
    source_id = content_id("src", author, text)
    source = Source(
        source_id=source_id,
        title="A title",
        url=None,
        publisher=None,
        author=author,
        published=day,
        sha256=store.put(text.encode()),
        text_path=f"sources/{source_id}.txt",
    )
    passage = Passage(
        evidence_id=content_id("ev", text),
        source_id=source_id,
        start=0,
        end=len(text),
        quote=text,
        speaker=speaker_of(Span(0, len(text)), text, author, Encoders(store)),
        key_question_id="kq",
    )
    claim = Claim(
        claim_id=content_id("clm", text),
        text=text,
        evidence_ids=(passage.evidence_id,),
        key_question_id="kq",
        verbatim=True,
        origin=author,
        published=day,
    )
    return source, passage, claim
