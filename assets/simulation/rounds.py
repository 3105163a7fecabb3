"""Runs the simulation for one seed, round by round, with a checkpoint after each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from assets.simulation.methods import methods_for
from assets.simulation.policies import Scene
from assets.simulation.world import mood
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.oasis.runner import Oasis, Stage
from resources.runtime.progress import log
from resources.storage.store import Store
from schemas.simulation import Action, Commitment, Round, SimulationConfig, SimulationRun

FAILED_ROUNDS_IN_A_ROW = 3


@dataclass(frozen=True)
class Checkpoints:
    """Saves and loads a partial run. OASIS is restored by replaying its actions, with no model."""

    store: Store
    version: str
    is_replay: bool

    def load(self, config: SimulationConfig, chat: Chat) -> SimulationRun:
        saved = not self.is_replay and self.store.recall("checkpoints", self._name(config, chat))
        return SimulationRun.model_validate(saved) if saved else SimulationRun()

    def save(self, config: SimulationConfig, chat: Chat, run: SimulationRun) -> None:
        notes = tuple(dict.fromkeys([*run.disclosures, *chat.account.disclosures]))
        noted = run.model_copy(update={"disclosures": notes}).model_dump(mode="json")
        self.store.remember("checkpoints", self._name(config, chat), noted)

    def _name(self, config: SimulationConfig, chat: Chat) -> list[str]:
        return [self.version, config.digest, chat.route.model]


class SeedRun:
    """One seed's run. Commitments are read during the next round, so agents hear a round late."""

    def __init__(
        self, config: SimulationConfig, chat: Chat, encoders: Encoders, checkpoints: Checkpoints
    ) -> None:
        self._config, self._chat, self._checkpoints = config, chat, checkpoints
        methods = methods_for(chat.route.model)
        self._policy = methods.policy(config, chat)
        self._reader = methods.reader(config, chat, encoders)
        self._run = checkpoints.load(config, chat)
        for note in (*self._run.disclosures, *methods.disclosures):
            chat.account.disclose(note)

    def finish(self, oasis: Oasis) -> SimulationRun:
        if remaining := self._config.rounds[self._played :]:
            if self._played:
                log.info("Going on after round %d", self._played)
            with oasis.open(self._config, self._run.actions) as stage:
                self._run = self._run.model_copy(update={"attested": stage.attested})
                for period in remaining:
                    if failing_rounds(self._run.actions) < FAILED_ROUNDS_IN_A_ROW:
                        self._play(period, stage)
        if commitments := self._new_commitments():
            self._advance([], commitments)
        return self._run

    @property
    def _played(self) -> int:
        return self._run.actions[-1].round if self._run.actions else 0

    def _new_commitments(self) -> list[Commitment]:
        """Reads the last round's commitments, unless that has been done."""
        read = self._run.commitments[-1].round if self._run.commitments else 0
        if read == self._played:
            return []
        return self._reader.commitments(self._run.actions, self._played)

    def _play(self, period: Round, stage: Stage) -> None:
        label = f"Simulating round {period.number} of {len(self._config.rounds)}"
        log.info(label)
        run = self._run
        last_words = {action.actor_id: action.text for action in run.actions if action.text}
        scene = Scene(period, mood(self._config, run.commitments), last_words)
        turns = [partial(self._policy.decide, turn, scene) for turn in stage.turns(period.number)]
        jobs: list[Callable[[], Any]] = [self._new_commitments, *turns]
        commitments, *decisions = self._chat.each(label, lambda job: job(), jobs)
        self._advance(stage.act(decisions), commitments)

    def _advance(self, actions: Sequence[Action], commitments: Sequence[Commitment]) -> None:
        """Adds a round and saves it, unless it failed: a later run should then try it again."""
        run = self._run
        actions, commitments = (*run.actions, *actions), (*run.commitments, *commitments)
        self._run = run.model_copy(update={"actions": actions, "commitments": commitments})
        if not failing_rounds(actions):
            self._checkpoints.save(self._config, self._chat, self._run)


def failing_rounds(actions: Sequence[Action]) -> int:
    """How many rounds have passed since an agent last managed to act."""
    last_good = next((action.round for action in reversed(actions) if not action.failure), 0)
    return actions[-1].round - last_good if actions else 0
