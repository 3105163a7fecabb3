"""The artifacts that a pack is made from, and the files that they become in it."""

from dataclasses import dataclass

from resources.storage.store import Store
from resources.web.addresses import canonical_address
from schemas import pack
from schemas.actors import ActorDossier, ActorLane
from schemas.base import Disclosure, json_lines
from schemas.forecast import Forecast, Scenarios
from schemas.forks import ForkOverlay
from schemas.gates import Handoff, Verdict
from schemas.intake import GateSettings, Question
from schemas.knowledge import GraphSeedManifest, KnowledgeGraph, Ontology
from schemas.lanes import Lanes
from schemas.ledgers import ClaimTriage, Contradictions, Research
from schemas.markets import MarketSnapshot
from schemas.priors import ReferenceClass
from schemas.prose import Prose, Translation
from schemas.publication import Draft
from schemas.research import Claims, LeftOut, ResearchPlan
from schemas.series import Baseline, Series
from schemas.simulation import ActorRoles, SimulationConfig, SimulationRun
from schemas.synthesis import Facts, ResearchReport, Synthesis
from schemas.world import RunSummary, WorldState

# Their disclosures say how text was handled, which is no limit on a forecast that rests on none.
TEXT_METHODS = (
    *(ResearchPlan, ActorLane, Claims, Contradictions, ActorDossier, ResearchReport, Verdict),
    *(Ontology, KnowledgeGraph),
)


@dataclass(frozen=True)
class ResearchFindings(Research):
    question: Question
    series: Series
    gate_settings: GateSettings
    research_plan: ResearchPlan
    lanes: Lanes
    claim_triage: ClaimTriage
    research_gate: Handoff
    actor_dossier: ActorDossier
    research_facts: Facts
    research_report: ResearchReport
    research_audit: Verdict
    synthesis: Synthesis

    def disclosures(self) -> list[Disclosure]:
        """Every substitute, gap and warning, from every stage."""
        unused = () if self.on_the_question else TEXT_METHODS
        used = [artifact for artifact in self.artifacts() if not isinstance(artifact, unused)]
        made = [note for artifact in used for note in artifact.disclosures]
        cautions = [*self.research_gate.cautions, *self.research_audit.cautions]
        # A fork may inherit a verdict that was stored with its text alone.
        return [*made, *(c.note or Disclosure(kind="gap", text=c.detail) for c in cautions)]

    def draft(self, store: Store) -> Draft:
        """Stores the records and lists them, leaving out the fetches of any struck source."""
        stored = {source.text_path: source.sha256 for source in self.source_ledger.sources}
        stored |= self.synthesis.files | {pack.DOSSIER: self.actor_dossier.text}
        records = {path: store.put(data) for path, data in self.records().items()}
        struck = {canonical_address(one.url) for one in self.source_ledger.struck if one.url}
        receipts = [
            r
            for r in self.lanes.receipts
            if struck.isdisjoint(map(canonical_address, [r.requested_url, r.final_url or ""]))
        ]
        return Draft(depth=self.gate_settings.depth, records=records | stored, receipts=receipts)

    def records(self) -> dict[str, bytes]:
        left_out = LeftOut(later=self.source_ledger.later, files=self.source_ledger.left_out)
        series = {pack.SERIES: self.series.to_bytes()} if self.series.history else {}
        return series | {
            "question.json": self.question.to_bytes(),
            "research-plan.json": self.research_plan.to_bytes(),
            "searches.jsonl": json_lines(self.lanes.searches),
            "sources.jsonl": json_lines(self.source_ledger.sources),
            "struck-sources.jsonl": json_lines(self.source_ledger.struck),
            pack.LEFT_OUT: left_out.to_bytes(),
            "evidence.jsonl": json_lines(self.passages.values()),
            "claims.jsonl": json_lines(self.every_claim.values()),
            "claim-triage.jsonl": json_lines(self.claim_triage.decisions),
            "claim-reviews.jsonl": json_lines(self.claim_reviews.reviews),
            "claim-dispositions.jsonl": json_lines(self.closures.dispositions),
            "contradictions.jsonl": json_lines(self.contradictions.contradictions),
            "contradiction-resolutions.jsonl": json_lines(self.closures.resolutions),
            "waivers.jsonl": json_lines(self.closures.waivers),
            "actors.json": self.actor_dossier.to_bytes(),
            "facts.json": self.research_facts.to_bytes(),
            "research-report.json": self.research_report.to_bytes(),
            pack.GATE: self.research_gate.to_bytes(),
            pack.RESEARCH_AUDIT: self.research_audit.to_bytes(),
            "disclosures.jsonl": json_lines(self.disclosures()),
        }


@dataclass(frozen=True)
class Findings(ResearchFindings):
    baseline: Baseline
    scenarios: Scenarios
    reference_class: ReferenceClass
    market_snapshot: MarketSnapshot
    forecast: Forecast
    ontology: Ontology
    graph_seed_manifest: GraphSeedManifest
    knowledge_graph: KnowledgeGraph
    simulation_config: SimulationConfig
    simulation_run: SimulationRun
    actor_roles: ActorRoles
    world_state: WorldState
    run_summary: RunSummary
    fork_overlay: ForkOverlay
    report_prose: Prose
    report_translation: Translation

    def records(self) -> dict[str, bytes]:
        forecast = self.forecast.model_copy(update={"rationale": self.report_prose.rationale})
        baseline = {pack.BASELINE: self.baseline.to_bytes()} if self.baseline.target else {}
        return (
            super().records()
            | baseline
            | {
                "graph/ontology.json": self.ontology.to_bytes(),
                "graph/seed-manifest.json": self.graph_seed_manifest.to_bytes(),
                "graph/graph.json": self.knowledge_graph.to_bytes(),
                "forecast.json": forecast.to_bytes(),
                "reference-class.json": self.reference_class.to_bytes(),
                "markets.json": self.market_snapshot.to_bytes(),
                "simulation/config.json": self.simulation_config.to_bytes(),
                "simulation/actions.jsonl": json_lines(self.simulation_run.actions),
                "simulation/roles.json": self.actor_roles.to_bytes(),
                "simulation/commitments.jsonl": json_lines(self.simulation_run.commitments),
                "simulation/world-state.json": self.world_state.to_bytes(),
                pack.PROSE: self.report_prose.to_bytes(),
                pack.TRANSLATION: self.report_translation.to_bytes(),
                "fork.json": self.fork_overlay.to_bytes(),
                "simulation/summary.json": self.run_summary.to_bytes(),
            }
        )
