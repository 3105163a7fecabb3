"""Builds a tool's description for a chat model, and the model's call of it."""

import json
from typing import Any

from schemas.chat import ToolCall


def tool(name: str, description: str, /, **properties: object) -> dict[str, Any]:
    function = {"name": name, "description": description, "parameters": object_schema(**properties)}
    return {"type": "function", "function": function}


def tool_call(name: str, arguments: object) -> ToolCall:
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return ToolCall(name=name, arguments=text)


def object_schema(**properties: object) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}
