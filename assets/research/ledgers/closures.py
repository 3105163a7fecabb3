"""Records the final decisions on claims, contradictions and checks: policy's, then the user's."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from textwrap import shorten
from typing import get_args

from assets.common.rejections import rejection_of
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.ledgers import (
    ClaimReviews,
    ClaimTriage,
    Closures,
    Contradiction,
    Contradictions,
    Decision,
    Decisions,
    Disposition,
    Quotes,
    Resolution,
    Waivable,
    Waiver,
)
from schemas.research import Claim, Claims


def close_ledgers(
    claims: Claims,
    triage: ClaimTriage,
    reviews: ClaimReviews,
    found: Contradictions,
    decisions: Decisions,
    quotes: Quotes,
) -> Closures:
    claim_ids = {review.claim_id for review in reviews.reviews}
    contradiction_ids = {contradiction.contradiction_id for contradiction in found.contradictions}
    dispositions = list(_unselected_claims(triage, reviews))
    resolutions = list(filter(None, map(_resolution_by_policy, found.contradictions)))
    waivers, lapsed = [], []
    every = {claim.claim_id: claim for claim in (*claims.claims, *reviews.replacements)}
    for decision in _retargeted(decisions, reviews, every, quotes):
        row = {"status": decision.status, "reason": decision.reason, "by": "user"}
        if decision.subject in claim_ids:
            dispositions.append(Disposition(claim_id=decision.subject, **row))
        elif decision.subject in contradiction_ids:
            resolutions.append(Resolution(contradiction_id=decision.subject, **row))
        elif decision.subject in get_args(Waivable):
            terms = decision.model_dump(include={"reason", "control"})
            is_active = decision.status == "waived"
            waivers.append(Waiver(check=decision.subject, is_active=is_active, **terms))
        else:
            lapsed.append(decision)
    closures = Closures(dispositions=dispositions, resolutions=resolutions, waivers=waivers)
    about = {c.contradiction_id: [every[i] for i in c.claim_ids] for c in found.contradictions}
    about |= {claim_id: [claim] for claim_id, claim in every.items()}
    return closures.model_copy(update={"disclosures": tuple(_disclosures(closures, lapsed, about))})


def _retargeted(
    decisions: Decisions, reviews: ClaimReviews, claims: Mapping[str, Claim], quotes: Quotes
) -> Iterator[Decision]:
    """The decisions, with each rejection applied to the claims that now have its quote."""
    accepted = [claims[r.claim_id] for r in reviews.reviews if r.decision == "accepted"]
    rejections = {
        claim.claim_id: rejection_of(quotes.passage_of(claim).quote, decisions.decisions)
        for claim in accepted
    }
    for decision in decisions.decisions:
        subjects = [claim_id for claim_id, rejection in rejections.items() if rejection == decision]
        for subject in subjects or [decision.subject]:
            yield decision.model_copy(update={"subject": subject})


def _unselected_claims(triage: ClaimTriage, reviews: ClaimReviews) -> Iterator[Disposition]:
    replacements = {review.claim_id: review.replaced_by for review in reviews.reviews}
    for row in triage.decisions:
        if row.decision != "selected":
            claim_id = replacements.get(row.claim_id) or row.claim_id
            yield Disposition(claim_id=claim_id, status="parked", reason=row.reason, by="policy")


def _resolution_by_policy(found: Contradiction) -> Resolution | None:
    resolution = partial(Resolution, contradiction_id=found.contradiction_id, by="policy")
    if found.confirmed is False:
        return resolution(status="rejected", reason="A second model found no conflict.")
    if found.between_actors:
        return resolution(status="preserved", reason="That actors disagree is a finding.")
    if found.kind == "temporal":
        reason = "They are of different dates, so it may have changed."
        return resolution(status="preserved", reason=reason)
    return None


def _disclosures(
    closures: Closures, lapsed: list[Decision], about: Mapping[str, list[Claim]]
) -> Iterator[Disclosure]:
    for waiver in closures.active_waivers.values():
        yield disclosure(
            "check_waived",
            waiver_id=waiver.waiver_id,
            check=waiver.check,
            reason=_sentence(waiver.reason),
            control=_sentence(waiver.control or ""),
        )
    claims = {row.claim_id: row for row in closures.dispositions if row.by == "user"}
    settled = {row.contradiction_id: row for row in closures.resolutions if row.by == "user"}
    latest: dict[str, Disposition | Resolution] = {**claims, **settled}
    for subject, row in latest.items():
        described, reason = describe_claims(about[subject]), _sentence(row.reason)
        yield disclosure("claims_marked", claims=described, status=row.status, reason=reason)
    if subjects := {decision.subject for decision in lapsed}:
        yield disclosure("decisions_lapsed", decisions=len(subjects))


def _sentence(text: str) -> str:
    return f"{' '.join(text.split()).rstrip('.')}."


def describe_claims(claims: Iterable[Claim]) -> str:
    return " against ".join(
        f"{c.claim_id} (“{shorten(c.text, 140, placeholder='…')}”)" for c in claims
    )
