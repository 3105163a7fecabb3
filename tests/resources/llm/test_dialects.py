"""Servers that take only part of the OpenAI format."""

import pytest

from resources.llm.errors import Outage
from tests.resources.llm.asking import at_first, draw, saying, take_turn
from tests.standin.server import error


def refusals(standin):
    return sum(exchange.response.status == 400 for exchange in standin.exchanges)


def rejecting(*fields):
    def fault(request):
        sent = [field for field in fields if field in request]
        return error(400, f"Unsupported parameter: '{sent[0]}'.", param=sent[0]) if sent else None

    return fault


@pytest.mark.parametrize(
    ("fields", "adaptations"),
    [
        (["temperature"], 1),
        (["max_tokens"], 1),
        (["seed"], 1),
        (["tools"], 1),
        (["response_format"], 2),  # JSON mode without a schema is tried on the way
        (["temperature", "max_tokens", "tools", "response_format"], 5),
    ],
)
def test_a_request_is_adapted_once_and_that_is_remembered(chat_with, standin, fields, adaptations):
    standin.fault = rejecting(*fields)
    for number, chat in enumerate([chat_with(), chat_with()], start=1):
        assert len(draw(chat, draws=6, text=f"Will plan {number} pass?")) == 6
        assert take_turn(chat, number).failure is None
        assert refusals(standin) == adaptations
    last = standin.exchanges[-1].request
    assert last.get("max_tokens") or last["max_completion_tokens"]


def ignoring_tools(request):
    return saying("I like it!")(request) if "tools" in request else None


@pytest.mark.parametrize("fault", [rejecting("tools"), ignoring_tools])
def test_turns_that_all_meet_a_new_fault_at_once_all_recover(chat, standin, fault):
    draw(chat)
    standin.fault, standin.latency = fault, 0.1
    turns = chat.each("Turns", lambda number: take_turn(chat, number), range(1, 9))
    assert [turn.failure for turn in turns] == [None] * 8
    assert standin.most_at_once > 1


def test_a_server_with_only_json_mode_is_given_the_schema_in_the_prompt(chat, standin):
    def only_json_mode(request):
        if request["response_format"]["type"] != "json_object":
            return error(400, "This response_format type is unavailable now")
        return None

    standin.fault = only_json_mode
    draw(chat)
    assert '"probabilities"' in standin.exchanges[-1].request["messages"][0]["content"]


def test_a_server_that_ignores_tools_gets_them_as_text(chat, standin):
    standin.fault = ignoring_tools
    assert [take_turn(chat, number).failure for number in (1, 2)] == [None, None]
    assert ["tools" in exchange.request for exchange in standin.exchanges] == [
        True,
        True,
        False,
        False,
    ]


def test_a_request_that_no_change_can_mend_is_not_retried(chat, standin):
    standin.fault = lambda request: error(400, "Bad request.")
    with pytest.raises(Outage, match="Bad request"):
        draw(chat, draws=1)
    assert len(standin.exchanges) == 1


def test_the_part_that_draws_share_comes_first(chat, standin):
    draw(chat, draws=2)
    first, second = (str(exchange.request["messages"]) for exchange in standin.exchanges)
    assert first != second
    assert first.partition("Options:")[0] == second.partition("Options:")[0]


@pytest.mark.parametrize(
    "fault",
    [
        error(400, "Could not finish because max_tokens or model output limit was reached."),
        error(500, "error parsing tool call: raw='we must stop'"),
        error(500, "Context size has been exceeded."),
        saying("I would rather wait."),
    ],
)
def test_a_passing_fault_teaches_nothing_lasting(chat_with, standin, fault):
    standin.fault, first = at_first(fault), chat_with()
    assert take_turn(first).failure is None
    assert take_turn(chat_with(), 2).failure is None
    assert {"tools", "max_tokens", "temperature"} <= standin.exchanges[-1].request.keys()
    assert first.account.disclosures == ()


def test_an_adaptation_that_did_not_help_is_not_kept(chat_with, standin):
    standin.fault = lambda request: error(400, "We could not parse the JSON body.")
    with pytest.raises(Outage):
        draw(chat_with())
    standin.fault = None
    draw(chat_with())
    assert standin.exchanges[-1].request["response_format"]["type"] == "json_schema"


def test_too_much_room_for_the_context_is_halved_and_no_claim_is_dropped(chat, standin):
    too_large = error(400, "'max_tokens' is too large. The maximum context length is 4096.")
    standin.fault = at_first(saying("", "length"), too_large)
    assert len(draw(chat)[0].claim_ids) == 8
    assert [exchange.request["max_tokens"] for exchange in standin.exchanges[1:]] == [30720, 15360]


def test_a_content_filter_fails_one_turn_and_that_replays(chat_with, standin):
    standin.fault = at_first(error(400, "Content Exists Risk"))
    failure = take_turn(chat_with()).failure
    assert "content filter" in failure
    assert take_turn(chat_with(replay=True)).failure == failure
