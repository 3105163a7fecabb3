"""Finds the claims that contradict each other, and rates each pair's severity. It settles none."""

import re
from contextlib import suppress
from itertools import combinations
from typing import Literal, NamedTuple

from pydantic import BaseModel

from assets.common.phrasing import kind_of, universals
from assets.research.ledgers.clashes import (
    SAME_DEBATE_DAYS,
    SAME_TIME_DAYS,
    Clash,
    clashes,
    days_apart,
)
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.text.subject import CALENDAR_WORD, names_in
from schemas.base import content_id
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.ledgers import Contradiction, ContradictionKind, Contradictions, Quotes, ReviewedClaims
from schemas.research import Claim

PROMPT = Prompt.beside(__file__, "conflicts")
MAX_COMPARED = 60  # pairs of sentences that the NLI model reads, however many claims there are
MAX_EXPLICIT = 20
MAX_OTHERS = 5


RuledKind = ContradictionKind | Literal["none"]


class Pair(NamedTuple):
    one: Claim
    other: Claim
    clash: Clash
    between_actors: bool


class Ruling(BaseModel):
    pair: int
    conflict: RuledKind


class Conflicts(BaseModel):
    rulings: list[Ruling]


def find_and_confirm(
    claims: ReviewedClaims, quotes: Quotes, encoders: Encoders, chat: Chat
) -> Contradictions:
    """Has the model rule on the pairs that the NLI model finds contradictory."""
    pairs = _clearest(_conflicting_pairs(claims, quotes, encoders))
    return _ledger(pairs, _ask(pairs, chat) if pairs else {})


def find_unconfirmed(
    claims: ReviewedClaims, quotes: Quotes, encoders: Encoders, chat: Chat
) -> Contradictions:
    """Leaves out the pairs with different names or years, which the NLI model marks wrongly."""
    found = _conflicting_pairs(claims, quotes, encoders)
    return _ledger(_clearest([pair for pair in found if _has_one_subject(pair)]), {})


def _clearest(pairs: list[Pair]) -> list[Pair]:
    explicit = [pair for pair in pairs if pair.clash.is_explicit]
    others = [pair for pair in pairs if not pair.clash.is_explicit]
    others.sort(key=lambda pair: not pair.between_actors)
    return explicit[:MAX_EXPLICIT] + others[:MAX_OTHERS]


def _conflicting_pairs(claims: ReviewedClaims, quotes: Quotes, encoders: Encoders) -> list[Pair]:
    """The pairs that the NLI model finds contradictory, the clearest first."""
    positions = {passage for member in quotes.actor_lane.cast for passage in member.position}
    accepted = claims.accepted.values()
    compared = [c for c in accepted if c.key_question_id or c.evidence_ids[0] in positions]
    candidates = [pair for pair in combinations(compared, 2) if _are_comparable(*pair, quotes)]
    found = clashes([(one.text, other.text) for one, other in candidates], encoders, MAX_COMPARED)
    pairs = [
        Pair(one, other, clash, _are_of_two_actors(one, other, quotes))
        for (one, other), clash in zip(candidates, found, strict=True)
        if clash
    ]
    return sorted(pairs, key=lambda pair: (not pair.clash.is_explicit, -pair.clash.conflict))


def _ledger(pairs: list[Pair], rulings: dict[int, RuledKind]) -> Contradictions:
    found = tuple(_contradiction(pair, rulings.get(n)) for n, pair in enumerate(pairs, start=1))
    notes = (disclosure("conflicts_unconfirmed"),) if pairs and not rulings else ()
    return Contradictions(contradictions=found, disclosures=notes)


def _are_comparable(one: Claim, other: Claim, quotes: Quotes) -> bool:
    """Whether they could be a dispute: they have different origins, and are of the same time."""
    if one.event_date and other.event_date and one.event_date != other.event_date:
        return False
    is_long_apart = days_apart(one.published, other.published) > SAME_DEBATE_DAYS
    if is_long_apart and _are_of_two_actors(one, other, quotes):
        return False
    return quotes.source_of(one) != quotes.source_of(other) or one.origin != other.origin


def _has_one_subject(pair: Pair) -> bool:
    clash = pair.clash
    return clash.is_explicit or pair.between_actors or _subject(clash.one) == _subject(clash.other)


def _are_of_two_actors(one: Claim, other: Claim, quotes: Quotes) -> bool:
    ours, theirs = (set(quotes.speakers_of(claim)) for claim in (one, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _ask(pairs: list[Pair], chat: Chat) -> dict[int, RuledKind]:
    request = ChatRequest(messages=PROMPT.messages(pairs=pairs), max_tokens=200 + 25 * len(pairs))
    bounds = {"rulings": {"maxItems": len(pairs)}, "pair": {"minimum": 1, "maximum": len(pairs)}}
    with suppress(Unusable):  # then they stay unconfirmed, and that is disclosed
        reply = chat.structured(request, Conflicts, lambda reply: reply, bounds)
        return {ruling.pair: ruling.conflict for ruling in reply.rulings}
    return {}


def _contradiction(pair: Pair, ruling: RuledKind | None) -> Contradiction:
    """Rates a pair. Only one that code has confirmed can block, whatever a model rules."""
    kind = _kind(pair)
    if ruling and ruling != "none" and not (pair.clash.is_explicit or "temporal" in (kind, ruling)):
        kind = ruling
    confirmed = pair.clash.is_explicit or (ruling != "none" if ruling else None)
    are_facts = kind_of(pair.clash.one) == kind_of(pair.clash.other) == "factual"
    is_of_fact = are_facts and kind in ("direct", "evidence")
    is_dated = bool(pair.one.published and pair.other.published)
    severities = {
        "low": kind == "temporal",
        "medium": pair.between_actors or not (is_of_fact and confirmed),
        "high": not (pair.clash.is_explicit and is_dated),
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
    """The sentence's names, years and months. If these differ, so does the subject."""
    years = re.findall(r"\b(?:19|20)\d\d\b", sentence)
    return {*names_in(sentence), *years, *CALENDAR_WORD.findall(sentence)}
