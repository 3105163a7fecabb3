"""Sorts an actor's quotes into dimensions: as the searches found them, or as a model reads them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel

from assets.research.actors.dimensions import MOST_USES, meanings
from assets.research.actors.relationships import Tie, is_possible, takes_part
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from schemas.actors import Actor, Dimension, Member, RelationKind
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.ledgers import Research
from schemas.research import Claim

PROMPT = Prompt.beside(__file__, "profile")
MOST_OFFERED = 20
BY_WORDING = disclosure("dimensions_by_wording")


class Sorting(NamedTuple):
    cells: Mapping[Dimension, str]  # claims' ids
    ties: Sequence[Tie] = ()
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


@dataclass(frozen=True)
class Profiler:
    research: Research
    actors: Mapping[str, Actor]
    chat: Chat

    def sort(self, member: Member, advice: str = "") -> Sorting:
        found = self._as_found(member)
        if self.chat.is_small or not found.cells:
            return found
        try:
            return self._by_model(member, advice)
        except Unusable:
            return found

    def _as_found(self, member: Member) -> Sorting:
        claims = self.research.by_passage
        matches = [
            (a.dimension, claims[a.matched].claim_id)
            for a in member.attempts
            if a.matched in claims
        ]
        return Sorting(dict(reversed(matches)))

    def _by_model(self, member: Member, advice: str) -> Sorting:
        research, actor = self.research, self.actors[member.actor_id]
        ids = [
            *(a.matched for a in member.attempts[::2]),
            *(a.matched for a in member.attempts[1::2]),
        ]
        offered = [research.by_passage[e] for e in dict.fromkeys(ids) if e in research.by_passage][
            :MOST_OFFERED
        ]
        others = [
            a
            for a in self.actors.values()
            if a != actor and any(takes_part(a, c, research) for c in offered)
        ]
        messages = PROMPT.messages(
            actor=actor, quotes=offered, others=others, meanings=meanings(), advice=advice
        )
        bounds = {
            "dimensions": {"maxItems": len(meanings())},
            "relationships": {"maxItems": len(others)},
            "quote": {"minimum": 1, "maximum": len(offered)},
        }
        request = ChatRequest(messages=messages, max_tokens=800)
        return self.chat.structured(
            request, Profile, lambda p: self._checked(p, actor, offered, others), bounds
        )

    def _checked(
        self, profile: Profile, actor: Actor, offered: list[Claim], others: list[Actor]
    ) -> Sorting:
        quotes, named = dict(enumerate(offered, start=1)), dict(enumerate(others, start=1))
        if not all(placed.quote in quotes for placed in profile.dimensions):
            raise ValueError(f"the quotes are numbered from 1 to {len(offered)}")
        if (
            max(Counter(placed.quote for placed in profile.dimensions).values(), default=0)
            > MOST_USES
        ):
            raise ValueError(f"use a quote for at most {MOST_USES} dimensions")
        ties = [
            Tie(actor.actor_id, tie.kind, named[tie.other].actor_id, quotes[tie.quote].claim_id)
            for tie in profile.relationships
            if tie.other in named and tie.quote in quotes
            if takes_part(named[tie.other], quotes[tie.quote], self.research)
            if is_possible(tie.kind, named[tie.other])
        ]
        return Sorting(
            {p.dimension: quotes[p.quote].claim_id for p in profile.dimensions}, ties, by_model=True
        )
