"""Entity resolution: maps each extracted name to one node, and prunes the rarely mentioned."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from assets.knowledge.extraction import Finding, Named
from assets.knowledge.ontology import ACTORS, RECORDS
from assets.knowledge.seed import dated, node
from schemas.base import content_id
from schemas.knowledge import Edge, GraphSeedManifest, Node, Ontology

MIN_MENTIONS = 2  # of an entity that is in no fact
_IGNORED_WORDS = {"the", "of", "and", "for", "s", "inc", "ltd", "plc", "corp", "mr", "ms", "dr"}


@dataclass
class Entities:
    by_name: dict[tuple[str, ...], Node] = field(default_factory=dict)
    merged: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, seed: GraphSeedManifest) -> "Entities":
        nodes = {found.node_id: found for found in seed.nodes}
        named = [(found, found) for found in seed.nodes if found.label in ACTORS]
        aliases = [edge for edge in seed.edges if edge.relation == "ALIAS_OF"]
        named += [(nodes[edge.source], nodes[edge.target]) for edge in aliases]
        return cls({_words(str(name.properties["text"])): actor for name, actor in reversed(named)})

    def resolve(self, named: Named) -> Node:
        """The node with the same words, or the only one that they abbreviate, or a new one."""
        words = _words(named.name)
        if words not in self.by_name:
            longer = {
                found.node_id: found
                for full, found in self.by_name.items()
                if len(full) > len(words) and _is_short_for(words, full, found)
            }
            new = node(content_id("ent", words), named.type, named.name)
            self.by_name[words] = longer.popitem()[1] if len(longer) == 1 else new
        if self.by_name[words].properties["text"] != named.name:
            self.merged.add(named.name)
        return self.by_name[words]


def extend_seed(
    seed: GraphSeedManifest, findings: Sequence[Finding], ontology: Ontology
) -> tuple[GraphSeedManifest, int, int]:
    """Adds the findings to the seed. Also returns how many names were merged and items pruned."""
    types = {kind.name for kind in ontology.entity_types} - set(RECORDS)
    names = {end for f in findings for end in (f.source, f.target) if end and end.type in types}
    entities = Entities.of(seed)
    longest_first = sorted(names, key=lambda named: (-len(named.name), named.name, named.type))
    resolved = {named: entities.resolve(named) for named in longest_first if _words(named.name)}
    facts = [_edge(found, resolved, ontology) for found in findings if found.relation]
    in_facts = {end for fact in facts if fact for end in (fact.source, fact.target)}
    new = {found.node_id: found for found in resolved.values() if found not in seed.nodes}
    ends = [(f.claim.claim_id, end) for f in findings for end in (f.source, f.target) if end]
    mentions = sorted({(c, resolved[end].node_id) for c, end in ends if end in resolved})
    counts = Counter(node_id for _, node_id in mentions)
    kept = sorted(n for n in new if n in in_facts or counts[n] >= MIN_MENTIONS)
    edges = [Edge(source=a, relation="MENTIONS", target=b) for a, b in mentions if b in kept]
    edges += {fact.digest: fact for fact in facts if fact}.values()
    whole = GraphSeedManifest(nodes=(*seed.nodes, *map(new.get, kept)), edges=(*seed.edges, *edges))
    return whole, len(entities.merged), len(new) - len(kept) + facts.count(None)


def _edge(finding: Finding, resolved: dict[Named, Node], ontology: Ontology) -> Edge | None:
    """The edge for a fact, or None if it joins no two entities that the ontology allows."""
    claim, relation = finding.claim, finding.relation
    source, target = resolved.get(finding.source), finding.target and resolved.get(finding.target)
    if not (source and target and source != target and relation):
        return None
    if not ontology.allows(source.label, relation, target.label):
        return None
    about = {"claim_id": claim.claim_id, "evidence_id": claim.evidence_ids[0]}
    about |= dated(claim.published)
    return Edge(source=source.node_id, relation=relation, target=target.node_id, properties=about)


def _is_short_for(short: tuple[str, ...], full: tuple[str, ...], entity: Node) -> bool:
    is_surname = entity.label == "Person" and full[-len(short) :] == short
    return is_surname or "".join(short) == "".join(word[0] for word in full)


def _words(name: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"\w+", name.casefold()) if word not in _IGNORED_WORDS)
