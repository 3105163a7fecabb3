"""The two ways of getting probabilities from a chat model, behind one interface."""

from typing import Protocol

from assets.forecast import stated_odds, token_odds
from assets.forecast.task import Task
from resources.llm.chat import Chat
from schemas.base import Disclosure
from schemas.forecast import Draw, Lean

PROMPTS = (stated_odds.ESTIMATE, stated_odds.LEANS, token_odds.LETTERS, token_odds.YES_OR_NO)


class Estimator(Protocol):
    @property
    def disclosures(self) -> tuple[Disclosure, ...]: ...

    def estimates(self) -> list[Draw]:
        """For each draw, the scenarios' probabilities in their order, summing to one.

        A draw that stays in the wrong unit when it is asked again is missing.
        """

    def leans(self) -> list[Lean]:
        """The options that each claim favours."""


def estimator_for(task: Task, draws: int, chat: Chat) -> Estimator:
    kind = token_odds.TokenOdds if chat.is_small else stated_odds.StatedOdds
    return kind(task, draws, chat)
