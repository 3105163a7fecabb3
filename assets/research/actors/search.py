"""The actor lane: finds the cast, and each principal's passages on their position and profile."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from assets.research.actors.attempts import attempts_by_nli, attempts_for_model
from assets.research.actors.cast import cast_by_encoders
from assets.research.actors.decisions import chosen_cast
from assets.research.actors.disputes import disputed_passages
from assets.research.actors.model_cast import cast_by_model
from assets.research.actors.passage_pool import ActorPassages, PassagePool
from assets.research.actors.references import name_pattern
from assets.research.actors.relationships import relations_by_nli
from assets.research.candidates import Candidate
from assets.research.passage_index import PassageIndex
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.text.languages import has_chinese
from schemas.actors import LAST_PRINCIPAL_TIER, ActorLane, Attempt, Member
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.lanes import Lanes
from schemas.ledgers import Decisions
from schemas.research import Evidence, KeyQuestion, Passage, SourceLedger

ACTOR_PROMPTS = sorted(Path(__file__).with_name("prompts").iterdir())
PROFILES_PER_CAST_CALL = 5  # the call that names the actors is sent as much as this many profiles
BACKGROUND_PASSAGES = 200  # the most relevant, which are searched for what each actor can do

CastFinder = Callable[[list[Passage]], list[Member]]
DimensionFinder = Callable[[ActorPassages, list[Candidate]], Iterator[Attempt]]


@dataclass(frozen=True)
class ActorInputs:
    index: PassageIndex
    ledger: SourceLedger
    evidence: Evidence
    lanes: Lanes
    outlook: KeyQuestion  # the key question that asks what will happen
    decisions: Decisions
    principals: int  # how many actors to profile

    @property
    def profile_characters(self) -> int:
        """How much a model reads on each principal: 900 at `quick`, and 2,250 at `standard`."""
        return min(450 * (self.principals - 3), 5_000)


def actors_by_model(inputs: ActorInputs, chat: Chat) -> ActorLane:
    """The model names the actors. If it cannot, the encoders do, and that is disclosed."""
    question, size = inputs.index.shortlist.question, inputs.profile_characters
    limits = inputs.principals, PROFILES_PER_CAST_CALL * size
    find_cast = partial(cast_by_model, question, inputs.ledger, *limits, chat)
    find_dimensions = partial(attempts_for_model, size)
    try:
        return _lane(inputs, find_cast, find_dimensions, [])
    except Unusable:
        return _lane_by_encoders(inputs, find_dimensions)


def actors_by_encoders(inputs: ActorInputs, chat: Chat) -> ActorLane:
    """The NER and NLI models find the actors, their dimensions and their relations."""
    lane = _lane_by_encoders(inputs, attempts_by_nli)
    passages = [*inputs.evidence.passages, *lane.passages]
    relations = tuple(relations_by_nli(lane.cast, passages, inputs.index.encoders))
    return lane.model_copy(update={"relations": relations})


def _lane_by_encoders(inputs: ActorInputs, find_dimensions: DimensionFinder) -> ActorLane:
    index, notes = inputs.index, [disclosure("actors_by_encoders")]
    if has_chinese(*(passage.quote for passage in inputs.evidence.passages)):
        notes.append(disclosure("names_by_dictionary"))
    question = index.shortlist.question
    by_relevance = sorted(index.relevance, key=index.relevance.__getitem__, reverse=True)
    background = [p.text for p in by_relevance[:BACKGROUND_PASSAGES] if not p.is_heading]
    find_cast = partial(
        cast_by_encoders,
        question,
        inputs.ledger,
        index.store,
        index.encoders,
        background=background,
    )
    return _lane(inputs, find_cast, find_dimensions, notes)


def _lane(
    inputs: ActorInputs,
    find_cast: CastFinder,
    find_dimensions: DimensionFinder,
    notes: list[Disclosure],
) -> ActorLane:
    index = inputs.index
    cast, added, decided = chosen_cast(find_cast, index, inputs.evidence, inputs.decisions)
    cast = _with_at_most(inputs.principals, cast)
    pool = PassagePool(index, inputs.ledger, [*inputs.evidence.passages, *added], cast)
    principals = [ActorPassages(m, pool) for m in cast if m.tier <= LAST_PRINCIPAL_TIER]
    disputed = disputed_passages([passages.latest() for passages in principals], index.encoders)
    members = {member.actor_id: member for member in cast}
    found: dict[str, Candidate] = {}
    for passages in principals:
        actor, position = passages.actor, passages.position(inputs.outlook)
        attempts = tuple(find_dimensions(passages, position))
        position += [passage for passage in disputed if passage in passages.own]
        wanted = {*(p.evidence_id for p in position), *(attempt.matched for attempt in attempts)}
        used = [passage for passage in passages.scores if passage.evidence_id in wanted]
        found |= {passage.evidence_id: passage for passage in used}
        spoken = [passage.evidence_id for passage in used if passage in passages.own]
        changes = {
            "own": tuple(dict.fromkeys([*actor.own, *spoken])),
            "position": tuple(dict.fromkeys(passage.evidence_id for passage in position)),
            "attempts": attempts,
            "receipt_ids": _receipt_ids(actor, inputs.lanes),
        }
        members[actor.actor_id] = actor.model_copy(update=changes)
    known = {passage.evidence_id for passage in pool.quoted}
    added += [index.as_passage(p) for p in found.values() if p.evidence_id not in known]
    return ActorLane(
        cast=tuple(members.values()), passages=tuple(added), disclosures=(*decided, *notes)
    )


def _with_at_most(principals: int, cast: list[Member]) -> list[Member]:
    """Moves the principals beyond that number down to tier 3, except those the analyst chose."""
    surplus = [m for m in cast if m.tier <= LAST_PRINCIPAL_TIER and not m.is_chosen][principals:]
    minor = {"tier": LAST_PRINCIPAL_TIER + 1}
    members = [member.model_copy(update=minor) if member in surplus else member for member in cast]
    return sorted(members, key=lambda member: member.tier)


def _receipt_ids(member: Member, lanes: Lanes) -> tuple[str, ...]:
    named = name_pattern(member)
    searches = [s for s in lanes.searches if s.lane == "actors" and named.search(s.query)]
    return tuple(receipt_id for search in searches for receipt_id in search.receipt_ids)
