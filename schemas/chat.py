"""A chat call and its reply, as they are stored. They are the same for every provider."""

from typing import Any, Literal

from pydantic import Field

from schemas.base import Digest, Record, Stored


class Message(Record):
    role: Literal["system", "user", "assistant"]
    content: str


class ChatRequest(Record):
    messages: tuple[Message, ...]
    max_tokens: int
    temperature: float = 0
    draw: int = Field(default=0, description="Tells apart samples of one prompt")
    stop: tuple[str, ...] = ()
    json_schema: dict[str, Any] | None = None
    tools: tuple[dict[str, Any], ...] = ()
    wants_token_odds: bool = False


class ToolCall(Record):
    name: str
    arguments: str


class ChatReply(Stored):
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    token_odds: dict[str, float] = Field(default_factory=dict, description="Of the first token")
    truncated: bool = False
    refused_for: Literal["length", "content"] | None = None
    fallback: str | None = Field(default=None, description="The model that stood in, if one did")
    reported_cost: float | None = None
    input_tokens: int
    output_tokens: int
    hidden_tokens: int = Field(default=0, description="Output that the server counted apart")


class ReplyOrigin(Stored):
    """Who answered one of a key's calls, which says where the reply is recorded."""

    request: Digest = Field(description="Of the request, and of the model that was asked")
    asked: str
    model: str = Field(description="The one that was asked, or its fallback")
    endpoint: str | None = Field(description="A digest; null if the recording names no endpoint")
