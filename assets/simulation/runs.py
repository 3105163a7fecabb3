"""Runs the simulation once for each seed, and discloses its failures."""

from collections.abc import Iterator

from assets.simulation.rounds import FAILED_ROUNDS_IN_A_ROW, Checkpoints, SeedRun
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.oasis.runner import Oasis
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.simulation import PLATFORMS, SimulationConfig, SimulationRun


def simulate(
    config: SimulationConfig, chat: Chat, encoders: Encoders, oasis: Oasis, checkpoints: Checkpoints
) -> SimulationRun:
    if config.not_run:
        return SimulationRun(not_run=config.not_run)
    runs = [
        _checked(SeedRun(config.for_seed(seed), chat, encoders, checkpoints).finish(oasis))
        for seed in config.seeds
    ]
    return SimulationRun(
        attested=runs[0].attested,
        actions=tuple(action for run in runs for action in run.actions),
        commitments=tuple(commitment for run in runs for commitment in run.commitments),
        disclosures=tuple(_failures(config, runs)),
    )


def _checked(run: SimulationRun) -> SimulationRun:
    failures = [action.failure for action in run.actions if action.failure]
    for platform in PLATFORMS:
        if all(action.failure for action in run.actions if action.platform == platform):
            raise Unusable(
                f"No agent managed to act on {platform.title()}. {failures[0]}",
                "Name a model that can call tools, or go on by adding `simulate=false`.",
            )
    return run


def _failures(config: SimulationConfig, runs: list[SimulationRun]) -> Iterator[Disclosure]:
    actions = [action for run in runs for action in run.actions]
    if failed := sum(bool(action.failure) for action in actions):
        yield disclosure("turns_failed", turns=len(actions), failed=failed)
    for run in runs:
        if (last := run.actions[-1]).round < len(config.rounds):
            yield disclosure(
                "simulation_stopped",
                seed=last.seed,
                round=last.round,
                rounds=len(config.rounds),
                idle=FAILED_ROUNDS_IN_A_ROW,
            )
    unread = {
        (commitment.seed, commitment.round)
        for run in runs
        for commitment in run.commitments
        if commitment.status == "failed" and commitment.action_ids
    }
    if unread:
        yield disclosure("commitments_unread", rounds=len(unread))
