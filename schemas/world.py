"""The results derived from a simulation. They are a model's projection, and no forecast."""

from datetime import date
from typing import Literal

from pydantic import Field

from schemas.base import Probability, Record, Stored
from schemas.simulation import SimulationArtifact


class Step(Record):
    round: int
    day: date
    shares: tuple[Probability, ...]
    accounting: dict[str, int] = Field(description="How many actors had each status")


class Trajectory(Record):
    seed: int
    steps: tuple[Step, ...]
    has_converged: bool


class Ending(Record):
    """A scenario's final share of support: its mean and range over the seeds."""

    scenario: str
    mean: Probability
    lowest: Probability
    highest: Probability


class WorldState(SimulationArtifact):
    label: Literal["a model's projection"] = "a model's projection"
    trajectories: tuple[Trajectory, ...] = ()
    endings: tuple[Ending, ...] = ()


class Move(Record):
    """An actor's change from one scenario to another."""

    actor_id: str
    round: int
    day: date
    before: str
    after: str
    action_ids: tuple[str, ...]


class Coalition(Record):
    scenario: str
    actor_ids: tuple[str, ...]
    action_ids: tuple[str, ...] = Field(description="Those by which its members backed each other")


class Milestone(Record):
    """A round in which a scenario gained supporters."""

    round: int
    day: date
    actor_ids: tuple[str, ...] = Field(description="Those who came out for the scenario")
    after_news: bool
    action_ids: tuple[str, ...]


class RunSummary(SimulationArtifact):
    """The counts cover every seed. The moves, coalitions and paths are the first seed's."""

    rounds: int = 0
    by_platform: dict[str, int] = Field(default_factory=dict)
    by_action: dict[str, int] = Field(default_factory=dict)
    failed: int = 0
    failed_rounds: int = Field(default=0, description="Rounds in which no agent acted")
    moves: tuple[Move, ...] = ()
    coalitions: tuple[Coalition, ...] = ()
    paths: dict[str, tuple[Milestone, ...]] = Field(default_factory=dict)


class Interview(Stored):
    revision: int
    actor_id: str
    name: str
    question: str
    answer: str
    simulated: Literal[True] = True
