"""How a request must bend to suit a server, and what its errors say about that."""

import json
import re
from typing import Any, Literal

from resources.llm.replies import json_objects
from schemas.base import Stored
from schemas.chat import ChatReply, ChatRequest, Message, ToolCall

TOOL_PROTOCOL = """You have these tools:
{tools}
To call one, reply with only {{"tool": <its name>, "arguments": {{...}}}}, and then stop."""
SCHEMA_IN_PROMPT = "Reply with only a JSON object that is valid under this schema:\n{schema}"


class Dialect(Stored):
    json_mode: Literal["json_schema", "json_object", "prompt"] = "json_schema"
    length_field: Literal["max_tokens", "max_completion_tokens"] | None = "max_tokens"
    dropped: tuple[str, ...] = ()
    native_tools: bool = True
    has_called_tools: bool = False
    system_role: bool = True
    least_room: int = 0  # a model that reasons first needs far more than its answer takes
    most_room: int | None = None

    def changed(self, **changes: object) -> "Dialect":
        return self.model_copy(update=changes)

    def corrected(self, provider_error: str, sent: ChatRequest) -> "Dialect | None":
        """What to try after the server's complaint about `sent`, if it names something we sent."""
        for option in ("temperature", "seed", *["stop"] * bool(sent.stop)):
            if re.search(rf"\b{option}\b", provider_error) and option not in self.dropped:
                return self.changed(dropped=(*self.dropped, option))
        if sent.tools and re.search(r"tool|function", provider_error, re.IGNORECASE):
            return self.changed(native_tools=False)
        if sent.json_schema and re.search(
            r"response_format|json|schema|grammar", provider_error, re.I
        ):
            return self._simpler_json()
        if self.length_field and re.search(r"max_(completion_|output_)?tokens", provider_error):
            return self._other_length(provider_error, sent)
        if self.system_role and re.search(
            r"\b(system|developer)\b.*(role|instruction)|role.*\bsystem\b", provider_error, re.I
        ):
            return self.changed(system_role=False)
        return None

    def adapt(self, request: ChatRequest) -> ChatRequest:
        if request.tools and not self.native_tools:
            request = _tools_as_text(request)
        elif request.json_schema and self.json_mode != "json_schema":
            request = _instructed(
                request, SCHEMA_IN_PROMPT.format(schema=json.dumps(request.json_schema))
            )
        room = max(request.max_tokens, self.least_room)
        messages = request.messages if self.system_role else _without_system(request.messages)
        return request.model_copy(
            update={"max_tokens": min(room, self.most_room or room), "messages": messages}
        )

    def _simpler_json(self) -> "Dialect | None":
        simpler = {"json_schema": "json_object", "json_object": "prompt"}.get(self.json_mode)
        return self.changed(json_mode=simpler) if simpler else None

    def _other_length(self, provider_error: str, sent: ChatRequest) -> "Dialect | None":
        if "context" in provider_error:
            return self.changed(most_room=sent.max_tokens // 2)
        numbers = map(int, re.findall(r"\b\d{4,6}\b", provider_error))
        if ceilings := [number for number in numbers if number < sent.max_tokens]:
            return self.changed(most_room=max(ceilings))
        if self.length_field == "max_tokens":
            return self.changed(length_field="max_completion_tokens")
        is_unknown = re.search(
            r"unsupported|not supported|unknown|unrecogni|extra", provider_error, re.I
        )
        return self.changed(length_field=None) if is_unknown else None


def with_text_tool_call(reply: ChatReply) -> ChatReply:
    """Only the first call counts. What follows it, such as a made-up result, is thrown away."""
    for found in json_objects(reply.text):
        name, arguments = found.get("tool") or found.get("name"), found.get("arguments", {})
        if isinstance(name, str):
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            return reply.model_copy(
                update={"text": "", "tool_calls": (ToolCall(name=name, arguments=text),)}
            )
    return reply


def _tools_as_text(request: ChatRequest) -> ChatRequest:
    functions = [tool["function"] for tool in request.tools]
    calls = [_object(tool={"const": f["name"]}, arguments=f["parameters"]) for f in functions]
    schema = {"title": "ToolCall", "anyOf": calls}
    described = _instructed(
        request, TOOL_PROTOCOL.format(tools="\n".join(map(json.dumps, functions)))
    )
    return described.model_copy(update={"tools": (), "json_schema": schema})


def _object(**properties: object) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _instructed(request: ChatRequest, instruction: str) -> ChatRequest:
    """The instruction is the same for many calls, so it goes first, where it can be cached."""
    first, *rest = request.messages
    if first.role != "system":
        first, rest = Message(role="system", content=""), [first, *rest]
    system = Message(role="system", content=f"{instruction}\n\n{first.content}".strip())
    return request.model_copy(update={"messages": (system, *rest)})


def _without_system(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    if messages[0].role != "system":
        return messages
    system, first, *rest = messages
    return (Message(role="user", content=f"{system.content}\n\n{first.content}"), *rest)
