"""Reads, from what the actors did in a round, which scenario each of them committed to."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel

from assets.common.phrasing import is_negated, opposite_polarity
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.text.words import stems
from schemas.chat import ChatRequest
from schemas.intake import YES_NO, option_named
from schemas.simulation import Action, Commitment, SimulationConfig

PROMPT = Prompt.beside(__file__, "stances")
QUOTED_CHARACTERS = 300
MIN_LEAD = 0.03
MIN_SHARED_WORDS = 2
VERBS = {
    "create_comment": "replied",
    "like_post": "liked",
    "repost": "reposted",
    "dislike_post": "disliked",
}


class Stance(BaseModel):
    actor: int
    outcome: int | None
    magnitude: float = 0.5
    confidence: float = 0.5


class Stances(BaseModel):
    stances: list[Stance]


ActionsByActor = Mapping[str, list[Action]]  # what each did in one round, if anything


@dataclass(frozen=True)
class CommitmentReader(ABC):
    config: SimulationConfig
    chat: Chat
    encoders: Encoders

    @abstractmethod
    def stances(self, acted: ActionsByActor, texts: Mapping[str, str]) -> dict[str, Stance] | None:
        """Each actor's stance, or None if the call failed. `texts` has every post, by its id."""

    def commitments(self, actions: Sequence[Action], number: int) -> list[Commitment]:
        """One for each actor in round `number`. `actions` are all so far, for the posts liked."""
        turns = [action for action in actions if action.round == number]
        done = [turn for turn in turns if not turn.failure and turn.action != "do_nothing"]
        actor_ids = [role.actor_id for role in self.config.roles]
        cast = {actor_id: [a for a in done if a.actor_id == actor_id] for actor_id in actor_ids}
        acted = {actor_id: own for actor_id, own in cast.items() if own}
        stances = self.stances(acted, {a.action_id: a.text for a in actions}) if acted else {}
        failed = {turn.actor_id for turn in turns if turn.failure}

        def commitment(actor_id: str, own: list[Action]) -> Commitment:
            stance, ids = (stances or {}).get(actor_id), [action.action_id for action in own]
            who = {"seed": self.config.seed, "round": number, "actor_id": actor_id}
            with_status = partial(Commitment, action_ids=ids, **who)
            if not own:
                return with_status(status="failed" if actor_id in failed else "silent")
            if not stance:
                return with_status(status="failed" if stances is None else "missing")
            if stance.outcome is None or not (weight := _weight(stance)):
                return with_status(status="abstained")
            scenario = self.config.scenarios[stance.outcome - 1]
            return with_status(status="committed", scenario=scenario, weight=weight)

        return [commitment(actor_id, own) for actor_id, own in cast.items()]


class ModelReader(CommitmentReader):
    """Asks the capable model, in one call a round."""

    def stances(self, acted: ActionsByActor, texts: Mapping[str, str]) -> dict[str, Stance] | None:
        names = {role.actor_id: role.name for role in self.config.roles}
        outcomes = [None, *range(1, len(self.config.scenarios) + 1)]

        def ask(ids: list[str]) -> dict[str, Stance]:
            shown = [(names[i], " ".join(_in_words(a, texts) for a in acted[i])) for i in ids]
            messages = PROMPT.messages(config=self.config, actors=shown)
            request = ChatRequest(messages=messages, max_tokens=60 + 40 * len(ids))
            bounds = {"stances": {"maxItems": len(ids)}}
            stances = self.chat.structured(request, Stances, lambda reply: reply.stances, bounds)
            valid = [s for s in stances if 0 < s.actor <= len(ids) and s.outcome in outcomes]
            return {ids[stance.actor - 1]: stance for stance in valid}

        try:
            return self.chat.with_what_fits({names[actor_id]: actor_id for actor_id in acted}, ask)
        except Unusable:
            return None


class WordingReader(CommitmentReader):
    """Goes by the polarity of an actor's posts, or else the scenario that they most resemble."""

    def stances(self, acted: ActionsByActor, texts: Mapping[str, str]) -> dict[str, Stance]:
        return {actor: self._stance(" ".join(a.text for a in own)) for actor, own in acted.items()}

    def _stance(self, text: str) -> Stance:
        topic, names = self.config.topic, self.config.scenarios
        chosen = None
        if all(option_named(answer, names) for answer in YES_NO):
            if len(stems(text) & stems(topic)) >= MIN_SHARED_WORDS:
                chosen = option_named(YES_NO[opposite_polarity(text, topic)], names)
        elif text.strip() and not is_negated(text):
            post, *vectors = self.encoders.suited_to(text, *names).embed([text, *names])
            cosines = [sum(a * b for a, b in zip(post, vector, strict=True)) for vector in vectors]
            (best, name), (second, _), *_ = sorted(zip(cosines, names, strict=True), reverse=True)
            chosen = name if best - second >= MIN_LEAD and stems(text) & stems(name) else None
        return Stance(actor=0, outcome=names.index(chosen) + 1 if chosen else None, confidence=1)


def _weight(stance: Stance) -> float:
    parts = (stance.magnitude, stance.confidence)
    return round(math.prod(min(max(part, 0), 1) if math.isfinite(part) else 0 for part in parts), 3)


def _in_words(action: Action, texts: Mapping[str, str]) -> str:
    words = action.text or texts.get(action.target_id or "", "")
    return f"{VERBS.get(action.action, 'posted')} “{' '.join(words.split())[:QUOTED_CHARACTERS]}”"
