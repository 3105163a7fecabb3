"""Finds the claims whose passages come nearest to some words."""

from collections.abc import Mapping

from assets.publication.grounding.grounds import Ground
from resources.encoders import Encoders

NEAREST = 10
LEAST_LIKENESS = 0.2


def nearest_claims(text: str, grounds: Mapping[str, Ground], encoders: Encoders) -> list[str]:
    """One for each passage, the nearest first."""
    claims = {ground.quote: claim_id for claim_id, ground in grounds.items()}
    wanted, *vectors = encoders.suited_to(text, *claims).embed([text, *claims])
    likeness = {
        claim_id: sum(a * b for a, b in zip(wanted, vector, strict=True))
        for claim_id, vector in zip(claims.values(), vectors, strict=True)
    }
    alike = [claim_id for claim_id in likeness if likeness[claim_id] >= LEAST_LIKENESS]
    return sorted(alike, key=lambda claim_id: -likeness[claim_id])[:NEAREST]
