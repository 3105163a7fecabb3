"""Plans every write to the graph before any is made."""

from collections.abc import Iterator
from datetime import date

from assets.knowledge.ontology import label_of
from schemas.actors import Actor, ActorDossier, Relationship
from schemas.base import content_id
from schemas.knowledge import Edge, GraphSeedManifest, Node, Ontology
from schemas.ledgers import Research
from schemas.stops import Refusal


def plan_seed(ontology: Ontology, dossier: ActorDossier, research: Research) -> GraphSeedManifest:
    facts = [
        *_claim_facts(dossier, research),
        *(f for actor in dossier.actors for f in _actor_facts(actor)),
        *map(_relationship, dossier.relationships),
    ]
    nodes = {fact.node_id: fact for fact in facts if isinstance(fact, Node)}
    edges = {(f.source, f.relation, f.target): f for f in facts if isinstance(f, Edge)}
    _check(list(edges.values()), nodes, ontology)
    return GraphSeedManifest(
        nodes=tuple(nodes[node_id] for node_id in sorted(nodes)),
        edges=tuple(edges[triple] for triple in sorted(edges)),
    )


def _claim_facts(dossier: ActorDossier, research: Research) -> Iterator[Node | Edge]:
    of_actors = (
        c for actor in dossier.actors for c in (*actor.own_claim_ids, *actor.mention_claim_ids)
    )
    claims = dict.fromkeys([*research.on_the_question, *research.cited(of_actors)])
    for rank, claim in enumerate(claims, start=1):
        source = research.source_of(claim)
        yield node(
            claim.claim_id,
            "Claim",
            claim.text,
            rank=rank,
            is_private=int(research.is_private(claim)),
            **dated(source.published),
        )
        yield node(source.source_id, "Source", source.title, **dated(source.published))
        yield Edge(source=claim.claim_id, relation="QUOTES", target=source.source_id)


def _actor_facts(actor: Actor) -> Iterator[Node | Edge]:
    yield node(
        actor.actor_id,
        label_of(actor),
        actor.name,
        tier=actor.tier,
        in_cast=int(actor.in_cast or actor.is_chosen),
        is_chosen=int(actor.is_chosen),
    )
    for alias in actor.aliases:
        alias_id = content_id("als", actor.actor_id, alias)
        yield node(alias_id, "Alias", alias)
        yield Edge(source=alias_id, relation="ALIAS_OF", target=actor.actor_id)
    for claim_id in actor.own_claim_ids:
        yield Edge(source=actor.actor_id, relation="STATED", target=claim_id)
    for claim_id in actor.mention_claim_ids:
        yield Edge(source=claim_id, relation="MENTIONS", target=actor.actor_id)


def _relationship(tie: Relationship) -> Edge:
    terms = tie.model_dump(mode="json", exclude={"source", "kind", "target"}, exclude_none=True)
    terms |= {"claim_ids": " ".join(tie.claim_ids), "strength": round(100 * tie.strength)}
    return Edge(
        source=tie.source,
        relation=tie.kind.upper(),
        target=tie.target,
        properties=terms | dated(tie.since),
    )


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
