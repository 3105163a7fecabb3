"""Checks each claim against its passage. One that fails is replaced by its quote, not dropped."""

from functools import partial

from assets.common import support
from assets.common.assertions import Assertion, Excerpt, Fault
from assets.common.phrasing import kind_of
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.text.languages import language_code
from schemas.disclosures import disclosure
from schemas.ledgers import ClaimReviews, Quotes, Review
from schemas.research import Claim, Claims

QUOTED = "It is its passage, word for word."
SUPPORTED = "Its numbers and names are in its passage, which a separate model found to support it."
CONFIRMED = "The local model was unsure, and a second model found that its passage supports it."
NO_PASSAGE = "Its passage is not in the evidence."
TRANSLATED = Fault("It is in another language than its passage.")


def review_with_model(
    claims: Claims, quotes: Quotes, encoders: Encoders, chat: Chat
) -> ClaimReviews:
    return review_claims(claims, quotes, encoders, chat)


def review_by_encoders(
    claims: Claims, quotes: Quotes, encoders: Encoders, chat: Chat
) -> ClaimReviews:
    return review_claims(claims, quotes, encoders)


def review_claims(
    claims: Claims, quotes: Quotes, encoders: Encoders, chat: Chat | None = None
) -> ClaimReviews:
    found = [claim for claim in claims.claims if claim.evidence_ids[0] in quotes.passages]
    excerpts = {c: Excerpt.of(c, quotes.passage_of(c), quotes.source_of(c)) for c in found}
    reworded = {c: Assertion(c.text, (e,)) for c, e in excerpts.items() if c.text != e.quote}
    unfit = {claim: _unfit(claim, excerpts[claim].quote) for claim in reworded}
    checked = {claim: assertion for claim, assertion in reworded.items() if not unfit[claim]}
    verdicts = dict(zip(checked, support.review([*checked.values()], encoders, chat), strict=True))
    reviews, replacements = [], []
    for claim in claims.claims:
        review = partial(Review, claim_id=claim.claim_id)
        if claim not in excerpts:
            reviews.append(review(decision="needs_source_repair", reason=NO_PASSAGE))
        elif claim not in reworded:
            reviews.append(review(decision="accepted", reason=QUOTED))
        elif fault := unfit[claim] or verdicts[claim].fault:
            verbatim = _as_quotation(claim, excerpts[claim].quote)
            is_too_wide = fault in (unfit[claim], support.DROPS_A_CONDITION) and fault != TRANSLATED
            decision = "needs_scope_repair" if is_too_wide else "rejected"
            reviews.append(
                review(decision=decision, reason=fault.reason, replaced_by=verbatim.claim_id)
            )
            reviews.append(Review(claim_id=verbatim.claim_id, decision="accepted", reason=QUOTED))
            replacements.append(verbatim)
        else:
            reason = CONFIRMED if verdicts[claim].is_confirmed else SUPPORTED
            reviews.append(review(decision="accepted", reason=reason))
    notes = [disclosure("claims_replaced", claims=len(replacements))] if replacements else []
    return ClaimReviews(reviews=reviews, replacements=replacements, disclosures=notes)


def _unfit(claim: Claim, quote: str) -> Fault | None:
    """Finds what no ruling may excuse in a claim. The gate refuses one that overreaches."""
    if language_code(claim.text) != language_code(quote):
        return TRANSLATED
    return support.overreach(support.Case(claim.text, quote))


def _as_quotation(claim: Claim, quote: str) -> Claim:
    return claim.reworded(quote, verbatim=True).model_copy(update={"kind": kind_of(quote)})
