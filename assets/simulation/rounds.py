"""Plays one seed, round by round, with a checkpoint after each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from assets.simulation.policies import Scene, decider_for
from assets.simulation.stances import BY_WORDING, Channel
from assets.simulation.world import mood
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.oasis.runner import Oasis, Stage
from resources.runtime.progress import log
from resources.storage.store import Store
from schemas.simulation import Action, Round, SimulationConfig, SimulationRun

FAILED_ROUNDS_IN_A_ROW = 3


@dataclass(frozen=True)
class Checkpoints:
    """A run so far. OASIS is brought back to it by doing its actions again, with no model."""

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


class Play:
    """A round's commitments are read while the next is played, so agents hear a round late."""

    def __init__(
        self, config: SimulationConfig, chat: Chat, encoders: Encoders, checkpoints: Checkpoints
    ) -> None:
        self._config, self._chat, self._checkpoints = config, chat, checkpoints
        self._decider, self._channel = decider_for(config, chat), Channel(config, chat, encoders)
        self._run = checkpoints.load(config, chat)

    def to_the_end(self, oasis: Oasis) -> SimulationRun:
        for note in (*self._run.disclosures, *self._decider.disclosures):
            self._chat.account.disclose(note)
        if self._chat.is_small:
            self._chat.account.disclose(BY_WORDING)
        if left := self._config.rounds[self._played :]:
            if self._played:
                log.info("Going on after round %d", self._played)
            with oasis.open(self._config, self._run.actions) as stage:
                self._run = self._run.model_copy(update={"attested": stage.attested})
                for period in left:
                    if failing_rounds(self._run.actions) < FAILED_ROUNDS_IN_A_ROW:
                        self._play(period, stage)
        if not self._run.commitments or self._run.commitments[-1].round < self._played:
            self._advance([], self._channel.commitments(self._run.actions, self._played))
        return self._run

    @property
    def _played(self) -> int:
        return self._run.actions[-1].round if self._run.actions else 0

    def _play(self, period: Round, stage: Stage) -> None:
        label = f"Simulating round {period.number} of {len(self._config.rounds)}"
        log.info(label)
        run = self._run
        written = {action.actor_id: action.text for action in run.actions if action.text}
        scene = Scene(period, mood(self._config, run.commitments), written)
        is_read = not self._played or (
            run.commitments and run.commitments[-1].round == self._played
        )
        jobs: list[Callable[[], Any]] = [
            list if is_read else partial(self._channel.commitments, run.actions, self._played),
            *(partial(self._decider.decide, turn, scene) for turn in stage.turns(period.number)),
        ]
        commitments, *decisions = self._chat.each(label, lambda job: job(), jobs)
        self._advance(stage.act(decisions), commitments)

    def _advance(self, actions: Sequence[Action], commitments: Sequence[Any]) -> None:
        """A failed round is not kept, so that it is tried again once the model has recovered."""
        grown = {
            "actions": (*self._run.actions, *actions),
            "commitments": (*self._run.commitments, *commitments),
        }
        self._run = self._run.model_copy(update=grown)
        if not failing_rounds(self._run.actions):
            self._checkpoints.save(self._config, self._chat, self._run)


def failing_rounds(actions: Sequence[Action]) -> int:
    """How many rounds have passed since an agent last managed to act."""
    last_good = next((action.round for action in reversed(actions) if not action.failure), 0)
    return actions[-1].round - last_good if actions else 0
