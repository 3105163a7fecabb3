"""The artifacts that a report is written from, with public and private evidence apart."""

from dataclasses import dataclass
from functools import cached_property

from assets.common.series_summary import SeriesSummary
from assets.publication.grounding.cited_passages import cited_passages_of
from assets.publication.grounding.evidence import ReportEvidence
from assets.publication.grounding.hypotheticals import published_terms
from assets.publication.grounding.sentence_check import Checker
from assets.publication.grounding.series_excerpts import series_excerpts
from resources.encoders import Encoders
from schemas.actors import ActorDossier
from schemas.forecast import Forecast
from schemas.intake import Exemplar, Question, ReportSettings
from schemas.knowledge import KnowledgeGraph
from schemas.ledgers import Research
from schemas.research import ResearchPlan
from schemas.series import Baseline, Series
from schemas.simulation import SimulationConfig, SimulationRun
from schemas.synthesis import Facts
from schemas.world import RunSummary


@dataclass(frozen=True)
class WriterInputs(Research):
    question: Question
    report_settings: ReportSettings
    exemplar: Exemplar
    research_plan: ResearchPlan
    actor_dossier: ActorDossier
    research_facts: Facts
    knowledge_graph: KnowledgeGraph
    series: Series
    baseline: Baseline
    forecast: Forecast
    simulation_config: SimulationConfig
    simulation_run: SimulationRun
    run_summary: RunSummary

    @cached_property
    def all_evidence(self) -> ReportEvidence:
        cited = cited_passages_of(self.accepted.values(), self.passages, self.sources)
        plan, facts = self.research_plan, self.research_facts
        return ReportEvidence(self.question, plan, self.forecast, cited, facts)

    @cached_property
    def public_evidence(self) -> ReportEvidence:
        """All that a model may be shown while it writes what a client will read."""
        whole = self.all_evidence
        return whole.apart_from(whole.private_ids) if self.has_private_passages else whole

    @cached_property
    def private_evidence(self) -> ReportEvidence:
        return self.all_evidence.only(self.all_evidence.private_ids)

    @property
    def has_private_series(self) -> bool:
        return bool(self.series.history and self.series.history.is_private)

    def checker(self, encoders: Encoders) -> Checker:
        passages, allowed = self.all_evidence.passages, published_terms(self.forecast)
        summary = SeriesSummary.of(self.series, self.baseline)
        series = series_excerpts(summary, self.forecast, self.question)
        return Checker(
            passages,
            self.question,
            self.actor_dossier,
            encoders,
            allowed_text=allowed,
            series=series,
        )
