"""The research assets. Later assets read them and never change them."""

from functools import partial

from assets.common.exclusions import Exclusions
from assets.common.support import SUPPORT_PROMPTS
from assets.engine.decorators import artifact
from assets.research import planner, previews
from assets.research.actors.dossier import DossierBuilder
from assets.research.actors.search import ACTOR_PROMPTS, ActorInputs
from assets.research.exemplars import ExemplarText
from assets.research.lanes import follow_ups
from assets.research.lanes.results import lanes_still_hold
from assets.research.lanes.runs import LaneInputs, remembered_names, run_lanes
from assets.research.ledgers import claim_writer, contradiction_search
from assets.research.ledgers.closures import close_ledgers
from assets.research.ledgers.triage import triage_claims
from assets.research.methods import calls_of, methods_for
from assets.research.passage_index import PassageIndex
from assets.research.reading.evidence import PROMPTS as READING_PROMPTS
from assets.research.selection import EvidenceInputs
from assets.research.sources import admit_sources
from assets.research.strikes import agrees_with_withdrawals
from assets.research.synthesis import judges, report_writer, texts
from assets.research.synthesis.audit import audit_research
from assets.research.synthesis.facts import gather_facts
from assets.research.synthesis.gate import GateInputs, check_research
from assets.research.synthesis.texts import SynthesisInputs
from resources.encoders import Encoders
from resources.graph.servers import Graphs
from resources.llm.chat_models import ChatModels
from resources.storage.key_folder import KeyFolder
from resources.storage.store import Store
from resources.web.client import Web
from schemas.actors import ActorDossier, ActorLane
from schemas.gates import Handoff, Verdict
from schemas.intake import (
    SIZES,
    THOROUGH,
    Documents,
    Exemplar,
    GateSettings,
    Question,
    Registration,
    ResearchSettings,
)
from schemas.lanes import Lanes
from schemas.ledgers import (
    ClaimReviews,
    ClaimTriage,
    Closures,
    Contradictions,
    Decisions,
    Quotes,
    Research,
    ReviewedClaims,
)
from schemas.priors import Priors
from schemas.research import Claims, Evidence, ResearchPlan, SourceLedger
from schemas.series import Series
from schemas.synthesis import Facts, ResearchReport, Synthesis


@artifact(
    previews.research_plan,
    files=[planner.PROMPT.path, planner.STANDARD_PLAN],
    likely_calls=partial(calls_of, "research_plan"),
)
def research_plan(
    question: Question,
    priors: Priors,
    exemplar: Exemplar,
    research_settings: ResearchSettings,
    store: Store,
    encoders: Encoders,
    models: ChatModels,
) -> ResearchPlan:
    """The key questions that research sets out to answer, and what it assumes."""
    earlier_inputs = priors.inherits("research_settings"), priors.inherits("exemplar")
    is_unchanged = earlier_inputs == (research_settings.digest, exemplar.digest)
    if is_unchanged and (earlier := priors.inherits("research_plan")):
        return store.load(earlier, ResearchPlan)
    model, size = research_settings.model, research_settings.key_questions
    example = ExemplarText.of(exemplar, store)
    return methods_for(model).plan(question, size, models[model], example, encoders)


@artifact(
    previews.lanes,
    files=[follow_ups.PROMPT.path],
    still_holds=lanes_still_hold,
    likely_calls=partial(calls_of, "lanes"),
    after_gate="plan",
)
def lanes(
    inputs: LaneInputs,
    research_settings: ResearchSettings,
    registration: Registration,
    web: Web,
    graphs: Graphs,
    encoders: Encoders,
    models: ChatModels,
) -> Lanes:
    """The searches made in the documents and on the web, and the pages read, with receipts."""
    names, model = remembered_names(inputs, graphs, encoders), research_settings.model
    close_gaps = methods_for(model).close_gaps
    return run_lanes(inputs, registration.asked_on, names, close_gaps, web, encoders, models[model])


@artifact(previews.source_ledger, still_holds=agrees_with_withdrawals)
def source_ledger(
    question: Question,
    documents: Documents,
    series: Series,
    lanes: Lanes,
    exemplar: Exemplar,
    source_decisions: Decisions,
    key_folder: KeyFolder,
) -> SourceLedger:
    """The sources that may be quoted: no duplicates, none struck, none after the as-of date."""
    exclusions = Exclusions(
        source_decisions.decisions, tuple(key_folder.home.ledger.standing_withdrawals())
    )
    as_of, store = question.as_of, key_folder.home.store
    return admit_sources(documents, lanes, as_of, store, exemplar, exclusions, series.source_id)


@artifact(previews.evidence, files=READING_PROMPTS, likely_calls=partial(calls_of, "evidence"))
def evidence(
    question: Question,
    research_plan: ResearchPlan,
    lanes: Lanes,
    source_ledger: SourceLedger,
    research_settings: ResearchSettings,
    gate_settings: GateSettings,
    store: Store,
    encoders: Encoders,
    models: ChatModels,
) -> Evidence:
    """The passages that answer each key question, and the latest value of each key figure."""
    index = PassageIndex.of(question, source_ledger.sources, store, encoders, lanes.aged_from)
    inputs = EvidenceInputs(research_plan, lanes, index, SIZES[gate_settings.depth])
    return methods_for(research_settings.model).evidence(inputs, models[research_settings.model])


@artifact(previews.actor_lane, files=ACTOR_PROMPTS, likely_calls=partial(calls_of, "actor_lane"))
def actor_lane(
    question: Question,
    research_plan: ResearchPlan,
    lanes: Lanes,
    source_ledger: SourceLedger,
    evidence: Evidence,
    actor_decisions: Decisions,
    research_settings: ResearchSettings,
    gate_settings: GateSettings,
    store: Store,
    encoders: Encoders,
    models: ChatModels,
) -> ActorLane:
    """The actors, with each principal's quotes on their position and on 17 profile dimensions."""
    index = PassageIndex.of(question, source_ledger.sources, store, encoders, lanes.aged_from)
    if not index.sources:
        return ActorLane(cast=(), passages=())
    outlook, model = research_plan.key_questions[0], research_settings.model
    size = SIZES[gate_settings.depth].actors
    inputs = ActorInputs(index, source_ledger, evidence, lanes, outlook, actor_decisions, size)
    return methods_for(model).actors(inputs, models[model])


@artifact(
    previews.claims, files=[claim_writer.PROMPT.path], likely_calls=partial(calls_of, "claims")
)
def claims(
    question: Question,
    research_plan: ResearchPlan,
    quotes: Quotes,
    research_settings: ResearchSettings,
    models: ChatModels,
) -> Claims:
    """Statements, each tied to the exact passage that it rests on."""
    model = research_settings.model
    return methods_for(model).claims(question, research_plan, quotes, models[model])


@artifact(previews.claim_triage)
def claim_triage(claims: Claims, quotes: Quotes) -> ClaimTriage:
    """Which claims are selected, and why each of the others is parked (set aside)."""
    return triage_claims(claims, quotes)


@artifact(
    previews.claim_reviews, files=SUPPORT_PROMPTS, likely_calls=partial(calls_of, "claim_reviews")
)
def claim_reviews(
    claims: Claims,
    quotes: Quotes,
    research_settings: ResearchSettings,
    encoders: Encoders,
    models: ChatModels,
) -> ClaimReviews:
    """Whether each claim's passage supports it, as checked by code and then by models."""
    model = research_settings.model
    return methods_for(model).reviews(claims, quotes, encoders, models[model])


@artifact(
    previews.contradictions,
    files=[contradiction_search.PROMPT.path],
    likely_calls=partial(calls_of, "contradictions"),
)
def contradictions(
    claims: Claims,
    claim_reviews: ClaimReviews,
    quotes: Quotes,
    research_settings: ResearchSettings,
    encoders: Encoders,
    models: ChatModels,
) -> Contradictions:
    """The pairs of claims that conflict, each with its kind and severity."""
    model, reviewed = research_settings.model, ReviewedClaims(claims, claim_reviews, Closures())
    return methods_for(model).contradictions(reviewed, quotes, encoders, models[model])


@artifact(previews.closures)
def closures(
    claims: Claims,
    claim_triage: ClaimTriage,
    claim_reviews: ClaimReviews,
    contradictions: Contradictions,
    review_decisions: Decisions,
    quotes: Quotes,
) -> Closures:
    """The final decisions on claims, contradictions and waived checks, by policy or the user."""
    return close_ledgers(
        claims, claim_triage, claim_reviews, contradictions, review_decisions, quotes
    )


@artifact()
def research_gate(inputs: GateInputs, store: Store) -> Handoff:
    """Whether the research is sound and broad enough to forecast from."""
    return check_research(inputs, store)


@artifact(
    previews.actor_dossier,
    files=[*ACTOR_PROMPTS, judges.PROMPT.path, *texts.DOSSIER],
    likely_calls=partial(calls_of, "actor_dossier"),
    after_gate="evidence",
)
def actor_dossier(
    question: Question,
    research: Research,
    research_gate: Handoff,
    gate_settings: GateSettings,
    research_settings: ResearchSettings,
    store: Store,
    models: ChatModels,
) -> ActorDossier:
    """Each actor's position, dimensions and relationships, with the judge's scorecards."""
    builder = DossierBuilder(question, research, gate_settings.depth in THOROUGH, store)
    return methods_for(research_settings.model).dossier(builder, models[research_settings.model])


@artifact(previews.research_facts)
def research_facts(research: Research, research_gate: Handoff) -> Facts:
    """A timeline, the quantities with their units, and the contested claims."""
    return gather_facts(research)


@artifact(
    previews.research_report,
    files=[report_writer.PROMPT.path, *SUPPORT_PROMPTS, judges.PROMPT.path, *texts.REPORT],
    likely_calls=partial(calls_of, "research_report"),
)
def research_report(
    inputs: SynthesisInputs,
    research_settings: ResearchSettings,
    store: Store,
    encoders: Encoders,
    models: ChatModels,
) -> ResearchReport:
    """The answers to the key questions, each sentence cited, with the judge's scorecards."""
    model = research_settings.model
    return methods_for(model).report(inputs, store, encoders, models[model])


@artifact()
def research_audit(
    inputs: SynthesisInputs,
    research_report: ResearchReport,
    exemplar: Exemplar,
    gate_settings: GateSettings,
    store: Store,
) -> Verdict:
    """Checks the quotes and citations in the dossier and the report, and the judges' scores."""
    example = ExemplarText.of(exemplar, store)
    return audit_research(inputs, research_report, gate_settings, store, example)


@artifact(files=[*texts.SYNTHESIS.values(), texts.PARTS])
def synthesis(
    inputs: SynthesisInputs, research_report: ResearchReport, research_audit: Verdict, store: Store
) -> Synthesis:
    """The research's Markdown files: a map of its sections, a brief, and two reports."""
    return texts.synthesis_files(inputs, research_report, research_audit, store)
