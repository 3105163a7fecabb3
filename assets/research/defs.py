"""The research assets. Each is a ledger that later ones read and never change."""

from assets.engine.decorators import artifact
from assets.research import likely_calls, planner, previews
from assets.research.actors import dimensions, profiles
from assets.research.actors.dossier import compile_dossier
from assets.research.actors.search import research_actors
from assets.research.exemplars import ExemplarText
from assets.research.lanes import follow_ups
from assets.research.lanes.outcome import lanes_still_hold
from assets.research.lanes.runs import LaneInputs, remembered_names, run_lanes
from assets.research.ledgers import claim_writer, conflicts
from assets.research.ledgers.closures import close_ledgers
from assets.research.ledgers.review import review_claims
from assets.research.ledgers.triage import triage_claims
from assets.research.passage_index import PassageIndex
from assets.research.selection import select_evidence
from assets.research.sources import admit_sources
from assets.research.strikes import Bans, agrees_with_withdrawals
from assets.research.synthesis import judges, report_writer, texts
from assets.research.synthesis.audit import audit_research
from assets.research.synthesis.facts import gather_facts
from assets.research.synthesis.gate import GateInputs, judge_research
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
    files=[planner.PROMPT.path, planner.STANDARD_PLAN],
    likely_calls=likely_calls.research_plan,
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
    terms = priors.inherits("research_settings"), priors.inherits("exemplar")
    is_alike = terms == (research_settings.digest, exemplar.digest)
    if is_alike and (earlier := priors.inherits("research_plan")):
        return store.load(earlier, ResearchPlan)
    chat = models[research_settings.model]
    return planner.plan_research(
        question, research_settings.key_questions, chat, ExemplarText.of(exemplar, store), encoders
    )


@artifact(
    previews.lanes,
    files=[follow_ups.PROMPT.path],
    still_holds=lanes_still_hold,
    likely_calls=likely_calls.lanes,
    after_gate="plan",
)
def lanes(
    brief: LaneInputs,
    research_settings: ResearchSettings,
    registration: Registration,
    web: Web,
    graphs: Graphs,
    encoders: Encoders,
    models: ChatModels,
) -> Lanes:
    """Each lane's searches of the documents and the web, and the pages read, with receipts."""
    remembered = remembered_names(brief, graphs, encoders)
    chat = models[research_settings.model]
    return run_lanes(brief, registration.asked_on, remembered, web, encoders, chat)


@artifact(previews.source_ledger, still_holds=agrees_with_withdrawals)
def source_ledger(
    question: Question,
    documents: Documents,
    lanes: Lanes,
    exemplar: Exemplar,
    source_decisions: Decisions,
    key_folder: KeyFolder,
) -> SourceLedger:
    """What may serve as evidence: each story once, none struck, none later than the as-of date."""
    bans = Bans(source_decisions.decisions, tuple(key_folder.home.ledger.standing_withdrawals()))
    return admit_sources(documents, lanes, question.as_of, key_folder.home.store, exemplar, bans)


@artifact(previews.evidence)
def evidence(
    question: Question,
    research_plan: ResearchPlan,
    lanes: Lanes,
    source_ledger: SourceLedger,
    store: Store,
    encoders: Encoders,
) -> Evidence:
    """The passages that best answer each key question, with their offsets."""
    passage_index = PassageIndex.of(
        question, source_ledger.sources, store, encoders, lanes.aged_from
    )
    return select_evidence(research_plan, lanes, passage_index)


@artifact(previews.actor_lane, files=[dimensions.FILE])
def actor_lane(
    question: Question,
    research_plan: ResearchPlan,
    lanes: Lanes,
    source_ledger: SourceLedger,
    evidence: Evidence,
    actor_decisions: Decisions,
    store: Store,
    encoders: Encoders,
) -> ActorLane:
    """The cast, and a search of the sources for each principal's position and 17 dimensions."""
    passage_index = PassageIndex.of(
        question, source_ledger.sources, store, encoders, lanes.aged_from
    )
    outlook = research_plan.key_questions[0]
    return research_actors(passage_index, source_ledger, evidence, lanes, outlook, actor_decisions)


@artifact(previews.claims, files=[claim_writer.PROMPT.path], likely_calls=likely_calls.claims)
def claims(
    question: Question,
    research_plan: ResearchPlan,
    quotes: Quotes,
    research_settings: ResearchSettings,
    models: ChatModels,
) -> Claims:
    """Statements, each tied to the exact passage that it rests on."""
    return claim_writer.write_claims(
        question, research_plan, quotes, models[research_settings.model]
    )


@artifact(previews.claim_triage)
def claim_triage(claims: Claims, quotes: Quotes) -> ClaimTriage:
    """Which claims are selected, and why any other is parked."""
    return triage_claims(claims, quotes)


@artifact(previews.claim_reviews)
def claim_reviews(claims: Claims, quotes: Quotes, encoders: Encoders) -> ClaimReviews:
    """A decision on each claim, by code and a model other than its writer."""
    return review_claims(claims, quotes, encoders)


@artifact(
    previews.contradictions,
    files=[conflicts.PROMPT.path],
    likely_calls=likely_calls.contradictions,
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
    chat = models[research_settings.model]
    return conflicts.find_contradictions(claims, claim_reviews, quotes, encoders, chat)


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
def research_gate(inquiry: GateInputs, store: Store) -> Handoff:
    """The synthesis gate: whether the research is sound and broad enough to forecast from."""
    return judge_research(inquiry, store)


@artifact(
    previews.actor_dossier,
    files=[profiles.PROMPT.path, dimensions.FILE, judges.PROMPT.path, *texts.DOSSIER],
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
    files=[report_writer.PROMPT.path, judges.PROMPT.path, *texts.REPORT],
    likely_calls=likely_calls.research_report,
)
def research_report(
    synthesis_inputs: SynthesisInputs,
    research_settings: ResearchSettings,
    store: Store,
    encoders: Encoders,
    models: ChatModels,
) -> ResearchReport:
    """The answers to the key questions, each sentence cited, with the judge's scorecards."""
    return report_writer.write_research_report(
        synthesis_inputs, store, encoders, models[research_settings.model]
    )


@artifact()
def research_audit(
    synthesis_inputs: SynthesisInputs,
    research_report: ResearchReport,
    exemplar: Exemplar,
    gate_settings: GateSettings,
    store: Store,
) -> Verdict:
    """Whether the dossier and the research report are grounded, and what their judges said."""
    return audit_research(
        synthesis_inputs, research_report, gate_settings, store, ExemplarText.of(exemplar, store)
    )


@artifact(files=[*texts.PAPERS.values(), texts.PARTS])
def synthesis(
    synthesis_inputs: SynthesisInputs,
    research_report: ResearchReport,
    research_audit: Verdict,
    store: Store,
) -> Synthesis:
    """The cross-section map, the decision brief, and the working and final reports."""
    return texts.synthesis_files(synthesis_inputs, research_report, research_audit, store)
