"""Writes a graph and reads it back. Outside text is only ever a parameter."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from schemas.knowledge import Edge, GraphSeedManifest, Node
from schemas.stops import Stop

EVERY_NODE = "Entity"  # a shared label, so that one index finds any node
VECTOR = "vector"  # added for searches, and no part of the manifest
BATCH = 5_000
Fact = tuple[object, ...]


@dataclass(frozen=True)
class Graph:
    _graph: Any

    def query(self, cypher: str, **parameters: object) -> list[Any]:
        return list(self._graph.query(cypher, parameters).result_set)

    def rebuild(self, manifest: GraphSeedManifest) -> None:
        self.query("RETURN 1")  # a graph must exist before it can be deleted
        self._graph.delete()
        self.query(f"CREATE INDEX FOR (n:{EVERY_NODE}) ON (n.node_id)")
        self.query(f"CREATE FULLTEXT INDEX FOR (n:{EVERY_NODE}) ON (n.text)")
        self.add(manifest.nodes, manifest.edges)

    def add(self, nodes: Iterable[Node], edges: Iterable[Edge]) -> None:
        writes: dict[str, list[object]] = defaultdict(list)
        for node in nodes:
            cypher = f"CREATE (n:{EVERY_NODE}:`{node.label}`) SET n = row"
            writes[cypher].append(node.properties | {"node_id": node.node_id})
        for edge in edges:
            cypher = (
                f"MATCH (a:{EVERY_NODE} {{node_id: row[0]}}) "
                f"WITH row, a MATCH (b:{EVERY_NODE} {{node_id: row[1]}}) "
                f"CREATE (a)-[r:`{edge.relation}`]->(b) SET r = row[2]"
            )
            writes[cypher].append([edge.source, edge.target, edge.properties])
        for cypher, rows in writes.items():
            for start in range(0, len(rows), BATCH):
                self.query(f"UNWIND $rows AS row {cypher}", rows=rows[start : start + BATCH])

    def differences(self, manifest: GraphSeedManifest) -> list[str]:
        """The physical readback: every node and edge, with every property."""
        planned = Counter(
            [_fact(n.node_id, n.label, n.properties) for n in manifest.nodes]
            + [
                _fact(f"{e.source} -{e.relation}-> {e.target}", "", e.properties)
                for e in manifest.edges
            ]
        )
        found = self._read_back()
        return [f"missing {fact[0]}" for fact in planned - found] + [
            f"unexpected {fact[0]}" for fact in found - planned
        ]

    def insist_on(self, manifest: GraphSeedManifest) -> None:
        if differences := self.differences(manifest):
            raise Stop(
                f"The graph does not hold what was written to it: {', '.join(differences[:3])}.",
                "Run the key again, and report a bug if it fails the same way.",
            )

    def counts(self) -> tuple[dict[str, int], dict[str, int]]:
        labels = f"MATCH (n) UNWIND labels(n) AS l WITH l WHERE l <> '{EVERY_NODE}'"
        nodes = self.query(f"{labels} RETURN l, count(*) ORDER BY l")
        edges = self.query("MATCH ()-[r]->() RETURN type(r) AS t, count(r) ORDER BY t")
        return dict(nodes), dict(edges)

    def _read_back(self) -> Counter[Fact]:
        found: Counter[Fact] = Counter()
        for labels, properties in self.query("MATCH (n) RETURN labels(n), properties(n)"):
            properties.pop(VECTOR, None)
            label = "+".join(sorted(set(labels) ^ {EVERY_NODE}))
            found[_fact(properties.pop("node_id", ""), label, properties)] += 1
        name = "a.node_id + ' -' + type(r) + '-> ' + b.node_id"
        links = f"MATCH (a)-[r]->(b) RETURN {name}, properties(r)"
        found.update(_fact(link, "", properties) for link, properties in self.query(links))
        return found


def _fact(name: str, label: str, properties: dict[str, Any]) -> Fact:
    return name, label, repr(sorted(properties.items()))
