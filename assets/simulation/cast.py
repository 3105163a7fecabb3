"""Chooses which actors to simulate."""

from resources.encoders import Encoders
from resources.graph.contents import Graph
from resources.graph.search import search
from schemas.actors import LAST_PRINCIPAL_TIER
from schemas.forks import ForkOverlay
from schemas.intake import Question
from schemas.simulation import ActorCast

NO_ROLES = "The evidence says too little of any actor to give them a role."
# An actor's own words weigh more than a mention, and a highly ranked claim more than a minor one.
# One who is known only from private sources is left out, since the others would see the name.
BY_WEIGHT = """
MATCH (actor)-[link:STATED|MENTIONS]-(claim:Claim)
WHERE actor.tier <= $tier AND actor.in_cast = 1
WITH actor, claim, CASE type(link) WHEN 'STATED' THEN 3.0 ELSE 1.0 END AS voice,
    CASE WHEN claim.node_id IN $hits THEN 2.0 ELSE 1.0 END AS bearing
WITH actor, round(1000 * sum(voice * bearing / (claim.rank + 4))) AS weight,
    min(claim.is_private) AS is_unknown
WHERE is_unknown = 0
RETURN actor.node_id ORDER BY actor.is_chosen DESC, weight DESC, actor.node_id
"""


def choose_cast(
    graph: Graph, question: Question, overlay: ForkOverlay, size: int, encoders: Encoders
) -> ActorCast:
    """The actors with most weight on the question, and always any whom a fork changes."""
    hits = search(graph, question.with_options, encoders, until=question.as_of)
    rows = graph.query(BY_WEIGHT, tier=LAST_PRINCIPAL_TIER, hits=[hit.node_id for hit in hits])
    ranked = [actor_id for (actor_id,) in rows]
    missing = [c.actor_id for c in overlay.changes if c.actor_id not in ranked[:size]]
    if cast := [*dict.fromkeys([*ranked[: max(size - len(missing), 0)], *missing])]:
        return ActorCast(actor_ids=tuple(cast))
    return ActorCast(not_run=NO_ROLES)
