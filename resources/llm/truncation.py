"""Notices a server that cuts a prompt to its context and answers as if it had read it all."""

import uuid
from collections.abc import Callable

from resources.llm.errors import BadRequest, Refused
from resources.llm.tokens import fewest_tokens, likely_tokens
from schemas.chat import ChatReply, ChatRequest, Message

SMALLEST_CONTEXT = 250
LONG_PROMPT = 1_000
SLACK = 4  # a server keeps a few tokens more or fewer than its context
PADDING_WORDS = 64
PROBE_ROOM = 16
GREETING = ChatRequest(
    messages=(Message(role="user", content="Reply with OK."),), max_tokens=PROBE_ROOM
)

Send = Callable[[ChatRequest], ChatReply]


class TruncationDetector:
    """The only sign is a low count of prompt tokens, but a cache or a tokenizer can explain that.

    So a low count is tested, with the same prompt made longer: if that is counted as no longer,
    the server is cutting it. Each test is a paid call, and what it shows is kept for the command.
    """

    def __init__(self) -> None:
        self._usual_share = 1.0  # of `fewest_tokens`, which an uncut prompt is known to reach
        self._highest_count = 0
        self._cuts_to: int | None = None
        self._counts_nothing = False

    def was_cut(self, sent: ChatRequest, reply: ChatReply, send: Send) -> bool:
        text, count = "\n".join(m.content for m in sent.messages), reply.input_tokens
        self._highest_count = max(self._highest_count, count)
        if self._cuts_to and abs(count - self._cuts_to) <= SLACK:
            return True
        if self._counts_nothing or count >= likely_tokens(text):
            return False
        fewest = fewest_tokens(text)
        is_low = count < self._usual_share * fewest and (
            count >= SMALLEST_CONTEXT or fewest >= LONG_PROMPT
        )
        if not (is_low or self._is_a_usual_context(count)):
            return False
        if self._is_confirmed(sent, count, send):
            self._cuts_to = count
            return True
        if is_low:
            self._usual_share = 0.9 * count / fewest
        return False

    def _is_a_usual_context(self, count: int) -> bool:
        """A slight cut leaves a plausible count, but a round one that no prompt has passed."""
        is_round = any((count + SLACK) % unit <= 2 * SLACK for unit in (1_000, 1_024))
        return is_round and count >= max(self._highest_count - SLACK, SMALLEST_CONTEXT)

    def _is_confirmed(self, sent: ChatRequest, count: int, send: Send) -> bool:
        try:
            if send(_padded(sent)).input_tokens >= count + PADDING_WORDS // 2:
                return False
            # Some proxies report one size for every prompt.
            self._counts_nothing = not self._cuts_to and send(GREETING).input_tokens == count
        except (Refused, BadRequest):  # a server that objects to a long prompt does not cut it
            return False
        return not self._counts_nothing


def _padded(sent: ChatRequest) -> ChatRequest:
    """Its new start defeats any cache. The longest message grows, since it may be dropped whole."""
    contents = [message.content for message in sent.messages]
    contents[contents.index(max(contents, key=len))] += "\n" + " padding" * PADDING_WORDS
    contents[0] = f"{uuid.uuid4().hex[:6]}\n{contents[0]}"
    messages = tuple(
        Message(role=message.role, content=content)
        for message, content in zip(sent.messages, contents, strict=True)
    )
    return sent.model_copy(update={"messages": messages, "max_tokens": PROBE_ROOM})
