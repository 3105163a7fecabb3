"""The part of a simulation's story that the report tells, with every action that it refers to."""

from dataclasses import dataclass

from resources.storage.pack_files import PackFiles
from schemas.simulation import Action, ActorRoles, Commitment, SimulationConfig
from schemas.world import Coalition, Milestone, Move, RunSummary, WorldState

MOST_MOVES = 6
MOST_COALITIONS = 3
MOST_MILESTONES = 3
MOST_PATHS = 5
REFERENCES = 3
OPENING_POSTS = 5


@dataclass(frozen=True)
class Simulation:
    """What a pack records of its simulation."""

    not_run: str | None
    agents: int
    claim_ids: frozenset[str]  # all that any agent was told
    has_commitments: bool
    summary: RunSummary
    world: WorldState
    actions: tuple[Action, ...]

    @classmethod
    def read(cls, files: PackFiles) -> "Simulation":
        config = files.one("simulation/config.json", SimulationConfig)
        world = files.one("simulation/world-state.json", WorldState)
        told = [claim_id for role in config.roles for claim_id in role.claim_ids]
        told += [news.claim_id for round in config.rounds for news in round.news if news.claim_id]
        told += files.one("simulation/roles.json", ActorRoles).brief
        commitments = files.rows("simulation/commitments.jsonl", Commitment)
        return cls(
            not_run=world.not_run,
            agents=len(config.roles),
            claim_ids=frozenset(told),
            has_commitments=any(commitment.scenario for commitment in commitments),
            summary=files.one("simulation/summary.json", RunSummary),
            world=world,
            actions=tuple(files.rows("simulation/actions.jsonl", Action)),
        )


@dataclass(frozen=True)
class Story:
    moves: tuple[Move, ...]
    coalitions: tuple[Coalition, ...]
    paths: dict[str, tuple[Milestone, ...]]
    actions: list[Action]

    @property
    def actor_ids(self) -> set[str]:
        """Those whom it names as having moved, joined or come out."""
        groups = [coalition.actor_ids for coalition in self.coalitions]
        groups += [step.actor_ids for path in self.paths.values() for step in path]
        return {move.actor_id for move in self.moves}.union(*groups)


def story_of(simulation: Simulation) -> Story:
    summary, actions = simulation.summary, simulation.actions
    moves, coalitions = summary.moves[:MOST_MOVES], summary.coalitions[:MOST_COALITIONS]
    paths = {name: path[:MOST_MILESTONES] for name, path in [*summary.paths.items()][:MOST_PATHS]}
    told: list[Move | Coalition | Milestone] = [*moves, *coalitions]
    told += [step for path in paths.values() for step in path]
    shown = {action_id for part in told for action_id in part.action_ids[:REFERENCES]}
    shown.update([a.action_id for a in actions if a.text and not a.failure][:OPENING_POSTS])
    return Story(moves, coalitions, paths, [a for a in actions if a.action_id in shown])
