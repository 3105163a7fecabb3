"""The closure ledgers: policy's rows first, then the user's in the order that they were made."""

from collections.abc import Iterable, Iterator, Mapping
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
    dispositions = list(_parked(triage, reviews))
    resolutions = list(filter(None, map(_by_policy, found.contradictions)))
    waivers, lapsed = [], []
    every = {claim.claim_id: claim for claim in (*claims.claims, *reviews.replacements)}
    for made in _following_quotes(decisions, reviews, every, quotes):
        row = {"status": made.status, "reason": made.reason, "by": "user"}
        if made.subject in claim_ids:
            dispositions.append(Disposition.model_validate(row | {"claim_id": made.subject}))
        elif made.subject in contradiction_ids:
            resolutions.append(Resolution.model_validate(row | {"contradiction_id": made.subject}))
        elif made.subject in get_args(Waivable):
            is_active = made.status == "waived"
            waivers.append(
                Waiver(
                    check=made.subject,
                    is_active=is_active,
                    reason=made.reason,
                    control=made.control,
                )
            )
        else:
            lapsed.append(made)
    closures = Closures(
        dispositions=tuple(dispositions), resolutions=tuple(resolutions), waivers=tuple(waivers)
    )
    about = {c.contradiction_id: [every[i] for i in c.claim_ids] for c in found.contradictions}
    about |= {claim_id: [claim] for claim_id, claim in every.items()}
    return closures.model_copy(update={"disclosures": tuple(_disclosures(closures, lapsed, about))})


def _following_quotes(
    decisions: Decisions, reviews: ClaimReviews, claims: Mapping[str, Claim], quotes: Quotes
) -> Iterator[Decision]:
    """Each rejection is made of the claims that now have its words."""
    accepted = [claims[r.claim_id] for r in reviews.reviews if r.decision == "accepted"]
    rejections = {
        claim.claim_id: rejection_of(quotes.passage_of(claim).quote, decisions.decisions)
        for claim in accepted
    }
    for made in decisions.decisions:
        subjects = [claim_id for claim_id, rejection in rejections.items() if rejection == made]
        for subject in subjects or [made.subject]:
            yield made.model_copy(update={"subject": subject})


def _parked(triage: ClaimTriage, reviews: ClaimReviews) -> Iterator[Disposition]:
    stand_ins = {review.claim_id: review.replaced_by for review in reviews.reviews}
    for row in triage.decisions:
        if row.decision != "selected":
            claim_id = stand_ins.get(row.claim_id) or row.claim_id
            yield Disposition(claim_id=claim_id, status="parked", reason=row.reason, by="policy")


def _by_policy(found: Contradiction) -> Resolution | None:
    rules = [
        (found.confirmed is False, "rejected", "A second model found no conflict."),
        (found.between_actors, "preserved", "That actors disagree is a finding."),
        (
            found.kind == "temporal",
            "preserved",
            "They are of different dates, so it may have changed.",
        ),
    ]
    for applies, status, reason in rules:
        if applies:
            return Resolution(
                contradiction_id=found.contradiction_id, status=status, reason=reason, by="policy"
            )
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
        yield disclosure(
            "claims_marked",
            claims=quoted(about[subject]),
            status=row.status,
            reason=_sentence(row.reason),
        )
    if subjects := {made.subject for made in lapsed}:
        yield disclosure("decisions_lapsed", decisions=len(subjects))


def _sentence(text: str) -> str:
    return f"{' '.join(text.split()).rstrip('.')}."


def quoted(claims: Iterable[Claim]) -> str:
    return " against ".join(
        f"{c.claim_id} (“{shorten(c.text, 140, placeholder='…')}”)" for c in claims
    )
