"""A sealed forecast as an outsider, such as an assistant, may see it: by the exports' rules."""

from dataclasses import dataclass, replace
from datetime import date

from pydantic import Field

from assets.knowledge.seed import dated, node
from assets.operations.later_decisions import pending_decisions, restrictions_on
from assets.publication.client.files import client_files
from assets.publication.client.redaction import Redaction
from assets.publication.client.restrictions import Restrictions
from assets.publication.grounding.cited_passages import cited_passages_in
from assets.publication.verification import verify_pack
from dagster_project.services import exploration
from dagster_project.services.defaults import home_of
from dagster_project.services.explanations import Why, why_in
from dagster_project.services.exports import private_source_ids
from resources.config import load_config
from resources.graph.search import Hit
from resources.storage.key_folder import find_revision
from resources.storage.pack_files import PackFiles
from schemas.base import Disclosure, Record, content_id
from schemas.forecast import Forecast, Reason, ScenarioForecast, Settled
from schemas.knowledge import Edge, GraphSeedManifest
from schemas.quantities import Distribution
from schemas.stops import Refusal


class Citation(Record):
    claim_id: str
    quote: str
    title: str
    url: str | None
    published: date | None


class SharedForecast(Record):
    key: str
    question: str
    conditional_on: tuple[str, ...]
    as_of: date
    resolves: date
    model: str
    small_model: bool = Field(description="If so, take the numbers as rough")
    scenarios: tuple[ScenarioForecast, ...]
    distribution: Distribution | None
    unit: str | None
    settled: Settled | None
    rationale: tuple[Reason, ...]
    citations: tuple[Citation, ...]
    limits: tuple[str, ...]
    private_sources_withheld: int
    has_pending_decision: bool = Field(description="Its numbers rest on evidence since set aside")


@dataclass(frozen=True)
class SharedPack:
    name: str
    whole: PackFiles
    restrictions: Restrictions
    has_pending_decision: bool

    @classmethod
    def open(cls, name: str, include_private: bool) -> "SharedPack":
        """Opens KEY or KEY:r2, and never a path."""
        key_folder, revision = find_revision(home_of(), name)
        if not verify_pack(key_folder.pack(revision)).verified:  # its problems may quote anything
            raise Refusal(f"The pack of {key_folder.key} does not verify.", "Tell the analyst.")
        whole = PackFiles.opened(key_folder.pack(revision))
        restrictions = restrictions_on(whole, key_folder, revision)
        restrictions = replace(restrictions, include_private=include_private)
        is_pending = bool(pending_decisions(key_folder))
        return cls(f"{key_folder.key}:r{revision}", whole, restrictions, is_pending)

    def forecast(self) -> SharedForecast:
        files = client_files(self.whole, self.restrictions)
        forecast, cited = files.one("forecast.json", Forecast), cited_passages_in(files)
        private = private_source_ids(self.whole) | self.restrictions.private_sources
        return SharedForecast(
            key=self.name,
            **forecast.model_dump(include=set(SharedForecast.model_fields)),
            citations=tuple(
                Citation(
                    claim_id=claim_id,
                    quote=passage.quote,
                    **passage.source.model_dump(include={"title", "url", "published"}),
                )
                for claim_id, passage in cited.items()
            ),
            limits=tuple(note.text for note in files.rows("disclosures.jsonl", Disclosure)),
            private_sources_withheld=0 if self.restrictions.include_private else len(private),
            has_pending_decision=self.has_pending_decision,
        )

    def why(self, scenario: str | None) -> Why:
        return why_in(self.name, client_files(self.whole, self.restrictions), scenario)

    def search(self, text: str, since: date | None, until: date | None) -> list[Hit]:
        """Searches a graph that holds nothing hidden, so that not even the ranking tells of it."""
        if self.restrictions.include_private:
            return exploration.search(self.name, text, since, until)
        return exploration.search_in(self._public_graph(), text, since, until, load_config())

    def _public_graph(self) -> GraphSeedManifest:
        shown, nodes, edges = Redaction(self.whole, self.restrictions).evidence(), [], []
        for claim_id, cited in shown.passages.items():
            source, day = cited.source, dated(cited.source.published)
            nodes.append(node(claim_id, "Claim", cited.quote, **day))
            nodes.append(node(source.source_id, "Source", source.title, **day))
            edges.append(Edge(source=claim_id, relation="QUOTES", target=source.source_id))
        for actor in shown.dossier.actors:
            actor_id = content_id("act", actor.name)  # its usual id is a hash of its fullest name
            nodes.append(node(actor_id, actor.kind.title(), actor.name))
            claim_ids = sorted({*actor.own_claim_ids, *actor.mention_claim_ids})
            edges += [Edge(source=c, relation="MENTIONS", target=actor_id) for c in claim_ids]
        unique = {one.node_id: one for one in nodes}
        return GraphSeedManifest(nodes=tuple(unique.values()), edges=tuple(edges))
