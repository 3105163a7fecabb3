"""Plans the graph's seed: nodes and edges for the claims, sources, actors and relationships."""

from collections.abc import Iterator
from datetime import date

from schemas.actors import Actor, ActorDossier, Relationship
from schemas.base import content_id
from schemas.knowledge import Edge, GraphSeedManifest, Node, Ontology
from schemas.ledgers import Research
from schemas.stops import Refusal


def plan_seed(ontology: Ontology, dossier: ActorDossier, research: Research) -> GraphSeedManifest:
    items = [
        *_claim_items(dossier, research),
        *(x for actor in dossier.actors for x in _actor_items(actor)),
        *map(_relationship, dossier.relationships),
    ]
    nodes = {item.node_id: item for item in items if isinstance(item, Node)}
    edges = {(x.source, x.relation, x.target): x for x in items if isinstance(x, Edge)}
    _check(list(edges.values()), nodes, ontology)
    return GraphSeedManifest(
        nodes=tuple(nodes[node_id] for node_id in sorted(nodes)),
        edges=tuple(edges[triple] for triple in sorted(edges)),
    )


def _claim_items(dossier: ActorDossier, research: Research) -> Iterator[Node | Edge]:
    of_actors = (c for a in dossier.actors for c in (*a.own_claim_ids, *a.mention_claim_ids))
    claims = dict.fromkeys([*research.on_the_question, *research.cited(of_actors)])
    for rank, claim in enumerate(claims, start=1):
        source = research.source_of(claim)
        day, is_private = dated(source.published), int(research.is_private(claim))
        yield node(claim.claim_id, "Claim", claim.text, rank=rank, is_private=is_private, **day)
        yield node(source.source_id, "Source", source.title, **day)
        yield Edge(source=claim.claim_id, relation="QUOTES", target=source.source_id)


def _actor_items(actor: Actor) -> Iterator[Node | Edge]:
    flags = {"in_cast": int(actor.in_cast or actor.is_chosen), "is_chosen": int(actor.is_chosen)}
    yield node(actor.actor_id, actor.kind.title(), actor.name, tier=actor.tier, **flags)
    for alias in actor.aliases:
        alias_id = content_id("als", actor.actor_id, alias)
        yield node(alias_id, "Alias", alias)
        yield Edge(source=alias_id, relation="ALIAS_OF", target=actor.actor_id)
    for claim_id in actor.own_claim_ids:
        yield Edge(source=actor.actor_id, relation="STATED", target=claim_id)
    for claim_id in actor.mention_claim_ids:
        yield Edge(source=claim_id, relation="MENTIONS", target=actor.actor_id)


def _relationship(link: Relationship) -> Edge:
    about = link.model_dump(mode="json", exclude={"source", "kind", "target"}, exclude_none=True)
    about |= {"claim_ids": " ".join(link.claim_ids), "strength": round(100 * link.strength)}
    relation, about = link.kind.upper(), about | dated(link.since)
    return Edge(source=link.source, relation=relation, target=link.target, properties=about)


def node(node_id: str, label: str, text: str, **properties: str | int) -> Node:
    return Node(node_id=node_id, label=label, properties={"text": text} | properties)


def dated(day: date | None) -> dict[str, str]:
    return {"published": day.isoformat()} if day else {}


def _check(edges: list[Edge], nodes: dict[str, Node], ontology: Ontology) -> None:
    labels = {node_id: found.label for node_id, found in nodes.items()}
    for edge in edges:
        if not ontology.allows(labels.get(edge.source), edge.relation, labels.get(edge.target)):
            raise Refusal(
                f"The edge {edge.source} {edge.relation} {edge.target} does not fit the ontology "
                "and the claims.",
                "Materialize actor_dossier and ontology again.",
            )
