"""Marks the claims that add nothing to a forecast as parked. It changes and removes none."""

import re
from collections import Counter

from resources.text.words import overlap
from schemas.ledgers import ClaimTriage, Quotes, Triage
from schemas.research import Claim, Claims

DUPLICATE_OVERLAP = 0.8
MAX_PER_SOURCE = 6
VARIED_SOURCES = 4
SHORT_WORDS = 14

_UNNAMED_SUBJECT = re.compile(
    r"(It|They|He|She|This|That|These|Those) (is|are|was|were|has|have|will|would)\b"
)
_EMPTY = re.compile(
    r"(Thank you|Thanks|Good (morning|afternoon|evening)|Click|Subscribe|Sign up)\b|[^.]*\?$"
)


def triage_claims(claims: Claims, quotes: Quotes) -> ClaimTriage:
    """Decides on each claim. They come best first, so of two duplicates the later is parked."""
    on_the_question = [claim for claim in claims.claims if claim.key_question_id]
    source_of = {claim: quotes.passage_of(claim).source_id for claim in on_the_question}
    is_varied = len(set(source_of.values())) >= VARIED_SOURCES
    quota = max(MAX_PER_SOURCE, len(on_the_question) // 3) if is_varied else len(on_the_question)
    selected: list[Claim] = []
    decisions = []
    for claim in on_the_question:
        used = Counter(map(source_of.get, selected))[source_of[claim]]
        decisions.append(decision := _triage(claim, selected, is_overused=used >= quota))
        if decision.decision == "selected":
            selected.append(claim)
    return ClaimTriage(decisions=tuple(decisions))


def _triage(claim: Claim, selected: list[Claim], *, is_overused: bool) -> Triage:
    original = next((other for other in selected if _repeats(claim, other)), None)
    is_short = len(claim.text.split()) <= SHORT_WORDS
    has_name_or_figure = re.search(r" [A-Z]|\d", claim.text)
    is_vague = is_short and _UNNAMED_SUBJECT.match(claim.text) and not has_name_or_figure
    rules = [
        (original, "duplicate", f"It repeats {original and original.claim_id}."),
        (_EMPTY.match(claim.text), "low_value", "It asserts nothing."),
        (is_vague, "weak_scope", "It does not say what it is about."),
        (is_overused, "overused_source", "Its source has already given its share of the claims."),
        (True, "selected", "It bears on the question and is new."),
    ]
    decision, reason = next(rule[1:] for rule in rules if rule[0])
    return Triage(claim_id=claim.claim_id, decision=decision, reason=reason)


def _repeats(claim: Claim, other: Claim) -> bool:
    """Whether they have the same words, figures, negations, origin and date."""
    details = [set(re.findall(r"\d+|\bnot?\b|n['’]t\b", c.text)) for c in (claim, other)]
    is_similar = overlap(claim.text, other.text) >= DUPLICATE_OVERLAP and details[0] == details[1]
    return is_similar and (claim.origin, claim.published) == (other.origin, other.published)
