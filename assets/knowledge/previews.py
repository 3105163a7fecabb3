"""What the knowledge assets show in Dagster's UI."""

from assets.engine.previews import Preview, table
from schemas.knowledge import GraphSeedManifest, KnowledgeGraph, Ontology


def ontology(types: Ontology) -> Preview:
    entities = [(entity.name, entity.description) for entity in types.entity_types]
    relations = [(", ".join(r.sources), r.name, ", ".join(r.targets)) for r in types.relation_types]
    return {
        "entity_types": table(["Type", "Description"], entities),
        "relation_types": table(["From", "Relation", "To"], relations),
    }


def graph_seed_manifest(manifest: GraphSeedManifest) -> Preview:
    return {"nodes": len(manifest.nodes), "edges": len(manifest.edges)}


def knowledge_graph(graph: KnowledgeGraph) -> Preview:
    counts = graph.nodes_read_back | graph.edges_read_back
    return {
        "nodes": sum(graph.nodes_read_back.values()),
        "edges": sum(graph.edges_read_back.values()),
        "merged": graph.merged,
        "pruned": graph.pruned,
        "read_back": table(["Type", "Count"], counts.items()),
    }
