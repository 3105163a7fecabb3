"""All that a report is written from."""

from dataclasses import dataclass
from functools import cached_property

from assets.publication.grounding.checking import Checker
from assets.publication.grounding.grounds import Ground, grounds_of
from resources.models.readers import Readers
from schemas.actors import ActorDossier
from schemas.forecast import Forecast
from schemas.intake import Question, ReportSettings
from schemas.knowledge import KnowledgeGraph
from schemas.ledgers import Research
from schemas.research import ResearchPlan
from schemas.simulation import SimulationConfig, SimulationRun
from schemas.synthesis import Facts
from schemas.world import RunSummary


@dataclass(frozen=True)
class Subject(Research):
    question: Question
    report_settings: ReportSettings
    research_plan: ResearchPlan
    actor_dossier: ActorDossier
    research_facts: Facts
    knowledge_graph: KnowledgeGraph
    forecast: Forecast
    simulation_config: SimulationConfig
    simulation_run: SimulationRun
    run_summary: RunSummary

    @cached_property
    def grounds(self) -> dict[str, Ground]:
        return grounds_of(self.accepted.values(), self.passages.values(), self.sources.values())

    @cached_property
    def leans(self) -> dict[str, tuple[str, ...]]:
        return {lean.claim_id: lean.towards for lean in self.forecast.leans if lean.towards}

    def checker(self, readers: Readers) -> Checker:
        return Checker(self.grounds, self.question, self.actor_dossier, readers)
