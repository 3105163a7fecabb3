"""Finds the claims that conflict, and how badly. It settles nothing."""

import re
from contextlib import suppress
from itertools import combinations
from typing import Literal, NamedTuple

from pydantic import BaseModel

from assets.common.phrasing import kind_of, universals
from assets.research.ledgers.clashes import SAME_TIME_DAYS, Clash, are_at_odds, clashes, days_apart
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.text.subject import CALENDAR_WORD, names_in
from schemas.base import content_id
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.ledgers import (
    ClaimReviews,
    Closures,
    Contradiction,
    ContradictionKind,
    Contradictions,
    Quotes,
    ReviewedClaims,
)
from schemas.research import Claim, Claims

PROMPT = Prompt.beside(__file__, "conflicts")
MOST_FOUND = 20
UNCONFIRMED = disclosure("conflicts_unconfirmed")


class Pair(NamedTuple):
    one: Claim
    other: Claim
    clash: Clash
    between_actors: bool


class Ruling(BaseModel):
    pair: int
    conflict: ContradictionKind | Literal["none"]


class Conflicts(BaseModel):
    rulings: list[Ruling]


def find_contradictions(
    claims: Claims, reviews: ClaimReviews, quotes: Quotes, encoders: Encoders, chat: Chat
) -> Contradictions:
    positions = {
        evidence_id for member in quotes.actor_lane.cast for evidence_id in member.position
    }
    passed = ReviewedClaims(claims, reviews, Closures()).accepted.values()
    compared = [c for c in passed if c.key_question_id or c.evidence_ids[0] in positions]
    couples = [
        (a, b)
        for a, b in combinations(compared, 2)
        if quotes.source_of(a) != quotes.source_of(b) or a.origin != b.origin
    ]
    found = clashes([(one.text, other.text) for one, other in couples], encoders)
    pairs = [
        Pair(one, other, clash, _are_of_two_actors(one, other, quotes))
        for (one, other), clash in zip(couples, found, strict=True)
        if clash
    ]
    pairs = [pair for pair in pairs if _is_credible(pair, can_confirm=not chat.is_small)]
    pairs = sorted(pairs, key=lambda pair: (not pair.clash.is_plain, -pair.clash.conflict))[
        :MOST_FOUND
    ]
    rulings = {} if chat.is_small or not pairs else _rulings(pairs, chat)
    return Contradictions(
        contradictions=tuple(_described(pair, rulings.get(n)) for n, pair in enumerate(pairs, 1)),
        disclosures=(UNCONFIRMED,) if pairs and not rulings else (),
    )


def _is_credible(pair: Pair, *, can_confirm: bool) -> bool:
    """The checker marks any two unlike opinions, so wording or a second model must bear it out."""
    clash = pair.clash
    if clash.is_plain or (can_confirm and not pair.between_actors):
        return True
    is_worded = are_at_odds(clash.one, clash.other) or clash.differs_in_a_figure
    return is_worded and _kind(pair) != "scope"


def _are_of_two_actors(one: Claim, other: Claim, quotes: Quotes) -> bool:
    ours, theirs = (set(quotes.speakers_of(claim)) for claim in (one, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _rulings(pairs: list[Pair], chat: Chat) -> dict[int, ContradictionKind | Literal["none"]]:
    request = ChatRequest(messages=PROMPT.messages(pairs=pairs), max_tokens=200 + 25 * len(pairs))
    bounds = {"rulings": {"maxItems": len(pairs)}, "pair": {"minimum": 1, "maximum": len(pairs)}}
    with suppress(Unusable):  # then they stay unconfirmed, and that is disclosed
        return chat.structured(
            request, Conflicts, lambda reply: {r.pair: r.conflict for r in reply.rulings}, bounds
        )
    return {}


def _described(pair: Pair, ruling: ContradictionKind | Literal["none"] | None) -> Contradiction:
    """Only what code has confirmed can block, and no model's word can change that."""
    kind = _kind(pair)
    if ruling and ruling != "none" and not (pair.clash.is_plain or "temporal" in (kind, ruling)):
        kind = ruling
    confirmed = pair.clash.is_plain or (ruling != "none" if ruling else None)
    is_of_fact = kind in ("direct", "evidence") and {
        kind_of(pair.clash.one),
        kind_of(pair.clash.other),
    } == {"factual"}
    is_dated = bool(pair.one.published and pair.other.published)
    severities = {
        "low": kind == "temporal",
        "medium": pair.between_actors or not (is_of_fact and confirmed),
        "high": not (pair.clash.is_plain and is_dated),
        "blocking": True,
    }
    claim_ids = (pair.one.claim_id, pair.other.claim_id)
    return Contradiction(
        contradiction_id=content_id("ctr", sorted(claim_ids)),
        claim_ids=claim_ids,
        kind=kind,
        severity=next(name for name, applies in severities.items() if applies),
        between_actors=pair.between_actors,
        confirmed=confirmed,
    )


def _kind(pair: Pair) -> ContradictionKind:
    one, other, clash, between_actors = pair
    if days_apart(one.published, other.published) > SAME_TIME_DAYS and not between_actors:
        return "temporal"
    if _subject(clash.one) != _subject(clash.other) and not between_actors:
        return "scope"
    if bool(universals(clash.one)) != bool(universals(clash.other)):
        return "overgeneralisation"
    return "evidence" if clash.differs_in_a_figure else "direct"


def _subject(sentence: str) -> set[str]:
    """Its names, years and months: with others, two sentences are about different things."""
    return {
        *names_in(sentence),
        *re.findall(r"\b(?:19|20)\d\d\b", sentence),
        *CALENDAR_WORD.findall(sentence),
    }
