"""Puts a question to a simulated actor, as they stood when the run ended."""

from collections.abc import Sequence

from assets.simulation.policies import reworded
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.oasis.interviews import interview
from schemas.simulation import Action, Role, SimulationConfig

LEAST_RANK = -9
NOTHING_TO_SAY = "I have said nothing on that."


def answer_as(
    role: Role,
    question: str,
    config: SimulationConfig,
    actions: Sequence[Action],
    chat: Chat,
    encoders: Encoders,
) -> str:
    """The small model can only reword the actor's statement that comes nearest."""
    if chat.is_small:
        ranked = zip(encoders.rank(question, role.statements), role.statements, strict=True)
        rank, statement = max(ranked, default=(LEAST_RANK, ""))
        return reworded(role, statement, question, 0, chat) if rank > LEAST_RANK else NOTHING_TO_SAY
    return interview(role, question, config, actions, chat)
