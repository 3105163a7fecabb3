"""Parks the claims that would add nothing to a forecast. It changes and removes none."""

import re
from collections import Counter

from resources.text.words import overlap
from schemas.ledgers import ClaimTriage, Quotes, Triage
from schemas.research import Claim, Claims

DUPLICATE_OVERLAP = 0.8
MOST_FROM_A_SOURCE = 6
VARIED_SOURCES = 4
SHORT_WORDS = 14

_UNNAMED_SUBJECT = re.compile(
    r"(It|They|He|She|This|That|These|Those) (is|are|was|were|has|have|will|would)\b"
)
_EMPTY = re.compile(
    r"(Thank you|Thanks|Good (morning|afternoon|evening)|Click|Subscribe|Sign up)\b|[^.]*\?$"
)


def triage_claims(claims: Claims, quotes: Quotes) -> ClaimTriage:
    """The claims come most telling first, so it is the later of two that is parked."""
    on_the_question = [claim for claim in claims.claims if claim.key_question_id]
    source_of = {claim: quotes.passage_of(claim).source_id for claim in on_the_question}
    is_varied = len(set(source_of.values())) >= VARIED_SOURCES
    most = max(MOST_FROM_A_SOURCE, len(on_the_question) // 3) if is_varied else len(on_the_question)
    selected: list[Claim] = []
    decisions = []
    for claim in on_the_question:
        used = Counter(map(source_of.get, selected))[source_of[claim]]
        decisions.append(decision := _triage(claim, selected, is_overused=used >= most))
        selected += [claim] * (decision.decision == "selected")
    return ClaimTriage(decisions=tuple(decisions))


def _triage(claim: Claim, selected: list[Claim], *, is_overused: bool) -> Triage:
    twin = next((other for other in selected if _repeats(claim, other)), None)
    is_short = len(claim.text.split()) <= SHORT_WORDS
    is_vague = (
        is_short and _UNNAMED_SUBJECT.match(claim.text) and not re.search(r" [A-Z]|\d", claim.text)
    )
    rules = [
        (twin, "duplicate", f"It repeats {twin and twin.claim_id}."),
        (_EMPTY.match(claim.text), "low_value", "It asserts nothing."),
        (is_vague, "weak_scope", "It does not say what it is about."),
        (is_overused, "overused_source", "Its source has already given its share of the claims."),
        (True, "selected", "It bears on the question and is new."),
    ]
    decision, reason = next(rule[1:] for rule in rules if rule[0])
    return Triage(claim_id=claim.claim_id, decision=decision, reason=reason)


def _repeats(claim: Claim, other: Claim) -> bool:
    """A changed figure or an added "not" is news, and so is a second voice."""
    marks = [set(re.findall(r"\d+|\bnot?\b|n['’]t\b", c.text)) for c in (claim, other)]
    is_alike = overlap(claim.text, other.text) >= DUPLICATE_OVERLAP and marks[0] == marks[1]
    return is_alike and (claim.origin, claim.published) == (other.origin, other.published)
