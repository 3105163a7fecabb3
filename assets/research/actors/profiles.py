"""Assigns an actor's quotes to the dimensions of their profile: by wording, or by a model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from pydantic import BaseModel

from assets.research.actors.dimensions import MAX_USES, meanings
from assets.research.actors.relationships import StatedRelation, is_involved, is_possible
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from schemas.actors import Actor, Dimension, Member, RelationKind
from schemas.chat import ChatRequest
from schemas.ledgers import Research

PROMPT = Prompt.beside(__file__, "profile")
MAX_OFFERED = 20


class ActorProfile(NamedTuple):
    claim_ids: Mapping[Dimension, str]
    relations: Sequence[StatedRelation] = ()
    by_model: bool = False


class Placed(BaseModel):
    dimension: Dimension
    quote: int


class Related(BaseModel):
    kind: RelationKind
    other: int
    quote: int


class Profile(BaseModel):
    dimensions: list[Placed]
    relationships: list[Related] = []


def profile_by_wording(member: Member, research: Research) -> ActorProfile:
    """Gives each dimension the first accepted quote that its searches matched."""
    claims, attempts = research.by_passage, member.attempts
    found = [(a.dimension, claims[a.matched].claim_id) for a in attempts if a.matched in claims]
    return ActorProfile(dict(reversed(found)))


def profile_by_model(
    actors: Mapping[str, Actor], research: Research, advice: str, chat: Chat, member: Member
) -> ActorProfile:
    """Has the model place the matched quotes. If it cannot, their wording decides."""
    actor, claims = actors[member.actor_id], research.by_passage
    # Every dimension's first search comes before any second one.
    matched = dict.fromkeys(a.matched for a in (*member.attempts[::2], *member.attempts[1::2]))
    offered = [claims[passage] for passage in matched if passage in claims][:MAX_OFFERED]
    involved = [a for a in actors.values() if any(is_involved(a, c, research) for c in offered)]
    others = [other for other in involved if other != actor]
    quotes, named = dict(enumerate(offered, start=1)), dict(enumerate(others, start=1))

    def accept(reply: Profile) -> ActorProfile:
        uses = Counter(placed.quote for placed in reply.dimensions)
        if not uses.keys() <= quotes.keys():
            raise ValueError(f"the quotes are numbered from 1 to {len(offered)}")
        if max(uses.values(), default=0) > MAX_USES:
            raise ValueError(f"use a quote for at most {MAX_USES} dimensions")
        relations = [
            StatedRelation(actor.actor_id, related.kind, other.actor_id, claim.claim_id)
            for related in reply.relationships
            if (other := named.get(related.other)) and (claim := quotes.get(related.quote))
            if is_involved(other, claim, research) and is_possible(related.kind, other)
        ]
        claim_ids = {placed.dimension: quotes[placed.quote].claim_id for placed in reply.dimensions}
        return ActorProfile(claim_ids, relations, by_model=True)

    messages = PROMPT.messages(
        actor=actor, quotes=offered, others=others, meanings=meanings(), advice=advice
    )
    bounds = {
        "dimensions": {"maxItems": len(meanings())},
        "relationships": {"maxItems": len(others)},
        "quote": {"minimum": 1, "maximum": len(offered)},
    }
    if offered:
        request = ChatRequest(messages=messages, max_tokens=800)
        with suppress(Unusable):
            return chat.structured(request, Profile, accept, bounds)
    return profile_by_wording(member, research)
