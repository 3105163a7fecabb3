"""Reads, from what the actors did in a round, which scenario each of them committed to."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel

from assets.common.zero_shot import entailment
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from schemas.chat import ChatRequest
from schemas.intake import YES_NO, option_named
from schemas.simulation import Action, Commitment, SimulationConfig

PROMPT = Prompt.beside(__file__, "stances")
QUOTED_CHARACTERS = 300
MIN_SIMILARITY = 0.3  # to the question, since the NLI model finds meaning in any post
MIN_SCORE = 0.8
MIN_LEAD = 0.3
VERBS = {
    "create_comment": "replied",
    "like_post": "liked",
    "repost": "reposted",
    "dislike_post": "disliked",
}


class Stance(BaseModel):
    actor: int  # both are the numbers in the prompt, from 1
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


class NliReader(CommitmentReader):
    """Asks the NLI model which outcome an actor's posts back. In doubt, they abstain."""

    def stances(self, acted: ActionsByActor, texts: Mapping[str, str]) -> dict[str, Stance]:
        posts = {actor: " ".join(a.text for a in own).strip() for actor, own in acted.items()}
        return {
            actor: Stance(actor=0, outcome=self._outcome(post), confidence=1)
            for actor, post in posts.items()
        }

    def _outcome(self, post: str) -> int | None:
        if not post or not self._is_on_topic(post):
            return None
        scores = self._scores(post)
        best, second, *_ = sorted(scores, reverse=True)
        return scores.index(best) + 1 if best >= MIN_SCORE and best - second >= MIN_LEAD else None

    def _is_on_topic(self, post: str) -> bool:
        texts = [post, self.config.topic]
        one, other = self.encoders.suited_to(*texts).embed(texts)
        return float(one @ other) >= MIN_SIMILARITY

    def _scores(self, post: str) -> list[float]:
        """How surely the post backs each scenario.

        A post seldom entails all of a yes, with its deadline. So it backs one answer to a
        yes-or-no question by contradicting the other.
        """
        names = self.config.scenarios
        if not all(option_named(answer, names) for answer in YES_NO):
            return entailment([(post, f"The answer is: {name}.") for name in names], self.encoders)
        event = re.sub(r"^Will |[?？]$", "", self.config.topic)
        no, yes = self.encoders.conflict(
            [(post, f"It is {t} that {event}.") for t in ("true", "not true")]
        )
        return [yes if name == option_named("yes", names) else no for name in names]


def _weight(stance: Stance) -> float:
    parts = (stance.magnitude, stance.confidence)
    return round(math.prod(min(max(part, 0), 1) if math.isfinite(part) else 0 for part in parts), 3)


def _in_words(action: Action, texts: Mapping[str, str]) -> str:
    words = action.text or texts.get(action.target_id or "", "")
    return f"{VERBS.get(action.action, 'posted')} “{' '.join(words.split())[:QUOTED_CHARACTERS]}”"
