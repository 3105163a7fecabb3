"""Writes a graph and verifies it by reading it back. Outside text is always a parameter."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from schemas.knowledge import Edge, GraphSeedManifest, Node
from schemas.stops import Stop

EVERY_NODE = "Entity"  # a shared label, so that one index finds any node
VECTOR = "vector"  # added for searches, and no part of the manifest
BATCH = 5_000
# Separators, which are random so that no text can hold them.
_CELL, _ROW = (f"<{secrets.token_hex(4)}>" for _ in range(2))
_ENDS = (
    f"MATCH (a:{EVERY_NODE} {{node_id: row[0]}}) "
    f"WITH row, a MATCH (b:{EVERY_NODE} {{node_id: row[1]}})"
)
# The client is slow to send and parse many small values, so they travel as lines of one string.
_NAMES = f"WITH *, list.sort([k IN keys(x) WHERE NOT k IN ['node_id', '{VECTOR}']]) AS names"
_CELLS = "[k IN names | k + '=' + left(typeOf(x[k]), 1) + coalesce(toStringOrNull(x[k]), '')]"
_NODE = "[coalesce(x.node_id, '')] + list.sort(labels(x))"
_EDGE = "[coalesce(a.node_id, '') + ' -' + type(x) + '-> ' + coalesce(b.node_id, '')]"


@dataclass(frozen=True)
class Graph:
    _graph: Any

    def query(self, cypher: str, **parameters: object) -> list[Any]:
        return list(self._graph.query(cypher, parameters).result_set)

    def rebuild(self, manifest: GraphSeedManifest) -> None:
        self.query("RETURN 1")  # a graph must exist before it can be deleted
        self._graph.delete()
        self.query(f"CREATE INDEX FOR (n:{EVERY_NODE}) ON (n.node_id)")
        self.add(manifest.nodes, manifest.edges)

    def add(self, nodes: Iterable[Node], edges: Iterable[Edge]) -> None:
        writes: dict[str, list[object]] = defaultdict(list)
        for node in nodes:
            cypher = f"CREATE (n:{EVERY_NODE}:`{node.label}`) SET n = row"
            writes[cypher].append(node.properties | {"node_id": node.node_id})
        plain: dict[str, list[str]] = defaultdict(list)
        for edge in edges:
            if edge.properties:
                cypher = f"{_ENDS} CREATE (a)-[r:`{edge.relation}`]->(b) SET r = row[2]"
                writes[cypher].append([edge.source, edge.target, edge.properties])
            else:
                plain[edge.relation].append(edge.source + _CELL + edge.target)
        for cypher, rows in writes.items():
            for start in range(0, len(rows), BATCH):
                self.query(f"UNWIND $rows AS row {cypher}", rows=rows[start : start + BATCH])
        for relation, lines in plain.items():
            pairs = f"UNWIND split($lines, '{_ROW}') AS line WITH split(line, '{_CELL}') AS row"
            self.query(f"{pairs} {_ENDS} CREATE (a)-[:`{relation}`]->(b)", lines=_ROW.join(lines))

    def is_empty(self) -> bool:
        return not self.query("MATCH (n) RETURN 1 LIMIT 1")

    def differences(self, manifest: GraphSeedManifest) -> list[str]:
        """Reads back every node, edge and property, and lists those that differ."""
        planned: Counter[str] = Counter()
        for node in manifest.nodes:
            planned[_line([node.node_id, *sorted([EVERY_NODE, node.label])], node.properties)] += 1
        for e in manifest.edges:
            planned[_line([f"{e.source} -{e.relation}-> {e.target}"], e.properties)] += 1
        found = Counter([*self._lines("(x)", _NODE), *self._lines("(a)-[x]->(b)", _EDGE)])
        if found.items() == planned.items():
            return []
        missing = [f"missing {line.partition(_CELL)[0]}" for line in planned - found]
        return missing + [f"unexpected {line.partition(_CELL)[0]}" for line in found - planned]

    def verify(self, manifest: GraphSeedManifest) -> None:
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

    def _lines(self, pattern: str, heading: str) -> list[str]:
        lines = f"string.join(collect(string.join({heading} + {_CELLS}, '{_CELL}')), '{_ROW}')"
        ((joined,),) = self.query(f"MATCH {pattern} {_NAMES} RETURN {lines}")
        return str(joined).split(_ROW) if joined else []


def _line(heading: list[str], properties: Mapping[str, str | int]) -> str:
    """Serialises a node or an edge as it is read back: each value after its type's initial."""
    for name in sorted(properties):
        value = properties[name]
        heading.append(f"{name}={'S' if isinstance(value, str) else 'I'}{value}")
    return _CELL.join(heading)
