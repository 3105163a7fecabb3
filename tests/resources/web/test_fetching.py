import gzip
import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from resources.documents import decoding
from resources.web import transport
from resources.web.guard import Guard
from resources.web.link_reader import read_link
from resources.web.transport import Failure
from schemas.base import sha256
from schemas.intake import Link
from schemas.stops import Refusal
from tests.internet import Served, redirect
from tests.resources.documents.making import column, page, pdf

PROSE = "The harbour board expects the new terminal to open before the end of the year."
PAGE = page("Harbour news", PROSE * 4)


@pytest.fixture
def fetch(internet, web):
    def fetch(path, served=None, through=web):
        internet.routes |= {path: served} if served else {}
        return read_link(Link(url=internet.url + path), date.today(), through)

    return fetch


def test_a_receipt_says_what_was_asked_for_and_what_came(internet, fetch):
    internet.routes["/new"] = Served(
        gzip.compress(PAGE.encode()), headers={"Content-Encoding": "gzip"}
    )
    reading = fetch("/old", redirect("/new"))
    assert reading.receipt.model_dump(exclude={"receipt_id"}) == {
        "requested_url": f"{internet.url}/old",
        "final_url": f"{internet.url}/new",
        "route": "live",
        "status": 200,
        "content_type": "text/html",
        "size": len(PAGE),
        "sha256": sha256(PAGE.encode()),
        "fetch": "fetched",
        "extraction": "read",
        "cause": None,
    }
    assert reading.document.title == "Harbour news"
    assert internet.asked[-1].headers["User-Agent"].startswith("Forecastle")


def test_a_page_is_fetched_once_by_all_who_want_it_now_or_later(internet, fetch, new_web):
    internet.routes["/a"] = lambda asked: time.sleep(0.3) or Served(PAGE)
    with ThreadPoolExecutor(4) as pool:
        readings = list(
            pool.map(lambda web: fetch("/a", through=web), [new_web() for _ in range(4)])
        )
    assert readings == [fetch("/a", through=new_web(replay=True))] * 4
    assert internet.paths.count("/a") == 1


def test_a_replay_fetches_nothing(internet, fetch, new_web):
    with pytest.raises(Refusal, match="no recording"):
        fetch("/a", Served(PAGE), through=new_web(replay=True))
    assert not internet.asked


def test_a_page_that_trickles_for_ever_fails_at_the_deadline(fetch, new_web):
    web = new_web(fetch_timeout=1)
    trickle = (time.sleep(0.1) or b"x" for _ in itertools.count())
    receipt = fetch("/slow", Served(trickle), through=web).receipt
    assert (receipt.fetch, receipt.sha256) == ("timed out", None)
    assert fetch("/a", Served(PAGE), through=web).document


@pytest.mark.parametrize(
    "body",
    [itertools.repeat(b"x" * 4096), gzip.compress(b"x" * 200_000)],
    ids=["endless", "packed"],
)
def test_a_page_past_the_size_limit_is_dropped(fetch, monkeypatch, body):
    monkeypatch.setattr(decoding, "MAX_BYTES", 100_000)
    assert fetch("/big", Served(body)).receipt.fetch == "too large"


def test_a_pdf_at_an_address_with_no_extension_has_page_numbers(fetch, web):
    served = Served(
        pdf(column(["A cover that has few words"]), column([PROSE])),
        type="application/octet-stream",
    )
    document = fetch("/download", served).document
    assert web.store.text(document.sha256)[document.page_starts[1] :].strip() == PROSE


@pytest.mark.parametrize(
    ("served", "cause"),
    [
        (Served(pdf([]), type="application/pdf"), "has no text"),
        (Served(pdf(column([PROSE]))[:300], type="application/pdf"), "cut off"),
        (Served(b"\x89PNG", type="image/png"), "image/png"),
        (Served("Gone", 410), "answered 410"),
        (redirect("/a"), "redirects more than"),
        (redirect("file:///notes.txt"), "not a web address"),
    ],
)
def test_a_lasting_failure_is_named_and_never_retried(internet, fetch, new_web, served, cause):
    reading = fetch("/a", served)
    internet.asked.clear()
    assert cause in reading.receipt.cause
    assert not reading.document
    assert fetch("/a", through=new_web()) == reading
    assert not internet.asked


@pytest.mark.parametrize(
    "served", [Served("Busy", 503), Served("half", headers={"Content-Length": 99})]
)
def test_a_passing_failure_is_tried_again_only_by_a_later_run(fetch, new_web, served):
    assert fetch("/a", served).receipt.fetch == "unavailable"
    assert not fetch("/a", Served(PAGE)).document
    assert fetch("/a", through=new_web()).document


def test_the_servers_charset_is_used_when_the_bytes_are_not_unicode(fetch, web):
    text = "Rząd przyjął ustawę.\n"
    document = fetch(
        "/a", Served(text.encode("cp1250"), type="text/plain; charset=windows-1250")
    ).document
    assert web.store.text(document.sha256) == text


def test_robots_txt_is_read_once_and_obeyed_after_a_redirect_too(internet, fetch):
    internet.routes["/robots.txt"] = Served(
        "User-agent: *\nDisallow: /*/secret$\n", type="text/plain"
    )
    assert fetch("/x/secret", Served(PAGE)).receipt.fetch == "disallowed"
    assert fetch("/moved", redirect("/x/secret")).receipt.fetch == "disallowed"
    assert fetch("/x/secret-no-more", Served(PAGE)).document
    assert internet.paths == ["/robots.txt", "/moved", "/x/secret-no-more"]


def test_a_site_whose_robots_txt_fails_is_left_alone(internet, fetch):
    internet.routes["/robots.txt"] = Served(status=500)
    assert fetch("/a", Served(PAGE)).receipt.fetch == "unavailable"
    assert internet.paths == ["/robots.txt"]


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.9",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fe80::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
    ],
)
def test_the_guard_refuses_a_name_with_any_private_address(address):
    def resolve(host):
        return ["93.184.216.34", address]

    with pytest.raises(Failure, match="private host"):
        Guard([], resolve).address_of("https://news.example/a")
    assert Guard(["News.example"], resolve).address_of("https://news.example/a") == "93.184.216.34"


def test_a_redirect_to_a_private_host_is_refused_before_any_connection(
    internet, new_web, monkeypatch
):
    send, connections = transport.send, []

    def only_to_our_server(request, seconds, address):
        connections.append(address)
        assert address == "127.0.0.1"
        return send(request, seconds, address)

    monkeypatch.setattr(transport, "send", only_to_our_server)
    monkeypatch.setenv("no_proxy", "*")
    internet.routes["/a"] = redirect("http://intranet.example/payroll")
    hosts = {"news.example": ["127.0.0.1"], "intranet.example": ["10.0.0.7"]}
    web = new_web(hosts, allow_hosts=["news.example"])
    receipt = web.fetch(f"http://news.example:{internet.port}/a", date.today()).receipt
    assert (receipt.fetch, "intranet.example" in receipt.cause) == ("refused", True)
    assert connections == ["127.0.0.1"] * 2  # the checked address, not a second look-up
    assert internet.asked[-1].headers["Host"] == f"news.example:{internet.port}"


def test_a_key_in_an_address_is_sent_but_never_recorded(internet, fetch):
    internet.routes["/a"] = Served(PAGE)
    reading = fetch("/a?id=7&api_key=hunter2")
    assert internet.asked[-1].params["api_key"] == "hunter2"
    assert "hunter2" not in reading.receipt.model_dump_json() + reading.document.model_dump_json()
