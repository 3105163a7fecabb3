"""A server's dialect: the request features that it supports, as learnt from its errors."""

import json
import re
from typing import Literal

from resources.llm.replies import json_objects
from resources.llm.tools import object_schema, tool_call
from schemas.base import Stored
from schemas.chat import ChatReply, ChatRequest, Message

TOOL_PROTOCOL = """You have these tools:
{tools}
To call one, reply with only {{"tool": <its name>, "arguments": {{...}}}}, and then stop."""
_NO_SYSTEM_ROLE = re.compile(r"(?i)\b(system|developer)\b.*(role|instruction)|role.*\bsystem\b")
SCHEMA_IN_PROMPT = "Reply with only a JSON object that is valid under this schema:\n{schema}"


class Dialect(Stored):
    json_mode: Literal["json_schema", "json_object", "prompt"] = "json_schema"
    length_field: Literal["max_tokens", "max_completion_tokens"] | None = "max_tokens"
    dropped: tuple[str, ...] = ()
    native_tools: bool = True
    has_called_tools: bool = False
    system_role: bool = True
    least_room: int = 0  # the lowest max_tokens to send: a reasoning model needs many
    most_room: int | None = None  # the highest max_tokens that the server accepts

    def changed(self, **changes: object) -> "Dialect":
        return self.model_copy(update=changes)

    def corrected(self, error: str, sent: ChatRequest) -> "Dialect | None":
        """Returns the dialect to try after an error about `sent`, or None if none helps."""
        for option in ("temperature", "seed", "stop") if sent.stop else ("temperature", "seed"):
            if re.search(rf"\b{option}\b", error) and option not in self.dropped:
                return self.changed(dropped=(*self.dropped, option))
        if sent.tools and re.search(r"tool|function", error, re.IGNORECASE):
            return self.changed(native_tools=False)
        if sent.json_schema and re.search(r"response_format|json|schema|grammar", error, re.I):
            simpler = {"json_schema": "json_object", "json_object": "prompt"}.get(self.json_mode)
            return self.changed(json_mode=simpler) if simpler else None
        if self.length_field and re.search(r"max_(completion_|output_)?tokens", error):
            return self._corrected_max_tokens(error, sent)
        if self.system_role and _NO_SYSTEM_ROLE.search(error):
            return self.changed(system_role=False)
        return None

    def adapt(self, request: ChatRequest) -> ChatRequest:
        """Rewrites a request so that it uses only what the server supports."""
        if request.tools and not self.native_tools:
            request = _tools_as_text(request)
        elif request.json_schema and self.json_mode != "json_schema":
            schema = json.dumps(request.json_schema)
            request = _with_instruction(request, SCHEMA_IN_PROMPT.format(schema=schema))
        max_tokens = max(request.max_tokens, self.least_room)
        max_tokens = min(max_tokens, self.most_room or max_tokens)
        messages = request.messages if self.system_role else _without_system(request.messages)
        return request.model_copy(update={"max_tokens": max_tokens, "messages": messages})

    def _corrected_max_tokens(self, error: str, sent: ChatRequest) -> "Dialect | None":
        if "context" in error:
            return self.changed(most_room=sent.max_tokens // 2)
        numbers = map(int, re.findall(r"\b\d{4,6}\b", error))
        if ceilings := [number for number in numbers if number < sent.max_tokens]:
            return self.changed(most_room=max(ceilings))
        if self.length_field == "max_tokens":
            return self.changed(length_field="max_completion_tokens")
        is_unknown = re.search(r"unsupported|not supported|unknown|unrecogni|extra", error, re.I)
        return self.changed(length_field=None) if is_unknown else None


def with_text_tool_call(reply: ChatReply) -> ChatReply:
    """Parses the first tool call in a reply's text. The rest may be made up, and is dropped."""
    for found in json_objects(reply.text):
        if isinstance(name := found.get("tool") or found.get("name"), str):
            call = tool_call(name, found.get("arguments", {}))
            return reply.model_copy(update={"text": "", "tool_calls": (call,)})
    return reply


def _tools_as_text(request: ChatRequest) -> ChatRequest:
    functions = [tool["function"] for tool in request.tools]
    calls = [object_schema(tool={"const": f["name"]}, arguments=f["parameters"]) for f in functions]
    schema = {"title": "ToolCall", "anyOf": calls}
    protocol = TOOL_PROTOCOL.format(tools="\n".join(map(json.dumps, functions)))
    described = _with_instruction(request, protocol)
    return described.model_copy(update={"tools": (), "json_schema": schema})


def _with_instruction(request: ChatRequest, instruction: str) -> ChatRequest:
    """Prepends an instruction to the system message, where a prompt cache can reuse it."""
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
