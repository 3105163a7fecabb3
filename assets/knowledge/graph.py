"""Builds the knowledge graph: the seed, then what the passages add, each read back."""

from assets.engine.run_context import RunContext
from assets.knowledge.extraction import extract
from assets.knowledge.resolution import grow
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
    claims = research.cited(node.node_id for node in seed.nodes if node.label == "Claim")
    passages = [(claim, plain(research.passage_of(claim).quote)) for claim in claims]
    extracted = extract(passages, ontology, encoders, chat)
    whole, merged, pruned = grow(seed, extracted.findings, ontology)
    with graphs.grown(seed, whole) as graph:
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


def is_still_there(graph: KnowledgeGraph, run_context: RunContext) -> bool:
    return run_context.graphs.holds(graph.contents)
