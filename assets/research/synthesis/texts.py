"""The Markdown that research hands on, and the map of its sections."""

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
from schemas.research import Claim, KeyQuestion, ResearchPlan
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
PAPERS = {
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

    def claims_on(self, asked: KeyQuestion) -> list[Claim]:
        return [c for c in self.on_the_question if c.key_question_id == asked.key_question_id]


def dossier(
    question: Question,
    actors: Sequence[Actor],
    relationships: Sequence[Relationship],
    research: Research,
) -> str:
    names = {actor.actor_id: actor.name for actor in actors}
    return render(
        DOSSIER[0],
        question=question,
        actors=actors,
        names=names,
        headings=HEADINGS,
        relationships=relationships,
        research=research,
    )


def research_report(
    synthesis_inputs: SynthesisInputs,
    thesis: Statement | None,
    sections: Mapping[str, Sequence[Statement]],
) -> str:
    return render(
        REPORT[0],
        research=synthesis_inputs,
        thesis=thesis,
        sections=sections,
        families=FAMILIES,
        headings=HEADINGS,
    )


def synthesis_files(
    synthesis_inputs: SynthesisInputs, report: ResearchReport, audit: Verdict, store: Store
) -> Synthesis:
    mapped = _map(synthesis_inputs)
    notes = [
        note
        for artifact in (*synthesis_inputs.artifacts(), report, audit)
        for note in artifact.disclosures
    ]
    values = {
        "research": synthesis_inputs,
        "report": report,
        "audit": audit,
        "map": mapped,
        "notes": notes,
    }
    files = {path: render(template, **values).encode() for path, template in PAPERS.items()}
    stored = {
        path: store.put(data) for path, data in (files | {synthesis.MAP: mapped.to_bytes()}).items()
    }
    return Synthesis(files=stored | {synthesis.FINAL_REPORT: report.text})


def _map(synthesis_inputs: SynthesisInputs) -> CrossSectionMap:
    sections = [
        MappedSection(
            key_question_id=asked.key_question_id,
            text=asked.text,
            synthesis_eligible=asked.key_question_id in synthesis_inputs.research_gate.eligible,
            claim_ids=tuple(claim.claim_id for claim in synthesis_inputs.claims_on(asked)),
            source_ids=tuple(
                dict.fromkeys(
                    synthesis_inputs.source_of(c).source_id
                    for c in synthesis_inputs.claims_on(asked)
                )
            ),
        )
        for asked in synthesis_inputs.research_plan.key_questions
    ]
    serves = {
        s: tuple(x.key_question_id for x in sections if s in x.source_ids)
        for s in synthesis_inputs.sources
    }
    return CrossSectionMap(
        sections=tuple(sections),
        shared_sources={
            source_id: served for source_id, served in serves.items() if len(served) > 1
        },
        crossing_contradictions=tuple(
            found.contradiction_id
            for found in synthesis_inputs.standing_contradictions
            if len(
                {
                    synthesis_inputs.accepted[claim_id].key_question_id
                    for claim_id in found.claim_ids
                }
            )
            > 1
        ),
    )
