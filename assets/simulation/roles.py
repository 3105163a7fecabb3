"""Builds each simulated actor's knowledge and system message from the claims, with no model."""

from collections.abc import Iterable
from datetime import date

from resources.llm.prompts import Prompt
from schemas.actors import Actor, ActorDossier
from schemas.forks import ForkOverlay
from schemas.ledgers import Research
from schemas.research import Claim
from schemas.simulation import ActorCast, ActorContext, ActorRoles, Role

PROMPT = Prompt.beside(__file__, "role")
CLAIMS_PER_ROLE = 4
SECRETS_PER_ROLE = 2
SHARED_CLAIMS = 3


def compile_roles(
    cast: ActorCast, dossier: ActorDossier, research: Research, overlay: ForkOverlay
) -> ActorRoles:
    if cast.not_run:
        return ActorRoles(not_run=cast.not_run)
    actors = {actor.actor_id: actor for actor in dossier.actors}
    contexts = [_context(actors[actor_id], research) for actor_id in cast.actor_ids]
    shared = [c for c in research.on_the_question if _is_common_knowledge(c, research)]
    shared = shared[:SHARED_CLAIMS]
    return ActorRoles(
        contexts=tuple(contexts),
        brief=tuple(claim.claim_id for claim in shared),
        roles=tuple(_role(actors[c.actor_id], c, shared, research, overlay) for c in contexts),
    )


def _is_common_knowledge(claim: Claim, research: Research) -> bool:
    source = research.source_of(claim)
    is_published = bool(source.url or source.publisher) and not research.is_private(claim)
    return is_published and claim.kind == "factual"


def _context(actor: Actor, research: Research) -> ActorContext:
    own, about = research.cited(actor.own_claim_ids), research.cited(actor.mention_claim_ids)
    return ActorContext(
        actor_id=actor.actor_id,
        public=[c.claim_id for c in (*own, *about) if not research.is_private(c)],
        known=[c.claim_id for c in own if research.is_private(c)],
        modeller_only=[c.claim_id for c in about if research.is_private(c)],
        gaps=[name for name, cell in actor.dimensions.items() if cell.gap],
    )


def _role(
    actor: Actor, context: ActorContext, shared: list[Claim], research: Research, fork: ForkOverlay
) -> Role:
    own = [claim_id for claim_id in context.public if claim_id in actor.own_claim_ids]
    own.sort(key=lambda claim_id: claim_id not in actor.position_claim_ids)
    record = _newest_first(research.cited((own or context.public)[:CLAIMS_PER_ROLE]))
    secrets = _newest_first(research.cited(context.known[:SECRETS_PER_ROLE]))
    changes = [change.text for change in fork.changes if change.actor_id == actor.actor_id]
    (message,) = PROMPT.messages(
        actor=actor, brief=shared, record=record, secrets=secrets, changes=changes, is_own=bool(own)
    )
    return Role(
        actor_id=actor.actor_id,
        name=actor.name,
        claim_ids=tuple(claim.claim_id for claim in (*record, *secrets)),
        statements=(*changes, *(claim.text for claim in record)),
        secrets=tuple(claim.text for claim in secrets),
        in_own_words=bool(own),
        system_message=message.content,
    )


def _newest_first(claims: Iterable[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: claim.published or date.min, reverse=True)
