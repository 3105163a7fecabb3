"""Marks the claims that add nothing to a forecast as parked. It changes and removes none."""

import re
from collections import Counter

from resources.text.words import overlap
from schemas.ledgers import ClaimTriage, Quotes, Triage
from schemas.research import Claim, Claims

DUPLICATE_OVERLAP = 0.8
MAX_PER_SOURCE = 6
VARIED_SOURCES = 4


def triage_claims(claims: Claims, quotes: Quotes) -> ClaimTriage:
    """Decides on each claim. They come best first, so of two duplicates the later is parked."""
    on_the_question = [claim for claim in claims.claims if claim.key_question_id]
    source_of = {claim: quotes.passage_of(claim).source_id for claim in on_the_question}
    is_varied = len(set(source_of.values())) >= VARIED_SOURCES
    has_quota = is_varied and not quotes.evidence.passages_read  # a reader weighed them itself
    quota = max(MAX_PER_SOURCE, len(on_the_question) // 3) if has_quota else len(on_the_question)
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
    rules = [
        (original, "duplicate", f"It repeats {original and original.claim_id}."),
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
