"""Chooses how research is done: by a capable chat model, or without one for the small model."""

from collections.abc import Callable
from dataclasses import dataclass

from assets.research import likely_calls, planner, selection
from assets.research.actors import dossier, search
from assets.research.exemplars import ExemplarText
from assets.research.lanes import follow_ups
from assets.research.ledgers import claim_writer, contradiction_search, review
from assets.research.reading.evidence import read_sources
from assets.research.synthesis import report_writer
from assets.research.synthesis.texts import SynthesisInputs
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.llm.names import is_small
from resources.storage.store import Store
from schemas.actors import ActorDossier, ActorLane
from schemas.builds import Calls
from schemas.intake import Question, Registration
from schemas.ledgers import ClaimReviews, Contradictions, Quotes, ReviewedClaims
from schemas.research import Claims, Evidence, ResearchPlan
from schemas.synthesis import ResearchReport


@dataclass(frozen=True)
class Methods:
    """The steps that depend on the model. The small model's never use the chat they are given."""

    plan: Callable[[Question, int, Chat, ExemplarText, Encoders], ResearchPlan]
    close_gaps: follow_ups.GapCloser
    evidence: Callable[[selection.EvidenceInputs, Chat], Evidence]
    actors: Callable[[search.ActorInputs, Chat], ActorLane]
    reviews: Callable[[Claims, Quotes, Encoders, Chat], ClaimReviews]
    claims: Callable[[Question, ResearchPlan, Quotes, Chat], Claims]
    contradictions: Callable[[ReviewedClaims, Quotes, Encoders, Chat], Contradictions]
    dossier: Callable[[dossier.DossierBuilder, Chat], ActorDossier]
    report: Callable[[SynthesisInputs, Store, Encoders, Chat], ResearchReport]
    likely_calls: Callable[[Registration], dict[str, Calls]]


CAPABLE = Methods(
    plan=planner.plan_research,
    close_gaps=follow_ups.close_gaps_by_model,
    evidence=read_sources,
    actors=search.actors_by_model,
    reviews=review.review_with_model,
    claims=claim_writer.write_claims,
    contradictions=contradiction_search.find_and_confirm,
    dossier=dossier.dossier_by_model,
    report=report_writer.write_report,
    likely_calls=likely_calls.with_capable_model,
)
SMALL = Methods(
    plan=planner.standard_plan,
    close_gaps=follow_ups.close_gaps_by_rule,
    evidence=selection.select_evidence,
    actors=search.actors_by_encoders,
    reviews=review.review_by_encoders,
    claims=claim_writer.quote_claims,
    contradictions=contradiction_search.find_unconfirmed,
    dossier=dossier.dossier_by_wording,
    report=report_writer.list_claims,
    likely_calls=lambda registration: {},
)


def methods_for(model: str) -> Methods:
    return SMALL if is_small(model) else CAPABLE


def calls_of(asset: str, registration: Registration) -> Calls:
    methods = methods_for(registration.settings.model_for("research"))
    return methods.likely_calls(registration).get(asset, Calls(0, 0, 0))
