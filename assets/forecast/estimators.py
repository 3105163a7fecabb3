"""Makes the estimator that suits a model."""

from assets.forecast import stated_odds
from assets.forecast.local import statements, weighing
from assets.forecast.methods import methods_for
from assets.forecast.task import Estimator, Task
from resources.llm.chat import Chat

_PROMPTS = (stated_odds.ESTIMATE, stated_odds.LEANS, statements.OPPOSITE, statements.OPTION)
FILES = [*(prompt.path for prompt in _PROMPTS), weighing.FITTED]


def estimator_for(task: Task, draws: int, chat: Chat) -> Estimator:
    return methods_for(chat.route.model, bool(task.series)).estimator(task, draws, chat)
