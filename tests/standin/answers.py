"""Well-formed answers of a realistic length, drawn from the request and seeded by it."""

import json
import math
import re

from tests.standin import (
    actors,
    checks,
    forecast,
    knowledge,
    publication,
    research,
    simulation,
    tools,
)
from tests.standin.prompt import Prompt

CHARACTERS_A_TOKEN = 4
WRITERS = {
    **actors.WRITERS,
    **checks.WRITERS,
    **forecast.WRITERS,
    **knowledge.WRITERS,
    **publication.WRITERS,
    **research.WRITERS,
    **simulation.WRITERS,
    **tools.WRITERS,
}


def completion(request, content=None, finish_reason=None):
    """The whole response body. A test passes `content` to put words in the model's mouth."""
    message = {"role": "assistant", "content": content}
    if content is None:
        message |= answer(request)
    sent = json.dumps([request["messages"], request.get("tools"), request.get("response_format")])
    usage = {"prompt_tokens": tokens(sent), "completion_tokens": tokens(json.dumps(message))}
    reason = finish_reason or ("tool_calls" if "tool_calls" in message else "stop")
    return {
        "id": "chatcmpl-standin",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": usage | {"total_tokens": sum(usage.values())},
    }


def tokens(text):
    return math.ceil(len(text) / CHARACTERS_A_TOKEN)


def task_of(request):
    """Which of the product's requests this is: a reply's title, "tools", or None."""
    if request.get("tools"):
        return "Search" if request["tools"][0]["function"]["name"] == "search" else "tools"
    # A request that was adapted to a plainer server says what it wants only in its prompt.
    opening = request["messages"][0].get("content") or ""
    in_prompt = re.search(r'"title": "(\w+)", "type": "object"\}$', opening, re.M)
    adapted = (
        "ToolCall" if opening.startswith("You have these tools") else in_prompt and in_prompt[1]
    )
    return request.get("response_format", {}).get("json_schema", {}).get("name", adapted)


def answer(request):
    prompt = Prompt(request)
    tool_turns = sum(message["role"] == "tool" for message in request["messages"])
    task = task_of(request)
    if task == "Search" or (task == "tools" and tool_turns < tools.TOOL_TURNS):
        return {"tool_calls": [tools.tool_call(request["tools"], prompt)]}
    if task in WRITERS:
        return {"content": json.dumps(WRITERS[task](prompt))}
    return {"content": prompt.sentences(4)}
