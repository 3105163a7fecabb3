"""Checks each claim against its passage. One that fails is replaced by its quote, not dropped."""

from assets.common.phrasing import kind_of
from assets.common.support import Case, faults
from resources.encoders import Encoders
from resources.text.plain import plain
from schemas.disclosures import disclosure
from schemas.ledgers import ClaimReviews, Quotes, Review
from schemas.research import Claim, Claims

QUOTED = "It is its passage, word for word."
SUPPORTED = "Its numbers and names are in its passage, which a separate model found to support it."
NO_PASSAGE = "Its passage is not in the evidence."


def review_claims(claims: Claims, quotes: Quotes, encoders: Encoders) -> ClaimReviews:
    passages = {evidence_id: plain(p.quote) for evidence_id, p in quotes.passages.items()}
    quoted = {claim: passages.get(claim.evidence_ids[0], "") for claim in claims.claims}
    reworded = [claim for claim, quote in quoted.items() if quote and claim.text != quote]
    cases = [Case(claim.text, quoted[claim], claim.origin) for claim in reworded]
    found = dict(zip(reworded, faults(cases, encoders), strict=True))
    reviews, replacements = [], []
    for claim, quote in quoted.items():
        if not quote:
            reviews.append(
                Review(claim_id=claim.claim_id, decision="needs_source_repair", reason=NO_PASSAGE)
            )
        elif fault := found.get(claim):
            stand_in = claim.reworded(quote, verbatim=True).model_copy(
                update={"kind": kind_of(quote)}
            )
            failed = Review(
                claim_id=claim.claim_id, replaced_by=stand_in.claim_id, **fault._asdict()
            )
            reviews += [failed, _accepted(stand_in, QUOTED)]
            replacements.append(stand_in)
        else:
            reviews.append(_accepted(claim, SUPPORTED if claim in found else QUOTED))
    note = disclosure("claims_replaced", claims=len(replacements))
    return ClaimReviews(
        reviews=tuple(reviews),
        replacements=tuple(replacements),
        disclosures=(note,) if replacements else (),
    )


def _accepted(claim: Claim, reason: str) -> Review:
    return Review(claim_id=claim.claim_id, decision="accepted", reason=reason)
