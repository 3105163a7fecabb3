"""The part of a simulation's story that the report tells, with every action that it refers to."""

from dataclasses import dataclass

from schemas.simulation import Action, SimulationRun
from schemas.world import Coalition, Milestone, Move, RunSummary

MOST_MOVES = 6
MOST_COALITIONS = 3
MOST_MILESTONES = 3
MOST_PATHS = 5
REFERENCES = 3
OPENING_POSTS = 5


@dataclass(frozen=True)
class Story:
    moves: tuple[Move, ...]
    coalitions: tuple[Coalition, ...]
    paths: dict[str, tuple[Milestone, ...]]
    actions: list[Action]


def story_of(summary: RunSummary, run: SimulationRun) -> Story:
    moves, coalitions = summary.moves[:MOST_MOVES], summary.coalitions[:MOST_COALITIONS]
    paths = {
        name: summary.paths[name][:MOST_MILESTONES] for name in list(summary.paths)[:MOST_PATHS]
    }
    told: list[Move | Coalition | Milestone] = [*moves, *coalitions]
    told += [step for path in paths.values() for step in path]
    shown = {action_id for part in told for action_id in part.action_ids[:REFERENCES]}
    shown.update([a.action_id for a in run.actions if a.text and not a.failure][:OPENING_POSTS])
    return Story(moves, coalitions, paths, [a for a in run.actions if a.action_id in shown])
