"""Semantic search over the cited passages."""

from collections.abc import Mapping

from assets.publication.grounding.cited_passages import CitedPassage
from resources.encoders import Encoders

NEAREST = 10
MIN_SIMILARITY = 0.2


def nearest_claims(
    text: str, passages: Mapping[str, CitedPassage], encoders: Encoders
) -> list[str]:
    """The claims most similar to a text, by cosine similarity, with one for each passage."""
    claims = {cited.quote: claim_id for claim_id, cited in passages.items()}
    wanted, *vectors = encoders.suited_to(text, *claims).embed([text, *claims])
    similarity = {c: vector @ wanted for c, vector in zip(claims.values(), vectors, strict=True)}
    alike = [c for c in similarity if similarity[c] >= MIN_SIMILARITY]
    return sorted(alike, key=lambda claim_id: -similarity[claim_id])[:NEAREST]
