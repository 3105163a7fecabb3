"""The knowledge assets."""

from functools import partial

from assets.engine.decorators import artifact
from assets.knowledge import extraction, previews
from assets.knowledge.graph import build_graph, graph_still_exists
from assets.knowledge.methods import calls_of, methods_for
from assets.knowledge.ontology import PROMPT
from assets.knowledge.seed import plan_seed
from resources.encoders import Encoders
from resources.graph.servers import Graphs
from resources.llm.chat_models import ChatModels
from schemas.actors import ActorDossier
from schemas.gates import Handoff
from schemas.intake import Question, ResearchSettings
from schemas.knowledge import GraphSeedManifest, KnowledgeGraph, Ontology
from schemas.ledgers import Research


@artifact(
    previews.ontology,
    files=[PROMPT.path],
    likely_calls=partial(calls_of, "ontology"),
    after_gate="evidence",
)
def ontology(
    question: Question,
    research_gate: Handoff,
    research_settings: ResearchSettings,
    models: ChatModels,
) -> Ontology:
    """The types of entity and relation that the graph may hold, designed for the question."""
    return methods_for(research_settings.model).ontology(question, models[research_settings.model])


@artifact(previews.graph_seed_manifest)
def graph_seed_manifest(
    ontology: Ontology, actor_dossier: ActorDossier, research: Research
) -> GraphSeedManifest:
    """The graph's first nodes and edges: the actors, claims, sources and relationships."""
    return plan_seed(ontology, actor_dossier, research)


@artifact(
    previews.knowledge_graph,
    files=[extraction.PROMPT.path],
    still_holds=graph_still_exists,
    likely_calls=partial(calls_of, "knowledge_graph"),
)
def knowledge_graph(
    graph_seed_manifest: GraphSeedManifest,
    ontology: Ontology,
    research: Research,
    research_settings: ResearchSettings,
    graphs: Graphs,
    encoders: Encoders,
    models: ChatModels,
) -> KnowledgeGraph:
    """The seed and the facts extracted from its passages, written to FalkorDB and read back."""
    chat = models[research_settings.model]
    return build_graph(graph_seed_manifest, ontology, research, graphs, encoders, chat)
