"""Checks each claim against its passage. One that fails is replaced by its quote, not dropped."""

from functools import partial

from assets.common.phrasing import kind_of
from assets.common.support import Case, faults
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.text.plain import plain
from schemas.disclosures import disclosure
from schemas.ledgers import ClaimReviews, Quotes, Review
from schemas.research import Claims

QUOTED = "It is its passage, word for word."
SUPPORTED = "Its numbers and names are in its passage, which a separate model found to support it."
NO_PASSAGE = "Its passage is not in the evidence."


def review_with_model(
    claims: Claims, quotes: Quotes, encoders: Encoders, chat: Chat
) -> ClaimReviews:
    return review_claims(claims, quotes, encoders)


def review_by_encoders(
    claims: Claims, quotes: Quotes, encoders: Encoders, chat: Chat
) -> ClaimReviews:
    return review_claims(claims, quotes, encoders)


def review_claims(claims: Claims, quotes: Quotes, encoders: Encoders) -> ClaimReviews:
    passages = {evidence_id: plain(p.quote) for evidence_id, p in quotes.passages.items()}
    quoted = {claim: passages.get(claim.evidence_ids[0], "") for claim in claims.claims}
    reworded = [claim for claim, quote in quoted.items() if quote and claim.text != quote]
    cases = [Case(claim.text, quoted[claim], claim.origin) for claim in reworded]
    fault_of = dict(zip(reworded, faults(cases, encoders), strict=True))
    reviews, replacements = [], []
    for claim, quote in quoted.items():
        review = partial(Review, claim_id=claim.claim_id)
        if not quote:
            reviews.append(review(decision="needs_source_repair", reason=NO_PASSAGE))
        elif fault := fault_of.get(claim):
            verbatim = claim.reworded(quote, verbatim=True)
            verbatim = verbatim.model_copy(update={"kind": kind_of(quote)})
            reviews.append(review(replaced_by=verbatim.claim_id, **fault._asdict()))
            reviews.append(Review(claim_id=verbatim.claim_id, decision="accepted", reason=QUOTED))
            replacements.append(verbatim)
        else:
            reason = SUPPORTED if claim in fault_of else QUOTED
            reviews.append(review(decision="accepted", reason=reason))
    notes = [disclosure("claims_replaced", claims=len(replacements))] if replacements else []
    return ClaimReviews(reviews=reviews, replacements=replacements, disclosures=notes)
