"""Detects a server that silently truncates a prompt to its context length."""

import uuid
from collections.abc import Callable

from resources.llm.errors import BadRequest, Refused
from resources.llm.tokens import fewest_tokens, likely_tokens
from schemas.chat import ChatReply, ChatRequest, Message

SMALLEST_CONTEXT = 250
LONG_PROMPT = 1_000
TOLERANCE = 4  # a server keeps a few tokens more or fewer than its context
PADDING_WORDS = 64
PROBE_MAX_TOKENS = 16
_HELLO = Message(role="user", content="Reply with OK.")
GREETING = ChatRequest(messages=(_HELLO,), max_tokens=PROBE_MAX_TOKENS)

Send = Callable[[ChatRequest], ChatReply]


class TruncationDetector:
    """Suspects a low count of prompt tokens, and confirms it by sending a padded prompt.

    A cache or a tokenizer can also explain a low count, but only truncation keeps it from growing.
    Each probe is a paid call, so its finding is kept for the rest of the command.
    """

    def __init__(self) -> None:
        self._usual_share = 1.0  # of `fewest_tokens`, which an uncut prompt is known to reach
        self._highest_count = 0
        self._truncates_at: int | None = None
        self._reports_constant = False

    def was_truncated(self, sent: ChatRequest, reply: ChatReply, send: Send) -> bool:
        text, count = "\n".join(m.content for m in sent.messages), reply.input_tokens
        self._highest_count = max(self._highest_count, count)
        if self._truncates_at and abs(count - self._truncates_at) <= TOLERANCE:
            return True
        if self._reports_constant or count >= likely_tokens(text):
            return False
        fewest = fewest_tokens(text)
        is_testable = count >= SMALLEST_CONTEXT or fewest >= LONG_PROMPT
        is_low = is_testable and count < self._usual_share * fewest
        if not (is_low or self._looks_like_context_size(count)):
            return False
        if self._is_confirmed(sent, count, send):
            self._truncates_at = count
            return True
        if is_low:
            self._usual_share = 0.9 * count / fewest
        return False

    def _looks_like_context_size(self, count: int) -> bool:
        """Whether the count is round and the highest so far, as after a slight truncation."""
        is_round = any((count + TOLERANCE) % unit <= 2 * TOLERANCE for unit in (1_000, 1_024))
        return is_round and count >= max(self._highest_count - TOLERANCE, SMALLEST_CONTEXT)

    def _is_confirmed(self, sent: ChatRequest, count: int, send: Send) -> bool:
        try:
            if send(_padded(sent)).input_tokens >= count + PADDING_WORDS // 2:
                return False
            # Some proxies report one size for every prompt.
            self._reports_constant = not self._truncates_at and send(GREETING).input_tokens == count
        except (Refused, BadRequest):  # a server that objects to a long prompt does not cut it
            return False
        return not self._reports_constant


def _padded(sent: ChatRequest) -> ChatRequest:
    """Pads the longest message, which may be dropped whole. A random start defeats caches."""
    contents = [message.content for message in sent.messages]
    contents[contents.index(max(contents, key=len))] += "\n" + " padding" * PADDING_WORDS
    contents[0] = f"{uuid.uuid4().hex[:6]}\n{contents[0]}"
    messages = tuple(Message(role=m.role, content=contents[n]) for n, m in enumerate(sent.messages))
    return sent.model_copy(update={"messages": messages, "max_tokens": PROBE_MAX_TOKENS})
