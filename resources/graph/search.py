"""Hybrid graph search: vector, full-text and neighbour results, merged by reciprocal rank."""

import re
import time
from collections import Counter
from dataclasses import dataclass
from datetime import date

from resources.encoders import Encoders
from resources.graph.contents import EVERY_NODE, VECTOR, Graph
from resources.text.languages import has_chinese
from resources.text.words import content_words

CANDIDATES = 30
NEIGHBOUR_SEEDS = 5  # the top results whose neighbours are also scored
RRF_K = 20
NEIGHBOUR_WEIGHT = 0.25
CHINESE_SHARE = 0.25
MAX_DISTANCE = 0.8  # cosine

_IN_DATE_RANGE = "({0}.published IS NULL OR $since <= {0}.published <= $until)"
_FOUND = f"WHERE n.text IS NOT NULL AND {_IN_DATE_RANGE.format('n')}"
_BEST = f"RETURN n.node_id ORDER BY score, n.node_id LIMIT {CANDIDATES}"
BY_VECTOR = f"""MATCH (n:{EVERY_NODE}) {_FOUND}
WITH n, round(1000 * vec.cosineDistance(n.{VECTOR}, vecf32($vector))) AS score
WHERE score < {1000 * MAX_DISTANCE} {_BEST}"""
BY_WORDS = f"""CALL db.idx.fulltext.queryNodes('{EVERY_NODE}', $words) YIELD node AS n, score AS s
{_FOUND} WITH n, -round(1000 * s) AS score {_BEST}"""
# The full-text index does not tokenize Chinese or Japanese, so match character bigrams.
BY_CHARACTERS = f"""MATCH (n:{EVERY_NODE}) {_FOUND}
WITH n, -size([pair IN $pairs WHERE n.text CONTAINS pair]) AS score WHERE score < 0 {_BEST}"""
BY_NEIGHBOURS = f"""MATCH (hit:{EVERY_NODE})-[link]-(n) {_FOUND} AND hit.node_id IN $ids
AND {_IN_DATE_RANGE.format("link")} WITH n, -count(link) AS score {_BEST}"""


@dataclass(frozen=True)
class Hit:
    node_id: str
    label: str
    text: str
    published: str | None


def search(
    graph: Graph,
    text: str,
    encoders: Encoders,
    since: date | None = None,
    until: date | None = None,
    most: int = 10,
) -> list[Hit]:
    """Returns the best nodes for a text. An undated one, such as an actor, passes any dates."""
    _index_words(graph)
    texts = graph.query(f"MATCH (n:{EVERY_NODE}) WHERE n.text IS NOT NULL RETURN n.text")
    chinese = [found for (found,) in texts if has_chinese(found)]
    if len(chinese) > CHINESE_SHARE * len(texts):  # a stray one is found by its characters
        encoders = encoders.suited_to(*chinese)
    _embed_nodes(graph, encoders)
    dates = {"since": str(since or date.min), "until": str(until or date.max)}
    scores: Counter[str] = Counter()

    def fuse(cypher: str, weight: float = 1, **given: object) -> None:
        for rank, (node_id,) in enumerate(graph.query(cypher, **dates, **given)):
            scores[node_id] += round(1e6 * weight / (RRF_K + rank))

    fuse(BY_VECTOR, vector=list(encoders.embed([text])[0]))
    if words := re.findall(r"[^\W_]{2,}", " ".join(content_words(text))):  # the rest is syntax
        fuse(BY_WORDS, words="|".join(words))
    if pairs := re.findall(r"(?=([\u3040-\u9fff]{2}))", text):
        fuse(BY_CHARACTERS, pairs=pairs)
    seeds = [node_id for node_id, _ in scores.most_common(NEIGHBOUR_SEEDS)]
    fuse(BY_NEIGHBOURS, NEIGHBOUR_WEIGHT, ids=seeds)
    best = [node_id for node_id, _ in scores.most_common(most)]
    rows = graph.query(
        f"MATCH (n:{EVERY_NODE}) WHERE n.node_id IN $ids RETURN n.node_id, "
        f"[l IN labels(n) WHERE l <> '{EVERY_NODE}'][0], n.text, n.published",
        ids=best,
    )
    return sorted((Hit(*row) for row in rows), key=lambda hit: best.index(hit.node_id))


def _index_words(graph: Graph) -> None:
    """Builds the full-text index on first search, and waits for FalkorDB to finish it."""
    states = "CALL db.indexes() YIELD properties, status WHERE 'text' IN properties RETURN status"
    if not graph.query(states):
        graph.query(f"CREATE FULLTEXT INDEX FOR (n:{EVERY_NODE}) ON (n.text)")
    while graph.query(states) != [["OPERATIONAL"]]:
        time.sleep(0.01)


def _embed_nodes(graph: Graph, encoders: Encoders) -> None:
    lacking = f"MATCH (n:{EVERY_NODE}) WHERE n.text IS NOT NULL AND n.{VECTOR} IS NULL"
    texts = dict(graph.query(f"{lacking} RETURN n.node_id, n.text"))
    vectors = encoders.embed(list(texts.values()))
    graph.query(
        f"UNWIND $rows AS row MATCH (n:{EVERY_NODE} {{node_id: row[0]}}) "
        f"SET n.{VECTOR} = vecf32(row[1])",
        rows=[[node_id, list(vector)] for node_id, vector in zip(texts, vectors, strict=True)],
    )
