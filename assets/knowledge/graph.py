"""Builds the knowledge graph in FalkorDB: the seed, then the entities and facts extracted."""

from assets.engine.run_context import RunContext
from assets.knowledge.entity_resolution import extend_seed
from assets.knowledge.methods import methods_for
from resources.encoders import Encoders
from resources.graph.servers import Graphs
from resources.llm.chat import Chat
from resources.text.plain import plain
from schemas.knowledge import GraphSeedManifest, KnowledgeGraph, Ontology
from schemas.ledgers import Research


def build_graph(
    seed: GraphSeedManifest,
    ontology: Ontology,
    research: Research,
    graphs: Graphs,
    encoders: Encoders,
    chat: Chat,
) -> KnowledgeGraph:
    ranks = {n.node_id: int(n.properties["rank"]) for n in seed.nodes if n.label == "Claim"}
    claims = research.cited(sorted(ranks, key=ranks.__getitem__))
    passages = [(claim, plain(research.passage_of(claim).quote)) for claim in claims]
    extracted = methods_for(chat.route.model).extract(passages, ontology, encoders, chat)
    whole, merged, pruned = extend_seed(seed, extracted.findings, ontology)
    with graphs.build_in_stages(seed, whole) as graph:
        nodes, edges = graph.counts()
    return KnowledgeGraph(
        seed_digest=seed.digest,
        contents=whole,
        merged=merged,
        pruned=pruned + extracted.ungrounded,
        nodes_read_back=nodes,
        edges_read_back=edges,
        disclosures=extracted.disclosures,
    )


def graph_still_exists(graph: KnowledgeGraph, run_context: RunContext) -> bool:
    return run_context.graphs.holds(graph.contents)
