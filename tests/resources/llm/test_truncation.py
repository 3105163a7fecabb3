"""Servers that cut a prompt and answer 200, and ones whose counts only look as if they did."""

from itertools import takewhile

import pytest

from resources.llm.errors import TooLong
from schemas.chat import ChatRequest, Message
from tests.standin.answers import completion
from tests.standin.server import Response

ENGLISH = "The regulator said that it would decide on the ferry merger before the summer. "
CHINESE = "监管机构表示将在夏季之前就渡轮合并案作出决定。"


def text_of(request):
    return "\n".join(message["content"] for message in request["messages"])


def tokens_in(text):
    return len(text) // 4 if text.isascii() else int(len(text) * 0.7)


def counting(count):
    def fault(request):
        prompt = count(text_of(request))
        usage = None if prompt is None else {"prompt_tokens": prompt, "completion_tokens": 2}
        return Response(completion(request, "Noted.") | {"usage": usage})

    return fault


def read(chat, sentence, passages=16):
    """How many passages the model was shown in the end. Each has some 300 tokens."""

    def ask(shown):
        messages = (
            Message(role="system", content="Read these."),
            Message(role="user", content="\n".join(shown)),
        )
        chat.prose(ChatRequest(messages=messages, max_tokens=50))
        return len(shown)

    return chat.with_what_fits({f"ev_{n}": sentence * 16 for n in range(passages)}, ask)


@pytest.mark.parametrize("sentence", [ENGLISH, CHINESE])
@pytest.mark.parametrize(
    ("context", "cut_to", "fit"),
    [(2_048, 2_048, 4), (4_096, 2_050, 8), (4_096, 4_096, 8), (1_700, 1_700, 4), (700, 700, 2)],
)
def test_a_cut_prompt_is_too_long_and_what_was_left_out_is_named(
    chat_with, standin, sentence, context, cut_to, fit
):
    standin.fault = counting(lambda text: cut_to if tokens_in(text) > context else tokens_in(text))
    first = chat_with()
    for chat in (first, chat_with(replay=True)):
        assert read(chat, sentence) == fit
        assert f"did not see ev_{fit}," in chat.account.disclosures[0].text
    assert first.account.usage.model_calls == len(standin.exchanges)


def test_a_prompt_that_cannot_be_made_to_fit_stops_the_run(chat, standin):
    standin.fault = counting(lambda text: min(tokens_in(text), 256))
    with pytest.raises(TooLong, match="context length"):
        read(chat, ENGLISH * 2)


def caching():
    """It counts only what follows the start that a prompt shares with the one before."""
    seen = [""]

    def count(text):
        shared = list(takewhile(lambda pair: pair[0] == pair[1], zip(seen[-1], text, strict=False)))
        seen.append(text)
        return max(1, tokens_in(text[len(shared) :]))

    return count


@pytest.mark.parametrize("sentence", [ENGLISH, CHINESE])
@pytest.mark.parametrize(
    ("count", "most_tests"),
    [
        (tokens_in, 0),
        (lambda text: None, 0),
        (lambda text: 0, 0),
        (lambda text: len(text) // 8, 1),
        (lambda text: 500, 2),
        (caching(), 2),
    ],
    ids=["usual", "no usage", "zero", "frugal tokenizer", "one size", "cache"],
)
def test_a_low_count_with_another_cause_loses_nothing(chat, standin, sentence, count, most_tests):
    standin.fault = counting(count)
    sizes = [16, 17, 18, 20]
    assert [read(chat, sentence, size) for size in sizes] == sizes
    assert chat.account.disclosures == ()
    assert len(standin.exchanges) <= len(sizes) + most_tests
