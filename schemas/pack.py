"""A pack's layout: each structured file with its contract, and their JSON Schemas.

`python -m schemas.pack` writes the schemas to schemas/json.
"""

import json
from pathlib import Path
from typing import Any

from schemas import synthesis
from schemas.actors import ActorDossier
from schemas.analyst import Analyst
from schemas.approvals import Approvals
from schemas.base import Disclosure, Record
from schemas.builds import Spending
from schemas.forecast import Forecast
from schemas.forks import ForkOverlay
from schemas.gates import Handoff, Verdict
from schemas.intake import Question
from schemas.knowledge import GraphSeedManifest, KnowledgeGraph, Ontology
from schemas.lanes import Search
from schemas.ledgers import Contradiction, Disposition, Resolution, Review, Triage, Waiver
from schemas.markets import MarketSnapshot
from schemas.priors import ReferenceClass
from schemas.prose import Prose, Translation
from schemas.publication import FreezeReceipt, PackKind, Provenance, RunManifest
from schemas.research import Claim, LeftOut, Passage, ResearchPlan, Source, Strike
from schemas.series import Baseline, Series
from schemas.simulation import Action, ActorRoles, Commitment, SimulationConfig
from schemas.web import TimedReceipt
from schemas.world import RunSummary, WorldState

RECEIPT = "audits/freeze-receipt.json"
AUDIT = "audits/publication-audit.json"
GATE = "audits/research-gate.json"
RESEARCH_AUDIT = "audits/research-audit.json"
DOSSIER = "actor-dossier.md"
PROSE = "report.json"
TRANSLATION = "translation.json"
LEFT_OUT = "left-out.json"
ANALYST = "analyst.json"
SERIES = "series.json"
BASELINE = "baseline.json"
CHECKSUMS = "SHA256SUMS"
# The earliest packs lack the first. The others need an analyst, or a question with a series.
OPTIONAL = {LEFT_OUT, ANALYST, SERIES, BASELINE}
SCHEMA_FOLDER = Path(__file__).parent / "json"

RESEARCH: dict[str, type[Record]] = {
    "question.json": Question,
    "research-plan.json": ResearchPlan,
    "searches.jsonl": Search,
    "sources.jsonl": Source,
    "struck-sources.jsonl": Strike,
    LEFT_OUT: LeftOut,
    SERIES: Series,
    "evidence.jsonl": Passage,
    "claims.jsonl": Claim,
    "claim-triage.jsonl": Triage,
    "claim-reviews.jsonl": Review,
    "claim-dispositions.jsonl": Disposition,
    "contradictions.jsonl": Contradiction,
    "contradiction-resolutions.jsonl": Resolution,
    "waivers.jsonl": Waiver,
    "actors.json": ActorDossier,
    "facts.json": synthesis.Facts,
    "research-report.json": synthesis.ResearchReport,
    synthesis.MAP: synthesis.CrossSectionMap,
    "disclosures.jsonl": Disclosure,
    GATE: Handoff,
    RESEARCH_AUDIT: Verdict,
}
CONTENT: dict[str, type[Record]] = RESEARCH | {
    "graph/ontology.json": Ontology,
    "graph/seed-manifest.json": GraphSeedManifest,
    "graph/graph.json": KnowledgeGraph,
    "forecast.json": Forecast,
    "reference-class.json": ReferenceClass,
    BASELINE: Baseline,
    "markets.json": MarketSnapshot,
    "simulation/config.json": SimulationConfig,
    "simulation/actions.jsonl": Action,
    "simulation/roles.json": ActorRoles,
    "simulation/commitments.jsonl": Commitment,
    "simulation/world-state.json": WorldState,
    "fork.json": ForkOverlay,
    PROSE: Prose,
    TRANSLATION: Translation,
    "simulation/summary.json": RunSummary,
}
ENVELOPE: dict[str, type[Record]] = {
    AUDIT: Verdict,
    "run_manifest.json": RunManifest,
    "receipts.jsonl": TimedReceipt,
    "audits/approvals.json": Approvals,
    "provenance.json": Provenance,
    "usage.json": Spending,
    RECEIPT: FreezeReceipt,
}


# All the structured files that a client's pack has, beside its receipt.
CLIENT: dict[str, type[Record]] = {
    path: (CONTENT | ENVELOPE)[path]
    for path in (
        *("question.json", "forecast.json", "reference-class.json", "markets.json", "fork.json"),
        *("sources.jsonl", "evidence.jsonl", "claims.jsonl", "actors.json", "disclosures.jsonl"),
        *(PROSE, TRANSLATION, "simulation/world-state.json", "run_manifest.json"),
        *(SERIES, BASELINE),
    )
} | {ANALYST: Analyst}


def content_of(kind: PackKind) -> dict[str, type[Record]]:
    return CONTENT if kind == "forecast" else RESEARCH


def schema_path(contract: type[Record]) -> Path:
    return SCHEMA_FOLDER / f"{contract.__name__}.json"


def generate_schema(contract: type[Record]) -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | contract.model_json_schema(mode="serialization")


if __name__ == "__main__":
    for contract in (CONTENT | ENVELOPE | CLIENT).values():
        text = json.dumps(generate_schema(contract), indent=2) + "\n"
        schema_path(contract).write_text(text, encoding="utf-8")
