"""Compiles the actor dossier: for each dimension, a quote or the record of a failed search."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from assets.research.actors.dimensions import dimension_searches
from assets.research.actors.profiles import ActorProfile, ModelProfiler, profile_as_matched
from assets.research.actors.relationships import (
    StatedRelation,
    disagreements,
    is_involved,
    relationships_from,
)
from assets.research.synthesis import judges, texts
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.storage.store import Store
from schemas.actors import (
    DIMENSIONS,
    POSITION_STATEMENTS,
    Actor,
    ActorDossier,
    Cell,
    Dimension,
    Gap,
    Identity,
    Member,
    families_without,
)
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.intake import Question
from schemas.ledgers import Research
from schemas.research import Claim

ACTORS_PER_CALL = 8
REJECTED = "What was found did not hold on review."
NOT_FOUND = "No passage that was searched shows it."


@dataclass(frozen=True)
class DossierBuilder:
    """Builds the dossier from a profile of each principal actor."""

    question: Question
    research: Research
    is_thorough: bool  # if so, an actor with a thin profile is not simulated
    store: Store

    @cached_property
    def actors(self) -> dict[str, Actor]:
        actors = (_without_profile(m, self.research) for m in self.research.actor_lane.cast)
        return {a.actor_id: a for a in actors if a.own_claim_ids or a.mention_claim_ids}

    @property
    def principals(self) -> list[Member]:
        cast = self.research.actor_lane.cast
        return [member for member in cast if member.attempts and member.actor_id in self.actors]

    def build(self, profiles: Mapping[str, ActorProfile], *notes: Disclosure) -> ActorDossier:
        profiled = {m.actor_id: self._profiled(m, profiles[m.actor_id]) for m in self.principals}
        actors, research = list((self.actors | profiled).values()), self.research
        stated = [*disagreements(research), *_relations_in_lane(research)]
        stated += [relation for profile in profiles.values() for relation in profile.relations]
        known = [r for r in stated if r.source in self.actors and r.target in self.actors]
        relationships = relationships_from(known, research)
        text = texts.dossier(self.question, actors, relationships, research)
        return ActorDossier(
            actors=tuple(actors),
            relationships=tuple(relationships),
            text=self.store.put(text.encode()),
            scorecards=(),
            disclosures=(*notes, *_thinness(actors)),
        )

    def _profiled(self, member: Member, profile: ActorProfile) -> Actor:
        def cell(dimension: Dimension) -> Cell:
            if claim_id := profile.claim_ids.get(dimension):
                speakers = self.research.speakers_of(self.research.accepted[claim_id])
                return Cell(claim_id=claim_id, in_own_words=member.actor_id in speakers)
            return Cell(gap=_gap(member, dimension))

        cells = {dimension: cell(dimension) for dimension in DIMENSIONS}
        missing = families_without(profile.claim_ids)
        in_cast = not (self.is_thorough and missing)
        changes = {"dimensions": cells, "missing_families": missing, "in_cast": in_cast}
        if profile.position:
            changes["position_claim_ids"] = _position(profile.position, member, self.research)
        return self.actors[member.actor_id].model_copy(update=changes)


def dossier_by_wording(builder: DossierBuilder, chat: Chat) -> ActorDossier:
    """Profiles the actors from what the NLI model matched in the lane, with no judge."""
    profiles = {m.actor_id: profile_as_matched(m, builder.research) for m in builder.principals}
    if any(profile.claim_ids for profile in profiles.values()):
        return builder.build(profiles, disclosure("dimensions_by_wording"))
    return builder.build(profiles)


def dossier_by_model(builder: DossierBuilder, chat: Chat) -> ActorDossier:
    """Has the model profile the actors, and the judge score the result.

    Weak profiles are redone only in thorough research, where the judge can block the run.
    """
    profiles: dict[str, ActorProfile] = {}

    def draft(advice: judges.Advice) -> ActorDossier:
        if builder.is_thorough or not profiles:
            profiles.update(_profiles(builder, advice, chat))
        if unsorted := [m for m in builder.principals if m.actor_id not in profiles]:
            note = disclosure("actors_unprofiled", actors=len(unsorted))
            return builder.build(profiles | {m.actor_id: ActorProfile() for m in unsorted}, note)
        return builder.build(profiles)

    if not builder.principals:
        return builder.build({})
    return judges.refined(draft, judges.DOSSIER, builder.store, chat)


def _profiles(
    builder: DossierBuilder, advice: judges.Advice, chat: Chat
) -> dict[str, ActorProfile]:
    """The profiles that the advice asks for, except those for which no reply was valid."""
    members = advice.chosen(builder.principals)
    profiler = ModelProfiler(builder.question, builder.actors, builder.research, advice.text, chat)

    def profile(batch: list[Member]) -> dict[str, ActorProfile]:
        with suppress(Unusable):
            return profiler.profiles(batch)
        return {}

    batches = [members[n : n + ACTORS_PER_CALL] for n in range(0, len(members), ACTORS_PER_CALL)]
    done = chat.each("Profiling actors", profile, batches)
    return {actor_id: found for batch in done for actor_id, found in batch.items()}


def _without_profile(member: Member, research: Research) -> Actor:
    """The member as an actor, with the accepted claims in place of their passages."""

    def claims(evidence_ids: Sequence[str]) -> list[Claim]:
        return list(filter(None, map(research.by_passage.get, evidence_ids)))

    position = claims(member.position)
    own = [claim for claim in claims(member.own) if claim.key_question_id or claim in position]
    return Actor(
        **member.model_dump(include=set(Identity.model_fields)),
        own_claim_ids=tuple(claim.claim_id for claim in own),
        mention_claim_ids=tuple(claim.claim_id for claim in claims(member.mentions)),
        position_claim_ids=_position(position, member, research),
    )


def _position(claims: list[Claim], member: Member, research: Research) -> tuple[str, ...]:
    """The first claims that are by the actor or name them, the newest first."""
    theirs = [c for c in claims if is_involved(member, c, research)][:POSITION_STATEMENTS]
    newest = sorted(theirs, key=lambda claim: claim.published or date.min, reverse=True)
    return tuple(claim.claim_id for claim in newest)


def _relations_in_lane(research: Research) -> Iterator[StatedRelation]:
    for found in research.actor_lane.relations:
        if claim := research.by_passage.get(found.evidence_id):
            yield StatedRelation(found.source, found.kind, found.target, claim.claim_id)


def _gap(member: Member, dimension: Dimension) -> Gap:
    attempts = [attempt for attempt in member.attempts if attempt.dimension == dimension]
    return Gap(
        reason=REJECTED if any(attempt.matched for attempt in attempts) else NOT_FOUND,
        attempted_queries=tuple(attempt.query for attempt in attempts),
        receipt_ids=member.receipt_ids,
        result_ids=tuple(dict.fromkeys(result for a in attempts for result in a.result_ids)),
        attempt_count=len(attempts),
        exhausted=len(attempts) == sum(s.dimension == dimension for s in dimension_searches()),
    )


def _thinness(actors: list[Actor]) -> Iterator[Disclosure]:
    if thin := [actor for actor in actors if actor.missing_families]:
        code = "dossier_thin" if thin[0].in_cast else "dossier_too_thin_to_simulate"
        yield disclosure(code, actors=", ".join(actor.name for actor in thin))
