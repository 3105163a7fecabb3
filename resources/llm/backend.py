"""What the gateway needs from a way of reaching a model."""

from typing import Protocol

from resources.llm.dialect import Dialect
from schemas.chat import ChatReply, ChatRequest


class Backend(Protocol):
    provider: str  # for messages, so it holds no credentials
    address: str  # calls to one address share a limit and a Retry-After
    concurrency: int
    dialect: Dialect  # what it is known to need before any call

    def complete(self, request: ChatRequest, dialect: Dialect) -> ChatReply:
        """One attempt, with no retry. Raises one of `faults`, or BadInput."""

    def close(self) -> None: ...
