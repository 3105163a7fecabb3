"""The actors: who they are, what was found on each of 17 dimensions, and how they are related."""

from collections.abc import Collection, Sequence
from datetime import date
from operator import not_
from typing import Literal, TypeVar, get_args

from pydantic import Field

from schemas.base import Artifact, Record
from schemas.gates import Judged
from schemas.research import Passage, SourceTier
from schemas.stops import BadInput

LAST_PRINCIPAL_TIER = 2
POSITION_STATEMENTS = 2

ActorKind = Literal["person", "organization"]
ActorRole = Literal["decider", "party", "influencer"]
Dimension = Literal[
    "identity_history",
    "values_worldview",
    "incentives",
    "motivations",
    "capabilities",
    "constraints",
    "current_actions",
    "future_plans",
    "investments_capital_allocation",
    "decision_rights_process_triggers",
    "likely_actions",
    "red_lines",
    "operational_preferences",
    "alliances",
    "opponents_competitors",
    "track_record",
    "knowledge_state",
]
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
FAMILIES: dict[str, tuple[Dimension, ...]] = {
    "identity_history": ("identity_history",),
    "incentives_motivations_values": ("values_worldview", "incentives", "motivations"),
    "capabilities_constraints": ("capabilities", "constraints"),
    "actions_plans_investments": (
        "current_actions",
        "future_plans",
        "investments_capital_allocation",
    ),
    "decision_likely_actions_red_lines": (
        "decision_rights_process_triggers",
        "likely_actions",
        "red_lines",
    ),
}
RelationKind = Literal[
    "member_of",
    "decides_on",
    "acquires",
    "supports",
    "partners_with",
    "opposes",
    "competes_with",
    "disagrees_with",
]
Lag = Literal["days", "weeks", "months", "years"]


def families_without(covered: Collection[Dimension]) -> tuple[str, ...]:
    """The families (groups of dimensions) of which no dimension is covered."""
    return tuple(name for name, parts in FAMILIES.items() if set(parts).isdisjoint(covered))


class Identity(Record):
    """An actor's names, kind and importance. Tiers 1 and 2 are the principals."""

    actor_id: str
    name: str
    aliases: tuple[str, ...]
    kind: ActorKind
    title: str | None
    tier: int = Field(ge=1, le=4)
    is_chosen: bool = Field(default=False, description="Added by the analyst")
    role: ActorRole | None = Field(
        default=None, exclude_if=not_, description="Their part in the outcome, if a model named it"
    )


class Attempt(Record):
    """One search of the sources, for one dimension of one actor."""

    dimension: Dimension
    query: str
    result_ids: tuple[str, ...] = Field(description="The passages that it ranked first")
    matched: str | None = Field(description="The passage that it put forward, if any")


class Member(Identity):
    """An actor with the ids of the passages that they spoke (`own`) or are named in."""

    own: tuple[str, ...]
    mentions: tuple[str, ...]
    position: tuple[str, ...] = Field(
        default=(), description="Their latest statements, and then any that another actor disputes"
    )
    attempts: tuple[Attempt, ...] = Field(default=(), description="None for a minor actor")
    receipt_ids: tuple[str, ...] = ()


class PassageRelation(Record):
    """A relation between two actors, by their ids, that the NLI model found in a passage."""

    source: str
    kind: RelationKind
    target: str
    evidence_id: str


class ActorLane(Artifact):
    cast: tuple[Member, ...] = ()
    passages: tuple[Passage, ...] = Field(
        default=(), description="Those not in the evidence already"
    )
    relations: tuple[PassageRelation, ...] = Field(default=(), exclude_if=not_)


class Gap(Record):
    """The record of the searches for a dimension that found no usable quote."""

    reason: str
    attempted_queries: tuple[str, ...]
    receipt_ids: tuple[str, ...]
    result_ids: tuple[str, ...]
    attempt_count: int
    exhausted: bool


class Cell(Record):
    """One dimension of one actor: either a claim or a gap."""

    claim_id: str | None = None
    in_own_words: bool = False
    gap: Gap | None = None


class Actor(Identity):
    own_claim_ids: tuple[str, ...] = Field(description="Claims on the question in their own words")
    mention_claim_ids: tuple[str, ...] = Field(description="Others' claims that name the actor")
    position_claim_ids: tuple[str, ...] = Field(
        default=(), description="Their latest statements, by or about them"
    )
    dimensions: dict[Dimension, Cell] = Field(default_factory=dict)
    missing_families: tuple[str, ...] = Field(default=(), description="Groups with no quote at all")
    in_cast: bool = Field(default=True, description="Whether they may be simulated")

    def claim_for(self, dimensions: tuple[Dimension, ...]) -> str | None:
        return next(filter(None, (self.dimensions[name].claim_id for name in dimensions)), None)


class Relationship(Record):
    source: str
    kind: RelationKind
    target: str
    claim_ids: tuple[str, ...] = Field(min_length=1)
    valence: Literal["negative", "neutral", "positive"]
    polarity: Literal["directed", "mutual"]
    sign: Literal[-1, 0, 1] = Field(description="Whether the source hinders or helps the target")
    strength: float = Field(ge=0, le=1, description="It rises with the number of sources")
    grade: SourceTier = Field(description="Of the best source")
    since: date | None = Field(description="The date of the earliest claim")
    until: date | None
    lag: Lag | None = Field(description="How long it takes to tell, if a claim says")


class ActorDossier(Judged):
    actors: tuple[Actor, ...]
    relationships: tuple[Relationship, ...]

    @property
    def principals(self) -> list[Actor]:
        return [actor for actor in self.actors if actor.tier <= LAST_PRINCIPAL_TIER]


ActorT = TypeVar("ActorT", bound=Identity)


def actor_named(text: str, actors: Sequence[ActorT]) -> ActorT:
    """Finds an actor by id, name or alias, or else by part of a name, if that is unambiguous."""
    wanted = " ".join(text.casefold().split())
    known = {a.actor_id: [n.casefold() for n in (a.actor_id, a.name, *a.aliases)] for a in actors}
    found = [actor for actor in actors if wanted in known[actor.actor_id]] or [
        actor for actor in actors if wanted and f" {wanted} " in f" {actor.name.casefold()} "
    ]
    if len(found) == 1:
        return found[0]
    raise BadInput(
        f"{'Several actors go' if found else 'No actor goes'} by {text.strip()!r} here.",
        f"Give one of: {'; '.join(actor.name for actor in (found or actors)[:20])}.",
    )
