"""Lets the writer interview simulated actors. The answers are shown, and never evidence."""

from pydantic import BaseModel

from assets.publication.writing.inputs import WriterInputs
from resources.llm.chat import Bounds, Chat
from resources.llm.prompts import Prompt
from resources.llm.replies import one_line_of_prose
from resources.oasis.interviews import interview
from schemas.chat import ChatRequest
from schemas.intake import LANGUAGES
from schemas.prose import Exchange
from schemas.simulation import Role

PROMPT = Prompt.beside(__file__, "interview")
MOST = 2
OFFERED = 20


class Interview(BaseModel):
    actor: int
    question: str


class Interviews(BaseModel):
    interviews: list[Interview]


def hold_interviews(inputs: WriterInputs, chat: Chat) -> tuple[Exchange, ...]:
    config, actions = inputs.simulation_config, inputs.simulation_run.actions

    def hold(chosen: tuple[Role, str]) -> Exchange:
        role, question = chosen
        answer = interview(role, question, config, actions, chat)
        return Exchange(actor_id=role.actor_id, question=question, answer=answer)

    return tuple(chat.each("Interviewing", hold, _questions(inputs, chat))) if config.roles else ()


def _questions(inputs: WriterInputs, chat: Chat) -> list[tuple[Role, str]]:
    roles = dict(enumerate(inputs.simulation_config.roles[:OFFERED], start=1))

    def accept(reply: Interviews) -> list[tuple[Role, str]]:
        if not all(one.actor in roles and one.question.strip() for one in reply.interviews):
            raise ValueError(f"give each interview a question, and an actor from 1 to {len(roles)}")
        asked = dict.fromkeys((i.actor, one_line_of_prose(i.question)) for i in reply.interviews)
        return [(roles[number], question) for number, question in asked][:MOST]

    messages = PROMPT.messages(
        question=inputs.question,
        roles=roles.values(),
        moves=inputs.run_summary.moves,
        most=MOST,
        language=LANGUAGES[inputs.report_settings.language],
    )
    bounds: Bounds = {
        "interviews": {"maxItems": MOST},
        "actor": {"minimum": 1, "maximum": len(roles)},
        "question": {"maxLength": 200},
    }
    request = ChatRequest(messages=messages, max_tokens=200 * MOST)
    return chat.structured(request, Interviews, accept, bounds)
