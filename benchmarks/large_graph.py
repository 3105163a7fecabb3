"""Seeding and reading back a large graph, against a plain batched write of the same."""

import json
import random
import tempfile
import time
from pathlib import Path
from statistics import median

from assets.knowledge.seed import node
from resources.graph.servers import Graphs, start_server
from resources.runtime.processes import processes
from resources.storage.home import Home
from schemas.knowledge import Edge, GraphSeedManifest

NODES, EDGES, BATCH, PAIRS = 10_000, 30_000, 5_000, 3


def large_manifest() -> GraphSeedManifest:
    chance = random.Random(0)
    nodes = [
        node(f"n{n}", "Claim", f"Claim {n} says that ward {n % 97} agrees.") for n in range(NODES)
    ]
    ends = [chance.sample(nodes, 2) for _ in range(EDGES)]
    edges = [Edge(source=a.node_id, relation="QUOTES", target=b.node_id) for a, b in ends]
    return GraphSeedManifest(nodes=tuple(nodes), edges=tuple(edges))


def plain_write(manifest: GraphSeedManifest) -> None:
    writes = {
        "CREATE (n:Claim) SET n = row": [n.properties | {"id": n.node_id} for n in manifest.nodes],
        "MATCH (a:Claim {id: row[0]}) WITH row, a MATCH (b:Claim {id: row[1]}) "
        "CREATE (a)-[:QUOTES]->(b)": [[edge.source, edge.target] for edge in manifest.edges],
    }
    with processes() as children:
        graph = start_server(children).select_graph("plain")
        graph.query("CREATE INDEX FOR (n:Claim) ON (n.id)")
        for cypher, rows in writes.items():
            for start in range(0, len(rows), BATCH):
                graph.query(f"UNWIND $rows AS row {cypher}", {"rows": rows[start : start + BATCH]})


def seed_and_read_back(manifest: GraphSeedManifest) -> None:
    with tempfile.TemporaryDirectory() as home, Graphs(Home(Path(home))).open(manifest):
        pass


def main() -> None:
    manifest = large_manifest()
    seconds: dict[str, list[float]] = {}
    for way in (plain_write, seed_and_read_back) * PAIRS:
        started = time.perf_counter()
        way(manifest)
        seconds.setdefault(way.__name__, []).append(round(time.perf_counter() - started, 2))
    plain, ours = map(median, seconds.values())
    print(json.dumps({**seconds, "ratio": round(ours / plain, 2)}, indent=2))


if __name__ == "__main__":
    main()
