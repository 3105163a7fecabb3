"""Puts a question to a simulated actor, as they stood when the run ended."""

from collections.abc import Sequence

from assets.simulation.methods import methods_for
from resources.encoders import Encoders
from resources.llm.chat import Chat
from schemas.simulation import Action, Role, SimulationConfig


def answer_as(
    role: Role,
    question: str,
    config: SimulationConfig,
    actions: Sequence[Action],
    chat: Chat,
    encoders: Encoders,
) -> str:
    policy = methods_for(chat.route.model).policy(config, chat)
    return policy.answer(role, question, actions, encoders)
