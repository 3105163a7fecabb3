"""The decision channel: one call a round reads each actor's commitment from what they did."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from assets.common.phrasing import is_negated, opposite_polarity
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.text.words import stems
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.intake import YES_NO, option_named
from schemas.simulation import Action, Commitment, SimulationConfig

PROMPT = Prompt.beside(__file__, "stances")
QUOTED_CHARACTERS = 300
CLEAR_LEAD = 0.03
SHARED_WORDS = 2
BY_WORDING = disclosure("commitments_by_wording")
DEEDS = {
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


@dataclass(frozen=True)
class Channel:
    config: SimulationConfig
    chat: Chat
    encoders: Encoders

    def commitments(self, actions: Sequence[Action], number: int) -> list[Commitment]:
        """One for each actor of the cast. `actions` are all so far, since a like has a post."""
        turns = {
            role.actor_id: [a for a in actions if a.round == number and a.actor_id == role.actor_id]
            for role in self.config.roles
        }
        deeds = {
            actor_id: done
            for actor_id, own in turns.items()
            if (done := [a for a in own if not a.failure and a.action != "do_nothing"])
        }
        stances = self._stances(deeds, {action.action_id: action.text for action in actions})
        return [
            self._accounted(number, actor_id, own, deeds.get(actor_id, []), stances)
            for actor_id, own in turns.items()
        ]

    def _accounted(
        self,
        number: int,
        actor_id: str,
        turns: list[Action],
        deeds: list[Action],
        stances: Mapping[str, Stance] | None,
    ) -> Commitment:
        stance, found = (stances or {}).get(actor_id), {}
        if not deeds:
            status = "failed" if any(turn.failure for turn in turns) else "silent"
        elif not stance:
            status = "failed" if stances is None else "missing"
        elif stance.outcome is None or not (weight := _weight(stance)):
            status = "abstained"
        else:
            status = "committed"
            found = {"scenario": self.config.scenarios[stance.outcome - 1], "weight": weight}
        whose = {"seed": self.config.seed, "round": number, "actor_id": actor_id, "status": status}
        return Commitment.model_validate(
            whose | found | {"action_ids": [a.action_id for a in deeds]}
        )

    def _stances(
        self, deeds: Mapping[str, list[Action]], texts: Mapping[str, str]
    ) -> dict[str, Stance] | None:
        """None if the call failed."""
        if self.chat.is_small or not deeds:
            return {a: self._by_wording(" ".join(d.text for d in own)) for a, own in deeds.items()}
        names = {role.actor_id: role.name for role in self.config.roles}
        outcomes = [None, *range(1, len(self.config.scenarios) + 1)]

        def ask(ids: list[str]) -> dict[str, Stance]:
            def accept(reply: Stances) -> dict[str, Stance]:
                sound = [
                    s for s in reply.stances if 0 < s.actor <= len(ids) and s.outcome in outcomes
                ]
                return {ids[stance.actor - 1]: stance for stance in sound}

            told = [(names[a], " ".join(_in_words(deed, texts) for deed in deeds[a])) for a in ids]
            messages = PROMPT.messages(config=self.config, actors=told)
            request = ChatRequest(messages=messages, max_tokens=60 + 40 * len(ids))
            return self.chat.structured(
                request, Stances, accept, {"stances": {"maxItems": len(ids)}}
            )

        try:
            return self.chat.with_what_fits({names[actor_id]: actor_id for actor_id in deeds}, ask)
        except Unusable:
            return None

    def _by_wording(self, text: str) -> Stance:
        topic, names = self.config.topic, self.config.scenarios
        chosen = None
        if all(option_named(answer, names) for answer in YES_NO):
            if len(stems(text) & stems(topic)) >= SHARED_WORDS:
                chosen = option_named(YES_NO[opposite_polarity(text, topic)], names)
        elif text.strip() and not is_negated(text):
            said, *vectors = self.encoders.suited_to(text, *names).embed([text, *names])
            likeness = [sum(a * b for a, b in zip(said, vector, strict=True)) for vector in vectors]
            (best, name), (second, _), *_ = sorted(zip(likeness, names, strict=True), reverse=True)
            chosen = name if best - second >= CLEAR_LEAD and stems(text) & stems(name) else None
        return Stance(actor=0, outcome=names.index(chosen) + 1 if chosen else None, confidence=1)


def _weight(stance: Stance) -> float:
    parts = (stance.magnitude, stance.confidence)
    return round(math.prod(min(max(part, 0), 1) if math.isfinite(part) else 0 for part in parts), 3)


def _in_words(deed: Action, texts: Mapping[str, str]) -> str:
    words = deed.text or texts.get(deed.target_id or "", "")
    return f"{DEEDS.get(deed.action, 'posted')} “{' '.join(words.split())[:QUOTED_CHARACTERS]}”"
