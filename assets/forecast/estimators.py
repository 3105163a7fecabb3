"""Makes the estimator that suits a model."""

from assets.forecast import stated_odds, token_odds
from assets.forecast.methods import methods_for
from assets.forecast.task import Estimator, Task
from resources.llm.chat import Chat

PROMPTS = (stated_odds.ESTIMATE, stated_odds.LEANS, token_odds.LETTERS, token_odds.YES_OR_NO)


def estimator_for(task: Task, draws: int, chat: Chat) -> Estimator:
    return methods_for(chat.route.model).estimator(task, draws, chat)
