"""The world state: each scenario's share, which only commitments move."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

from schemas.simulation import Commitment, SimulationConfig, SimulationRun
from schemas.world import Ending, Step, Trajectory, WorldState

PACE = 0.3  # of the way to the votes, were the whole cast fully committed
PULL_BACK = 0.05
NOTICED = 0.005
SHARP = 0.05
SETTLED, SETTLING_ROUNDS = 0.02, 3


def stepped(
    shares: Sequence[float], said: Sequence[Commitment], names: Sequence[str]
) -> list[float]:
    """The step is scaled by the weight committed, so that a lone voice cannot carry the world."""
    votes = [sum(c.weight for c in said if c.scenario == name) for name in names]
    if not (total := sum(votes)):
        return list(shares)
    pace, even = PACE * total / len(said), 1 / len(names)
    aims = [(1 - PULL_BACK) * vote / total + PULL_BACK * even for vote in votes]
    return [share + pace * (aim - share) for share, aim in zip(shares, aims, strict=True)]


def trajectory(config: SimulationConfig, commitments: Sequence[Commitment]) -> Trajectory:
    shares, steps = _even(config), []
    for number, group in groupby(commitments, key=lambda said: said.round):
        said = list(group)
        shares = stepped(shares, said, config.scenarios)
        steps.append(
            Step(
                round=number,
                day=config.rounds[number - 1].last_day,
                shares=tuple(round(share, 4) for share in shares),
                accounting=Counter(sorted(one.status for one in said)),
            )
        )
    return Trajectory(
        seed=config.seed, steps=tuple(steps), has_converged=_has_converged(steps, config)
    )


def mood(config: SimulationConfig, commitments: Sequence[Commitment]) -> str:
    """The latest change, in words: a number would only be copied."""
    path = [_even(config), *(step.shares for step in trajectory(config, commitments).steps)]
    if len(path) < 2:
        return ""
    gain, name = max(
        (new - old, name) for old, new, name in zip(*path[-2:], config.scenarios, strict=True)
    )
    if gain < NOTICED:
        return "Opinion has hardly moved of late."
    return (
        f"Opinion has lately moved {'sharply' if gain >= SHARP else 'a little'} towards “{name}”."
    )


def project(config: SimulationConfig, run: SimulationRun) -> WorldState:
    if run.not_run:
        return WorldState(not_run=run.not_run)
    paths = [
        trajectory(config.for_seed(seed), [said for said in run.commitments if said.seed == seed])
        for seed in config.seeds
    ]
    last = zip(*(path.steps[-1].shares for path in paths), strict=True)
    endings = [
        Ending(scenario=name, mean=round(fmean(shares), 4), lowest=min(shares), highest=max(shares))
        for name, shares in zip(config.scenarios, last, strict=True)
    ]
    return WorldState(trajectories=tuple(paths), endings=tuple(endings))


def _has_converged(steps: list[Step], config: SimulationConfig) -> bool:
    """Stillness counts only in rounds with commitments, and never after a failed one."""
    has_failed = any(step.accounting.keys() <= {"failed", "missing", "silent"} for step in steps)
    changes = [
        max(abs(new - old) for old, new in zip(before, step.shares, strict=True))
        for before, step in zip([_even(config), *(s.shares for s in steps)], steps, strict=False)
        if "committed" in step.accounting
    ]
    is_long_enough = len(changes) >= SETTLING_ROUNDS
    return not has_failed and is_long_enough and fmean(changes[-SETTLING_ROUNDS:]) < SETTLED


def _even(config: SimulationConfig) -> list[float]:
    return [1 / len(config.scenarios)] * len(config.scenarios)
