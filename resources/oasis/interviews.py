"""Asks a chat model to answer as a simulated actor, who is shown their own last posts."""

from collections.abc import Sequence

from resources.llm.chat import Chat
from resources.llm.prompts import Prompt
from schemas.chat import ChatRequest, Message
from schemas.simulation import Action, Role, SimulationConfig

PROMPT = Prompt.beside(__file__, "interview")
RECENT_POSTS = 4


def interview(
    role: Role, question: str, config: SimulationConfig, actions: Sequence[Action], chat: Chat
) -> str:
    own = [a for a in actions if (a.actor_id, a.seed) == (role.actor_id, config.seed) and a.text]
    asked = PROMPT.messages(topic=config.topic, actions=own[-RECENT_POSTS:], question=question)
    system = Message(role="system", content=role.system_message)
    return chat.prose(ChatRequest(messages=(system, *asked), max_tokens=400))
