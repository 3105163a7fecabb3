"""The knowledge graph: its ontology, its nodes and edges, and the counts read back from it."""

from typing import Annotated

from pydantic import Field

from schemas.base import Artifact, Digest, Record

# Labels and edge types cannot be Cypher parameters, so their form keeps them from being code.
TypeName = Annotated[str, Field(pattern=r"^[A-Z][A-Za-z_]{0,39}$")]
Properties = dict[Annotated[str, Field(pattern=r"^[a-z_]+$")], str | int]


class EntityType(Record):
    name: TypeName
    description: str


class RelationType(Record):
    name: TypeName
    description: str
    sources: tuple[TypeName, ...]
    targets: tuple[TypeName, ...]
    is_extracted: bool = Field(default=False, description="Read from passages, and not seeded")


class Ontology(Artifact):
    entity_types: tuple[EntityType, ...]
    relation_types: tuple[RelationType, ...]

    def allows(self, source: str | None, relation: str, target: str | None) -> bool:
        return any(
            kind.name == relation and source in kind.sources and target in kind.targets
            for kind in self.relation_types
        )


class Node(Record):
    node_id: str
    label: TypeName
    properties: Properties = Field(description="`text` is searched; `published` dates it")


class Edge(Record):
    source: str
    relation: TypeName
    target: str
    properties: Properties = Field(default_factory=dict)


class GraphSeedManifest(Artifact):
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]


class KnowledgeGraph(Artifact):
    seed_digest: Digest
    contents: GraphSeedManifest = Field(description="The seed, and what was read from the passages")
    merged: int = Field(description="Names that proved to be another entity's")
    pruned: int = Field(description="Entities and facts that were dropped")
    nodes_read_back: dict[str, int]
    edges_read_back: dict[str, int]
