"""Computes the world state: each scenario's share of support, as commitments move it."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

from schemas.simulation import Commitment, SimulationConfig, SimulationRun
from schemas.world import Ending, Step, Trajectory, WorldState

STEP_SIZE = 0.3  # of the way to the votes, were the whole cast fully committed
SHRINKAGE = 0.05  # towards equal shares
SMALL_CHANGE = 0.005
LARGE_CHANGE = 0.05
CONVERGED_CHANGE, CONVERGED_ROUNDS = 0.02, 3


def next_shares(
    shares: Sequence[float], cast: Sequence[Commitment], names: Sequence[str]
) -> list[float]:
    """Moves the shares towards a round's votes, by as much of the cast as has committed."""
    votes = [sum(c.weight for c in cast if c.scenario == name) for name in names]
    if not (total := sum(votes)):
        return list(shares)
    step, even = STEP_SIZE * total / len(cast), 1 / len(names)
    targets = [(1 - SHRINKAGE) * vote / total + SHRINKAGE * even for vote in votes]
    return [share + step * (target - share) for share, target in zip(shares, targets, strict=True)]


def trajectory(config: SimulationConfig, commitments: Sequence[Commitment]) -> Trajectory:
    shares, steps = _even(config), []
    for number, group in groupby(commitments, key=lambda commitment: commitment.round):
        in_round = list(group)
        shares = next_shares(shares, in_round, config.scenarios)
        steps.append(
            Step(
                round=number,
                day=config.rounds[number - 1].last_day,
                shares=tuple(round(share, 4) for share in shares),
                accounting=Counter(sorted(c.status for c in in_round)),
            )
        )
    return Trajectory(seed=config.seed, steps=steps, has_converged=_has_converged(steps, config))


def mood(config: SimulationConfig, commitments: Sequence[Commitment]) -> str:
    """Describes the latest change to the agents, in words since they would only copy a number."""
    path = [_even(config), *(step.shares for step in trajectory(config, commitments).steps)]
    if len(path) < 2:
        return ""
    changes = zip(*path[-2:], config.scenarios, strict=True)
    gain, name = max((new - old, name) for old, new, name in changes)
    if gain < SMALL_CHANGE:
        return "Opinion has hardly moved of late."
    how = "sharply" if gain >= LARGE_CHANGE else "a little"
    return f"Opinion has lately moved {how} towards “{name}”."


def project(config: SimulationConfig, run: SimulationRun) -> WorldState:
    if run.not_run:
        return WorldState(not_run=run.not_run)
    paths = [
        trajectory(config.for_seed(seed), [c for c in run.commitments if c.seed == seed])
        for seed in config.seeds
    ]
    last = zip(*(path.steps[-1].shares for path in paths), strict=True)
    endings = [
        Ending(scenario=name, mean=round(fmean(shares), 4), lowest=min(shares), highest=max(shares))
        for name, shares in zip(config.scenarios, last, strict=True)
    ]
    return WorldState(trajectories=tuple(paths), endings=tuple(endings))


def _has_converged(steps: list[Step], config: SimulationConfig) -> bool:
    """Whether the shares barely moved in the last rounds with commitments, and none failed."""
    has_failed = any(step.accounting.keys() <= {"failed", "missing", "silent"} for step in steps)
    changes = [
        max(abs(new - old) for old, new in zip(before, step.shares, strict=True))
        for before, step in zip([_even(config), *(s.shares for s in steps)], steps, strict=False)
        if "committed" in step.accounting
    ]
    recent = changes[-CONVERGED_ROUNDS:]
    return not has_failed and len(recent) == CONVERGED_ROUNDS and fmean(recent) < CONVERGED_CHANGE


def _even(config: SimulationConfig) -> list[float]:
    return [1 / len(config.scenarios)] * len(config.scenarios)
