"""Compiles the actor dossier, in which each dimension has a quoted claim or an accounted gap."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import partial

from assets.research.actors.dimensions import probes
from assets.research.actors.profiles import BY_WORDING, Profiler, Sorting
from assets.research.actors.relationships import (
    relationships_from,
    ties_by_wording,
    ties_of_disagreement,
)
from assets.research.synthesis import judges, texts
from resources.llm.chat import Chat
from resources.storage.store import Store
from schemas.actors import (
    DIMENSIONS,
    FAMILIES,
    Actor,
    ActorDossier,
    Cell,
    Dimension,
    Gap,
    Identity,
    Member,
)
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.intake import Question
from schemas.ledgers import Research


def compile_dossier(
    question: Question, research: Research, is_thorough: bool, store: Store, chat: Chat
) -> ActorDossier:
    actors = {
        m.actor_id: actor for m in research.actor_lane.cast if (actor := _outline(m, research))
    }
    principals = [m for m in research.actor_lane.cast if m.attempts and m.actor_id in actors]
    profiler = Profiler(research, actors, chat)
    sortings: dict[str, Sorting] = {}

    def draft(advice: judges.Advice | None) -> ActorDossier:
        redone = advice.chosen(principals) if advice else principals
        sort = partial(profiler.sort, advice=advice.text if advice else "")
        done = chat.each("Profiling actors", sort, redone)
        sortings.update(zip((member.actor_id for member in redone), done, strict=True))
        profiled = {
            m.actor_id: _profiled(
                actors[m.actor_id], m, sortings[m.actor_id], research, is_thorough
            )
            for m in principals
        }
        return _assembled(question, list((actors | profiled).values()), sortings, research, store)

    return judges.refined(draft, judges.DOSSIER, store, chat) if principals else draft(None)


def _outline(member: Member, research: Research) -> Actor | None:
    """None once every claim that put them in the cast has been rejected."""

    def claim_ids(evidence_ids: Sequence[str]) -> tuple[str, ...]:
        claims = filter(None, map(research.by_passage.get, evidence_ids))
        return tuple(claim.claim_id for claim in claims)

    asked = {claim.claim_id for claim in research.on_the_question}
    position = claim_ids(member.position)
    own = tuple(c for c in claim_ids(member.own) if c in asked or c in position)
    newest_first = sorted(
        position, key=lambda c: research.accepted[c].published or date.min, reverse=True
    )
    actor = Actor(
        **member.model_dump(include=set(Identity.model_fields)),
        own_claim_ids=own,
        mention_claim_ids=claim_ids(member.mentions),
        position_claim_ids=tuple(newest_first),
    )
    return actor if actor.own_claim_ids or actor.mention_claim_ids else None


def _profiled(
    actor: Actor, member: Member, sorting: Sorting, research: Research, is_thorough: bool
) -> Actor:
    def cell(dimension: Dimension) -> Cell:
        if claim_id := sorting.cells.get(dimension):
            speakers = research.speakers_of(research.accepted[claim_id])
            return Cell(claim_id=claim_id, in_own_words=actor.actor_id in speakers)
        return Cell(gap=_gap(member, dimension))

    missing = tuple(
        name for name, parts in FAMILIES.items() if sorting.cells.keys().isdisjoint(parts)
    )
    cells = {dimension: cell(dimension) for dimension in DIMENSIONS}
    return actor.model_copy(
        update={
            "dimensions": cells,
            "missing_families": missing,
            "in_cast": not (is_thorough and missing),
        }
    )


def _gap(member: Member, dimension: Dimension) -> Gap:
    attempts = [attempt for attempt in member.attempts if attempt.dimension == dimension]
    was_found = any(attempt.matched for attempt in attempts)
    return Gap(
        reason="What was found did not hold on review."
        if was_found
        else "No passage that was searched shows it.",
        attempted_queries=tuple(attempt.query for attempt in attempts),
        receipt_ids=member.receipt_ids,
        result_ids=tuple(
            dict.fromkeys(result for attempt in attempts for result in attempt.result_ids)
        ),
        attempt_count=len(attempts),
        exhausted=len(attempts) == sum(probe.dimension == dimension for probe in probes()),
    )


def _assembled(
    question: Question,
    actors: list[Actor],
    sortings: Mapping[str, Sorting],
    research: Research,
    store: Store,
) -> ActorDossier:
    known = {actor.actor_id for actor in actors}
    ties = [
        *ties_of_disagreement(research),
        *ties_by_wording(actors, research),
        *(t for s in sortings.values() for t in s.ties),
    ]
    relationships = relationships_from(
        (tie for tie in ties if {tie.source, tie.target} <= known), research
    )
    text = texts.dossier(question, actors, relationships, research)
    is_by_wording = any(sorting.cells and not sorting.by_model for sorting in sortings.values())
    return ActorDossier(
        actors=tuple(actors),
        relationships=relationships,
        text=store.put(text.encode()),
        scorecards=(),
        disclosures=(*[BY_WORDING] * is_by_wording, *_thinness(actors)),
    )


def _thinness(actors: list[Actor]) -> Iterator[Disclosure]:
    if thin := [actor for actor in actors if actor.missing_families]:
        code = "dossier_thin" if thin[0].in_cast else "dossier_too_thin_to_simulate"
        yield disclosure(code, actors=", ".join(actor.name for actor in thin))
