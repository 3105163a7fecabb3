"""The research assets. Each is a ledger that later ones read and never change."""

from assets.declare import artifact
from assets.research import likely_calls, planning, previews
from assets.research.actors import dimensions, profiling
from assets.research.actors.dossier import compile_dossier
from assets.research.actors.searching import research_actors
from assets.research.exemplars import Pattern
from assets.research.lanes import steering
from assets.research.lanes.outcome import lanes_still_hold
from assets.research.lanes.running import Brief, remembered_names, run_lanes
from assets.research.ledgers import claim_writing, contradicting
from assets.research.ledgers.closing import close_ledgers
from assets.research.ledgers.review import review_claims
from assets.research.ledgers.triage import triage_claims
from assets.research.selection import select_evidence
from assets.research.shelf import Shelf
from assets.research.sources import admit_sources
from assets.research.striking import Bans, agrees_with_withdrawals
from assets.research.synthesis import judges, reporting, texts
from assets.research.synthesis.audit import audit_research
from assets.research.synthesis.facts import gather_facts
from assets.research.synthesis.gate import Inquiry, judge_research
from assets.research.synthesis.texts import Material
from resources.graph.servers import Graphs
from resources.models.hub import ChatModels
from resources.models.readers import Readers
from resources.slot import Slot
from resources.store import Store
from resources.web.client import Web
from schemas.actors import ActorDossier, ActorLane
from schemas.gates import Handoff, Verdict
from schemas.intake import (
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
)
from schemas.priors import Priors
from schemas.research import Claims, Evidence, ResearchPlan, SourceLedger
from schemas.synthesis import Facts, ResearchReport, Synthesis


@artifact(
    previews.research_plan,
    files=[planning.PROMPT.path, planning.STANDARD_PLAN],
    likely_calls=likely_calls.research_plan,
)
def research_plan(
    question: Question,
    priors: Priors,
    exemplar: Exemplar,
    research_settings: ResearchSettings,
    store: Store,
    readers: Readers,
    models: ChatModels,
) -> ResearchPlan:
    """The key questions that research sets out to answer, and what it assumes."""
    terms = priors.inherits("research_settings"), priors.inherits("exemplar")
    is_alike = terms == (research_settings.digest, exemplar.digest)
    if is_alike and (earlier := priors.inherits("research_plan")):
        return store.load(earlier, ResearchPlan)
    chat = models[research_settings.model]
    return planning.plan_research(
        question, research_settings.key_questions, chat, Pattern.of(exemplar, store), readers
    )


@artifact(
    previews.lanes,
    files=[steering.PROMPT.path],
    still_holds=lanes_still_hold,
    likely_calls=likely_calls.lanes,
    after_gate="plan",
)
def lanes(
    brief: Brief,
    research_settings: ResearchSettings,
    registration: Registration,
    web: Web,
    graphs: Graphs,
    readers: Readers,
    models: ChatModels,
) -> Lanes:
    """Each lane's searches of the documents and the web, and the pages read, with receipts."""
    remembered = remembered_names(brief, graphs, readers)
    chat = models[research_settings.model]
    return run_lanes(brief, registration.asked_on, remembered, web, readers, chat)


@artifact(previews.source_ledger, still_holds=agrees_with_withdrawals)
def source_ledger(
    question: Question,
    documents: Documents,
    lanes: Lanes,
    exemplar: Exemplar,
    source_decisions: Decisions,
    slot: Slot,
) -> SourceLedger:
    """What may serve as evidence: each story once, none struck, none later than the as-of date."""
    bans = Bans(source_decisions.decisions, tuple(slot.home.ledger.standing_withdrawals()))
    return admit_sources(documents, lanes, question.as_of, slot.home.store, exemplar, bans)


@artifact(previews.evidence)
def evidence(
    question: Question,
    research_plan: ResearchPlan,
    lanes: Lanes,
    source_ledger: SourceLedger,
    store: Store,
    readers: Readers,
) -> Evidence:
    """The passages that best answer each key question, with their offsets."""
    shelf = Shelf.of(question, source_ledger.sources, store, readers, lanes.aged_from)
    return select_evidence(research_plan, lanes, shelf)


@artifact(previews.actor_lane, files=[dimensions.FILE])
def actor_lane(
    question: Question,
    research_plan: ResearchPlan,
    lanes: Lanes,
    source_ledger: SourceLedger,
    evidence: Evidence,
    actor_decisions: Decisions,
    store: Store,
    readers: Readers,
) -> ActorLane:
    """The cast, and a search of the sources for each principal's position and 17 dimensions."""
    shelf = Shelf.of(question, source_ledger.sources, store, readers, lanes.aged_from)
    outlook = research_plan.key_questions[0]
    return research_actors(shelf, source_ledger, evidence, lanes, outlook, actor_decisions)


@artifact(previews.claims, files=[claim_writing.PROMPT.path], likely_calls=likely_calls.claims)
def claims(
    question: Question,
    research_plan: ResearchPlan,
    quotes: Quotes,
    research_settings: ResearchSettings,
    models: ChatModels,
) -> Claims:
    """Statements, each tied to the exact passage that it rests on."""
    return claim_writing.write_claims(
        question, research_plan, quotes, models[research_settings.model]
    )


@artifact(previews.claim_triage)
def claim_triage(claims: Claims, quotes: Quotes) -> ClaimTriage:
    """Which claims are selected, and why any other is parked."""
    return triage_claims(claims, quotes)


@artifact(previews.claim_reviews)
def claim_reviews(claims: Claims, quotes: Quotes, readers: Readers) -> ClaimReviews:
    """A decision on each claim, by code and a model other than its writer."""
    return review_claims(claims, quotes, readers)


@artifact(
    previews.contradictions,
    files=[contradicting.PROMPT.path],
    likely_calls=likely_calls.contradictions,
)
def contradictions(
    claims: Claims,
    claim_reviews: ClaimReviews,
    quotes: Quotes,
    research_settings: ResearchSettings,
    readers: Readers,
    models: ChatModels,
) -> Contradictions:
    """The pairs of claims that conflict, each with its kind and severity."""
    chat = models[research_settings.model]
    return contradicting.find_contradictions(claims, claim_reviews, quotes, readers, chat)


@artifact(previews.closures)
def closures(
    claims: Claims,
    claim_triage: ClaimTriage,
    claim_reviews: ClaimReviews,
    contradictions: Contradictions,
    review_decisions: Decisions,
    quotes: Quotes,
) -> Closures:
    """Dispositions, resolutions and waivers, by policy and by the user. The latest row wins."""
    return close_ledgers(
        claims, claim_triage, claim_reviews, contradictions, review_decisions, quotes
    )


@artifact()
def research_gate(inquiry: Inquiry, store: Store) -> Handoff:
    """The synthesis gate: whether the research is sound and broad enough to forecast from."""
    return judge_research(inquiry, store)


@artifact(
    previews.actor_dossier,
    files=[profiling.PROMPT.path, dimensions.FILE, judges.PROMPT.path, *texts.DOSSIER],
    likely_calls=likely_calls.actor_dossier,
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
    is_thorough, chat = gate_settings.depth in THOROUGH, models[research_settings.model]
    return compile_dossier(question, research, is_thorough, store, chat)


@artifact(previews.research_facts)
def research_facts(research: Research, research_gate: Handoff) -> Facts:
    """A timeline, the quantities with their units, and the contested claims."""
    return gather_facts(research)


@artifact(
    previews.research_report,
    files=[reporting.PROMPT.path, judges.PROMPT.path, *texts.REPORT],
    likely_calls=likely_calls.research_report,
)
def research_report(
    material: Material,
    research_settings: ResearchSettings,
    store: Store,
    readers: Readers,
    models: ChatModels,
) -> ResearchReport:
    """The answers to the key questions, each sentence cited, with the judge's scorecards."""
    return reporting.write_research_report(
        material, store, readers, models[research_settings.model]
    )


@artifact()
def research_audit(
    material: Material,
    research_report: ResearchReport,
    exemplar: Exemplar,
    gate_settings: GateSettings,
    store: Store,
) -> Verdict:
    """Whether the dossier and the research report are grounded, and what their judges said."""
    return audit_research(
        material, research_report, gate_settings, store, Pattern.of(exemplar, store)
    )


@artifact(files=[*texts.PAPERS.values(), texts.PARTS])
def synthesis(
    material: Material, research_report: ResearchReport, research_audit: Verdict, store: Store
) -> Synthesis:
    """The cross-section map, the decision brief, and the working and final reports."""
    return texts.synthesis_files(material, research_report, research_audit, store)
