"""Providers that are slow, busy, down, or unpaid."""

import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

import pytest

from resources.config import Config
from resources.llm.endpoints import endpoint_for
from resources.llm.errors import Outage
from resources.llm.retrying_client import ATTEMPTS
from schemas.stops import BadInput
from tests.resources.llm.asking import at_first, draw
from tests.standin.server import error
from tests.support import API_KEY, ROOT


def test_a_rejected_key_stops_at_once_and_names_the_setting(chat_with, standin):
    standin.fault = lambda request: error(401, f"Incorrect key {API_KEY}")
    with pytest.raises(BadInput, match="FORECASTLE_API_KEY") as stop:
        draw(chat_with(fallback="other"), draws=6)
    assert API_KEY not in str(stop.value)
    assert len(standin.exchanges) == 1


@pytest.mark.parametrize(
    "answer",
    [
        error(402, f"Insufficient Balance for {API_KEY}"),
        error(429, "You exceeded your quota.", type="insufficient_quota"),
        error(403, "Key limit exceeded"),
        error(200, "Add credits.", code=402),
    ],
)
def test_a_lack_of_credit_is_not_retried(chat, standin, answer):
    standin.fault = lambda request: answer
    with pytest.raises(Outage, match=r"127\.0\.0\.1.*out of credit") as stop:
        draw(chat, draws=6)
    assert API_KEY not in str(stop.value)
    assert len(standin.exchanges) == 1


def test_an_outage_opens_the_breaker_for_every_worker(chat, standin):
    standin.fault = lambda request: error(503, "Down")
    sent = []
    for text in ("Will it pass?", "Will it fail?"):
        with pytest.raises(Outage, match="503"):
            draw(chat, draws=3, text=text)
        sent.append(len(standin.exchanges))
    assert ATTEMPTS <= sent[0] == sent[1] <= 3 * ATTEMPTS


def test_every_worker_waits_out_a_retry_after(chat_with, standin):
    """The other worker has a gateway of its own, as one in another process would."""
    standin.fault = at_first(error(429, "Slow down", {"Retry-After": "8"}))
    first, other = chat_with(), chat_with()
    told = threading.Thread(target=draw, args=(first, 3))
    told.start()
    while not list(first.gateway.config.home.glob("limits/*/not-before")):
        time.sleep(0.01)
    draw(other, draws=3, text="Will it fail?")
    told.join()
    refused, *later = standin.exchanges
    assert len(later) == 6
    assert min(exchange.received_at for exchange in later) >= refused.received_at + 8


def test_a_wait_of_hours_is_a_pause(chat, standin):
    standin.fault = at_first(error(429, "Slow down", {"Retry-After": "7200"}))
    with pytest.raises(Outage, match="7200 seconds"):
        draw(chat)


@pytest.mark.parametrize("drip", [b"", b" "])
def test_a_server_that_never_finishes_meets_a_deadline(chat_with, drip):
    done = threading.Event()

    def serve():
        with listener.accept()[0] as client, suppress(ConnectionError):
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n" if drip else b"")
            while not done.wait(0.05):
                client.sendall(drip)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        with pytest.raises(Outage, match=r"did not answer within 0\.5 seconds"):
            draw(chat_with(base_url=url, timeout=0.5, patience=0))
        done.set()


def test_a_fallback_stands_in_is_disclosed_and_replays(chat_with, standin):
    standin.fault = lambda request: (
        error(402, "No credit") if request["model"] == "standin" else None
    )
    chat, replay = chat_with(fallback="spare"), chat_with(replay=True)
    assert draw(chat, draws=4) == draw(replay, draws=4)
    assert [exchange.request["model"] for exchange in standin.exchanges] == ["standin"] + [
        "spare"
    ] * 4
    assert chat.account.disclosures == replay.account.disclosures
    assert "spare stood in for standin" in chat.account.disclosures[0].text


def test_the_limit_on_calls_at_once_holds_across_processes(standin, tmp_path):
    standin.latency = 0.3
    script = """
import sys
from tests.resources.llm.asking import draw, open_chat
draw(open_chat(sys.argv[1], base_url=sys.argv[2], concurrency=3), draws=9, text=sys.argv[3])
"""
    commands = [[sys.executable, "-c", script, tmp_path, standin.url, f"Will {n}?"] for n in "ABC"]
    assert [p.wait() for p in [subprocess.Popen(command, cwd=ROOT) for command in commands]] == [
        0
    ] * 3
    assert (len(standin.exchanges), standin.most_at_once) == (27, 3)


def test_a_key_goes_only_to_the_endpoint_it_was_given_for(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("OWN_KEY", "for-own")
    elsewhere = {"base_url": "http://127.0.0.1:2/v1"}
    models = {"keyless": elsewhere, "own": elsewhere | {"api_key_env": "OWN_KEY"}}
    config = Config(base_url="http://127.0.0.1:1/v1", api_key="general", models=models)
    assert [endpoint_for(m, config).key for m in ("any", "keyless", "own")] == [
        "general",
        None,
        "for-own",
    ]
    assert endpoint_for("any", Config(**elsewhere)).key is None
    assert endpoint_for("any", Config()).key == "for-openai"
