"""Lets the writer interview simulated actors. The answers are shown, and never evidence."""

from functools import partial
from typing import Any

from assets.publication.writing.inputs import WriterInputs
from resources.llm.chat import Chat
from resources.llm.prompts import Prompt
from resources.llm.replies import one_line_of_prose
from resources.llm.tools import tool
from resources.oasis.interviews import interview
from schemas.chat import ChatRequest
from schemas.intake import LANGUAGES
from schemas.prose import Exchange
from schemas.simulation import Role

PROMPT = Prompt.beside(__file__, "interview")
MOST = 2
OFFERED = 20


def hold_interviews(inputs: WriterInputs, chat: Chat) -> tuple[Exchange, ...]:
    config, held = inputs.simulation_config, list[Exchange]()
    roles = config.roles[:OFFERED]
    tools = (
        tool(
            "interview",
            "Ask one simulated actor one question.",
            actor={"type": "integer", "minimum": 1, "maximum": len(roles)},
            question={"type": "string", "maxLength": 200},
        ),
        tool("finish", "Hold no more interviews."),
    )
    for _ in range(min(MOST, len(roles))):
        messages = PROMPT.messages(
            question=inputs.question,
            roles=roles,
            moves=inputs.run_summary.moves,
            held=held,
            language=LANGUAGES[inputs.report_settings.language],
        )
        request = ChatRequest(messages=messages, tools=tools, max_tokens=200)
        if not (chosen := chat.call_tool(request, partial(_choice, roles))):
            break
        role, question = chosen
        answer = interview(role, question, config, inputs.simulation_run.actions, chat)
        held.append(Exchange(actor_id=role.actor_id, question=question, answer=answer))
    return tuple(dict.fromkeys(held))


def _choice(roles: tuple[Role, ...], name: str, given: dict[str, Any]) -> tuple[Role, str] | None:
    if name == "finish":
        return None
    numbered = {str(number): role for number, role in enumerate(roles, start=1)}
    role, question = numbered.get(str(given.get("actor"))), given.get("question")
    if name != "interview" or not (role and isinstance(question, str) and question.strip()):
        raise ValueError(f"call finish, or interview with a question and an actor to {len(roles)}")
    return role, one_line_of_prose(question)
