"""All that a report is laid out from.

It is read from a pack's own files, so that a sealed pack can be laid out again for a client.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Self

from assets.common.series_summary import SeriesSummary, target_in
from assets.publication.grounding.cited_passages import CitedPassage, cited_passages_in
from assets.publication.grounding.evidence import ReportEvidence
from assets.publication.layout.editions import editions_of
from assets.publication.layout.series_figures import SeriesFigures
from assets.publication.layout.story import Simulation
from assets.publication.layout.wording import Wording
from assets.publication.stored_disclosures import disclosures_in
from resources.storage.pack_files import PackFiles
from schemas import pack
from schemas.actors import ActorDossier
from schemas.analyst import Analyst
from schemas.base import Disclosure
from schemas.forecast import Forecast
from schemas.forks import ForkOverlay
from schemas.intake import Question
from schemas.lanes import Lanes, Search
from schemas.ledgers import Contradiction, ResolutionStatus
from schemas.markets import MarketSnapshot
from schemas.priors import ReferenceClass
from schemas.prose import Prose
from schemas.research import LeftOut, ResearchPlan, Source
from schemas.series import Target
from schemas.synthesis import Facts
from schemas.web import Receipt, TimedReceipt

SHORT_BYTES = 600


@dataclass(frozen=True)
class EvidenceCounts:
    """What the forecast rests on, which can be more than the report cites."""

    claims: int
    sources: int
    admitted: int
    private_sources: int
    private_passages: int  # of other sources
    short_sources: int  # such as a headline and its lead
    newest: date | None

    @classmethod
    def of(cls, passages: Iterable[CitedPassage], admitted: int, files: PackFiles) -> Self:
        weighed = [cited for cited in passages if cited.claim.key_question_id]
        sources = {cited.source for cited in weighed}
        return cls(
            claims=len(weighed),
            sources=len(sources),
            admitted=admitted,
            private_sources=len({p.source for p in weighed if p.source.is_private}),
            private_passages=sum(p.is_private and not p.source.is_private for p in weighed),
            short_sources=sum(len(files.contents[s.text_path]) < SHORT_BYTES for s in sources),
            newest=max(filter(None, (p.claim.published for p in weighed)), default=None),
        )

    @property
    def is_thin(self) -> bool:
        return self.sources in (1, 2)

    @property
    def are_mostly_short(self) -> bool:
        return 2 * self.short_sources > self.sources


@dataclass(frozen=True)
class ReportInputs(ReportEvidence):
    proses: tuple[Prose, ...]  # the original first
    dossier: ActorDossier
    contradictions: dict[Contradiction, ResolutionStatus]  # those that stand
    reference_class: ReferenceClass
    markets: MarketSnapshot
    fork: ForkOverlay
    simulation: Simulation | None  # None where a client may not see it
    counts: EvidenceCounts
    left_out: LeftOut
    search_services: list[str]
    reads_archives: bool
    disclosures: list[Disclosure]
    target: Target | None = None  # what is asked of a series, if there is one
    summary: SeriesSummary | None = None  # None too where a client may not see the series
    is_for_client: bool = False
    shows_private: bool = True
    withholds_evidence: bool = False  # then "none was found" could be untrue
    analyst: Analyst = field(default_factory=Analyst)  # only an export has one

    @classmethod
    def read(cls, files: PackFiles, receipts: Iterable[Receipt] | None = None) -> "ReportInputs":
        """Reads a pack. A draft does not yet have its fetches' receipts as a file."""
        if receipts is None:
            receipts = files.rows("receipts.jsonl", TimedReceipt)
        passages, closures = cited_passages_in(files), files.closures()
        standing = closures.standing(files.rows("contradictions.jsonl", Contradiction), passages)
        admitted = sum(not source.is_series for source in files.rows("sources.jsonl", Source))
        has_left_out = pack.LEFT_OUT in files.contents
        return cls(
            question=files.one("question.json", Question),
            plan=files.one("research-plan.json", ResearchPlan),
            forecast=files.one("forecast.json", Forecast),
            passages=passages,
            facts=files.one("facts.json", Facts),
            proses=tuple(edition.prose for edition in editions_of(files).values()),
            dossier=files.one("actors.json", ActorDossier),
            contradictions={found: closures.status_of(found) for found in standing},
            reference_class=files.one("reference-class.json", ReferenceClass),
            markets=files.one("markets.json", MarketSnapshot),
            fork=files.one("fork.json", ForkOverlay),
            simulation=Simulation.read(files),
            counts=EvidenceCounts.of(passages.values(), admitted, files),
            left_out=files.one(pack.LEFT_OUT, LeftOut) if has_left_out else LeftOut(),
            search_services=Lanes(searches=tuple(files.rows("searches.jsonl", Search))).services,
            reads_archives=any(receipt.route == "wayback" for receipt in receipts),
            disclosures=disclosures_in(files),
            target=target_in(files),
            summary=SeriesSummary.read(files),
        )

    def series_figures(self, w: Wording) -> SeriesFigures | None:
        if not self.target:
            return None
        return SeriesFigures(self.question, self.forecast, self.target, self.summary, w)
