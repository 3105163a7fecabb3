"""Renders the research's Markdown files, and maps each key question to its claims and sources."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from assets.common.markdown import render
from resources.storage.store import Store
from schemas import synthesis
from schemas.actors import DIMENSIONS, FAMILIES, Actor, ActorDossier, Relationship
from schemas.gates import Handoff, Verdict
from schemas.intake import Question
from schemas.ledgers import Research
from schemas.research import KeyQuestion, ResearchPlan
from schemas.synthesis import (
    CrossSectionMap,
    Facts,
    MappedSection,
    ResearchReport,
    Statement,
    Synthesis,
)

FOLDER = Path(__file__).parent / "templates"
PARTS = FOLDER / "parts.md.j2"
DOSSIER = [FOLDER / "actor-dossier.md.j2", PARTS]
REPORT = [FOLDER / "final-report.md.j2", PARTS]
SYNTHESIS = {
    path: FOLDER / f"{Path(path).name}.j2"
    for path in (synthesis.MAP_PAGE, synthesis.BRIEF, synthesis.WORKING_REPORT)
}
HEADINGS = {name: name.replace("_", " ").capitalize() for name in DIMENSIONS} | {
    "identity_history": "History",
    "values_worldview": "Values",
    "investments_capital_allocation": "Investments",
    "decision_rights_process_triggers": "How they decide",
    "operational_preferences": "Way of working",
    "opponents_competitors": "Opponents",
    "knowledge_state": "What they know",
    "incentives_motivations_values": "Motives",
    "capabilities_constraints": "Means and limits",
    "actions_plans_investments": "Actions and plans",
    "decision_likely_actions_red_lines": "Likely decisions",
}


@dataclass(frozen=True)
class SynthesisInputs(Research):
    question: Question
    research_plan: ResearchPlan
    research_gate: Handoff
    actor_dossier: ActorDossier
    research_facts: Facts


def dossier(
    question: Question, actors: list[Actor], relationships: list[Relationship], research: Research
) -> str:
    names = {actor.actor_id: actor.name for actor in actors}
    values = {"question": question, "actors": actors, "relationships": relationships}
    return render(DOSSIER[0], research=research, names=names, headings=HEADINGS, **values)


def research_report(
    inputs: SynthesisInputs, thesis: Statement | None, sections: Mapping[str, Sequence[Statement]]
) -> str:
    values = {"research": inputs, "thesis": thesis, "sections": sections}
    return render(REPORT[0], families=FAMILIES, headings=HEADINGS, **values)


def synthesis_files(
    inputs: SynthesisInputs, report: ResearchReport, audit: Verdict, store: Store
) -> Synthesis:
    mapped = _section_map(inputs)
    notes = [note for part in (*inputs.artifacts(), report, audit) for note in part.disclosures]
    values = {"research": inputs, "report": report, "audit": audit, "map": mapped, "notes": notes}
    files = {path: render(template, **values).encode() for path, template in SYNTHESIS.items()}
    files[synthesis.MAP] = mapped.to_bytes()
    stored = {path: store.put(data) for path, data in files.items()}
    return Synthesis(files=stored | {synthesis.FINAL_REPORT: report.text})


def _section_map(inputs: SynthesisInputs) -> CrossSectionMap:
    parts = [_section(k, inputs) for k in inputs.research_plan.key_questions]
    uses = {s: [x.key_question_id for x in parts if s in x.source_ids] for s in inputs.sources}
    crossing = [
        contradiction.contradiction_id
        for contradiction in inputs.standing_contradictions
        if len({claim.key_question_id for claim in inputs.cited(contradiction.claim_ids)}) > 1
    ]
    shared = {source_id: users for source_id, users in uses.items() if len(users) > 1}
    return CrossSectionMap(sections=parts, shared_sources=shared, crossing_contradictions=crossing)


def _section(key_question: KeyQuestion, inputs: SynthesisInputs) -> MappedSection:
    claims = inputs.claims_on(key_question)
    return MappedSection(
        key_question_id=key_question.key_question_id,
        text=key_question.text,
        synthesis_eligible=key_question.key_question_id in inputs.research_gate.eligible,
        claim_ids=tuple(claim.claim_id for claim in claims),
        source_ids=tuple(dict.fromkeys(inputs.source_of(claim).source_id for claim in claims)),
    )
