"""The simulation: who takes part, what each is told, and what they did."""

import random
from datetime import date
from typing import Any, Literal, get_args

from pydantic import Field

from schemas.base import Artifact, Digest, Probability, Record

Platform = Literal["twitter", "reddit"]
PLATFORMS: tuple[Platform, ...] = get_args(Platform)


class SimulationArtifact(Artifact):
    not_run: str | None = Field(default=None, description="Why there is no simulation, if so")


class ActorCast(SimulationArtifact):
    actor_ids: tuple[str, ...] = ()


class ActorContext(Record):
    """An actor's claims, by who may know them."""

    actor_id: str
    public: tuple[str, ...]
    known: tuple[str, ...] = Field(description="Private, and in the actor's own words")
    modeller_only: tuple[str, ...] = Field(description="Private words of others about the actor")
    gaps: tuple[str, ...] = Field(description="Dimensions on which research found nothing")


class Role(Record):
    actor_id: str
    name: str
    claim_ids: tuple[str, ...]
    statements: tuple[str, ...] = Field(description="Those that are public")
    secrets: tuple[str, ...] = ()
    in_own_words: bool
    system_message: str

    @property
    def quotes(self) -> tuple[str, ...]:
        """The statements that the actor made. Any before them are what a fork supposes."""
        supposed = len(self.statements) + len(self.secrets) - len(self.claim_ids)
        return self.statements[supposed:] if self.in_own_words else ()


class ActorRoles(SimulationArtifact):
    contexts: tuple[ActorContext, ...] = ()
    brief: tuple[str, ...] = Field(default=(), description="The claims that every agent is told")
    roles: tuple[Role, ...] = ()


class News(Record):
    text: str
    claim_id: str | None = Field(description="Null for a fork's own event")


class Round(Record):
    number: int
    day: date
    last_day: date
    news: tuple[News, ...] = ()


class SimulationConfig(SimulationArtifact):
    """All that the OASIS process is given. It checks the digest of the config for its seed."""

    seeds: tuple[int, ...] = (0,)
    topic: str = ""
    scenarios: tuple[str, ...] = ()
    cast_digest: Digest | None = None
    roles_digest: Digest | None = Field(default=None, description="It covers the contexts too")
    roles: tuple[Role, ...] = ()
    rounds: tuple[Round, ...] = ()

    @property
    def seed(self) -> int:
        return self.seeds[0]

    def for_seed(self, seed: int) -> "SimulationConfig":
        return self.model_copy(update={"seeds": (seed,)})

    def active(self, number: int) -> dict[Platform, list[str]]:
        """Who acts on each platform in a round: a random half of the cast on each."""
        cast = [role.actor_id for role in self.roles]
        random.Random(f"{self.seed} {number}").shuffle(cast)
        half = (len(cast) + 1) // 2
        return {"twitter": cast[:half], "reddit": cast[half:] or cast}


class Post(Record):
    post_id: int
    author: str
    day: date
    text: str
    comments: tuple[str, ...]


class Turn(Record):
    """What one agent sees when it is about to act."""

    round: int
    day: date
    platform: Platform
    actor_id: str
    system_message: str
    feed: tuple[Post, ...]
    tools: tuple[dict[str, Any], ...]


class Decision(Record):
    """The OASIS action that an agent chose; `failure` says why it has none."""

    action: str
    post_id: int | None = None
    text: str = ""
    failure: str | None = None


class Action(Decision):
    action_id: str
    seed: int
    round: int
    day: date
    platform: Platform
    actor_id: str
    target_id: str | None = Field(description="The action that made the post which it answers")
    target_author: str | None
    simulated: Literal[True] = True


class Commitment(Record):
    """The scenario that an actor backed in a round, if any."""

    seed: int
    round: int
    actor_id: str
    status: Literal["committed", "abstained", "silent", "failed", "missing"]
    scenario: str | None = None
    weight: Probability = Field(default=0, description="Its magnitude times its confidence")
    action_ids: tuple[str, ...] = ()


class SimulationRun(SimulationArtifact):
    attested: dict[str, Digest] = Field(
        default_factory=dict, description="The system message that OASIS gave each agent"
    )
    actions: tuple[Action, ...] = ()
    commitments: tuple[Commitment, ...] = ()
