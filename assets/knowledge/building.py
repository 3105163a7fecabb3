"""Builds the knowledge graph: the seed, then what the passages add, each read back."""

from assets.knowledge.extraction import extract
from assets.knowledge.resolution import grow
from resources.graph.servers import Graphs
from resources.models.chat import Chat
from resources.models.readers import Readers
from resources.text.plain import plain
from resources.workbench import Workbench
from schemas.knowledge import GraphSeedManifest, KnowledgeGraph, Ontology
from schemas.ledgers import Research


def build_graph(
    seed: GraphSeedManifest,
    ontology: Ontology,
    research: Research,
    graphs: Graphs,
    readers: Readers,
    chat: Chat,
) -> KnowledgeGraph:
    claims = research.cited(node.node_id for node in seed.nodes if node.label == "Claim")
    passages = [(claim, plain(research.passage_of(claim).quote)) for claim in claims]
    extracted = extract(passages, ontology, readers, chat)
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


def is_still_there(graph: KnowledgeGraph, bench: Workbench) -> bool:
    return bench.graphs.holds(graph.contents)
