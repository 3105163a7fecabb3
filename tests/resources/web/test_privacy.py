"""No third party is told a private address, or anything from a private source."""

import json
from datetime import date, datetime, time, timedelta

import pytest
import time_machine

from assets.knowledge.seed import node
from assets.research.lanes.runs import LaneInputs, remembered_names
from assets.research.lanes.web_search import WebSearch
from assets.research.sources import as_sources
from resources.documents.links import link_from
from resources.encoders import Encoders
from resources.graph.servers import Graphs
from resources.storage.home import Home
from resources.text.words import keywords
from resources.web.addresses import web_address
from resources.web.link_reader import read_link
from schemas.intake import Document, Documents, LaneSettings, Link, Question
from schemas.knowledge import Edge, GraphSeedManifest, KnowledgeGraph
from schemas.priors import Earlier, Priors
from schemas.series import Series
from schemas.stops import BadInput
from schemas.web import Hit
from tests.assets.research.builder import PLAN
from tests.internet import PUBLIC, Served
from tests.resources.documents.making import page, published

DAY = date(2024, 3, 14)
MERGER = "Will Microsoft complete its acquisition of Activision Blizzard?"
PROSE = "Microsoft expects to complete its acquisition of Activision Blizzard in the autumn. " * 4
RESOLVING_PUBLICLY = (
    *("news.example", "intranet.example", "wiki", "files.acme.local", "git.corp.acme.example"),
    *("nas.home.arpa", "trusted.example", "trusted.example.", "acme.sharepoint.com"),
)
HOSTS = dict.fromkeys(RESOLVING_PUBLICLY, PUBLIC) | {
    "files.example": ["10.0.0.7"],
    "both.example": [*PUBLIC, "fd00::1"],
}


def on(day):
    return time_machine.travel(datetime.combine(day, time(12)).timestamp())


def listed(address):
    return Link(url=web_address(address))


def memo(head="", **headers):
    return Served(page("The memo", PROSE, head=head), headers=headers)


@pytest.fixture
def web(new_web):
    return new_web(HOSTS, allow_hosts=["127.0.0.1", "Trusted.example:8443"])


@pytest.mark.parametrize(
    ("address", "why"),
    [
        *(
            (f"https://{host}/memo", "private or cannot be found")
            for host in (
                *("intranet.example", "wiki", "files.acme.local", "git.corp.acme.example"),
                *("nas.home.arpa", "10.1.2.3", "[fd00::1]:8080", "[::ffff:10.0.0.1]", "167772161"),
                *("files.example", "both.example", "unknown.example"),
                *("trusted.example", "TRUSTED.example.:444"),
            )
        ),
        *(
            (address, "may hold a credential")
            for address in (
                "https://ann:hunter2@news.example/memo",
                "https://hunter2@news.example/memo",
                "https://news.example/memo?token=hunter2",
                "https://news.example/memo?id=7&X-Amz-Signature=hunter2",
                "https://news.example/memo?%74oken=x",
                "https://news.example/memo?ref=%2Fa%3Ftoken%3Dx",
                "https://news.example/memo?e=4fXyZa",
                "https://news.example/memo?pin=4921",
                "https://news.example/memo?letmein",
                "https://news.example/memo?id=Zx81KqP0vT3m",
                "https://news.example/memo;jsessionid=hunter2hunter2",
                "https://news.example/memo#access_token=hunter2",
                "https://news.example/file/a#Zx81KqP0vT3m",
                "https://news.example/s/plans",
                "https://news.example/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit",
                "https://news.example/f/3f2b8c1e-77aa-4c1d-9e0f-5a6b7c8d9e0f",
                "https://acme.sharepoint.com/sites/board/plans.docx",
            )
        ),
    ],
)
def test_a_private_address_is_not_sent_and_the_analyst_is_told(internet, web, address, why):
    receipt = read_link(listed(address), DAY, web).receipt
    assert not internet.asked
    assert (receipt.fetch, why in receipt.cause, "a dated copy" in receipt.cause) == (
        "withheld",
        True,
        True,
    )
    assert "hunter2" not in receipt.model_dump_json()


@pytest.mark.parametrize(
    "path",
    [
        "/2024/03/14/the-assembly-passes-its-budget-2024.html",
        "/newsevents/pressreleases/monetary20240731a.htm",
        "/files/AnnualReport2023Final.pdf",
        "/story?id=70123&page=2&utm_source=mail",
        "/10.1016/j.ijforecast2019x05y011",
        "/vote#section-2",
        "/report.pdf#page=3",
        "/vote#:~:text=passed",
    ],
)
def test_an_ordinary_address_is_still_read_from_the_archive(internet, web, path):
    url = f"https://news.example{path}"
    internet.archive(url.partition("#")[0], "20240301000000", memo())
    assert read_link(listed(url), DAY, web).document


def test_a_search_result_or_a_listed_capture_is_withheld_only_for_a_plain_sign(internet, web):
    url = "https://news.example/content/3f2b8c1e-77aa-4c1d-9e0f-5a6b7c8d9e0f"
    capture = f"{internet.url}/wayback/web/20240301000000"
    for private in ("https://intranet.example/a", f"{url}?token=x"):
        assert not read_link(Hit(url=private), DAY, web).document
        assert not read_link(listed(f"{capture}/{private}"), DAY, web).document
    assert not internet.asked
    internet.archive(url, "20240301000000", memo())
    assert read_link(Hit(url=url), DAY, web).document
    assert read_link(listed(f"{capture}/{url}"), DAY, web).document


def test_the_read_command_sends_no_private_address_for_a_past_date(internet, user):
    said = user.json("read", f"{internet.url}/memo?token=hunter2", "--as-of", DAY, exit_code=2)
    assert ("dated copy" in said["error"], "hunter2" in said["error"]) == (True, False)
    assert not internet.asked


def test_a_login_is_sent_to_no_one(internet, web):
    internet.routes["/memo"] = memo()
    link = listed(f"http://ann:hunter2@127.0.0.1:{internet.port}/memo#key=hunter2")
    assert "hunter2" not in link.url
    assert read_link(link, date.today(), web).document.url == f"{internet.url}/memo"
    assert "Authorization" not in internet.asked[-1].headers


@pytest.mark.parametrize(
    ("served", "cause"),
    [
        (memo(published("2024-03-10")), None),
        (memo(**{"Last-Modified": "Sun, 10 Mar 2024 12:00:00 GMT"}), None),
        (memo(), "has no date"),
        (memo(published("2024-03-15")), "had changed"),
        (
            memo(published("2024-03-10"), **{"Last-Modified": "Sat, 16 Mar 2024 12:00:00 GMT"}),
            "had changed",
        ),
        (Served(f"Date: 2024-03-10\nUpdated 2024-03-16\n\n{PROSE}", type="text/plain"), "changed"),
    ],
)
def test_a_page_fetched_days_later_must_show_that_it_is_no_later(internet, web, served, cause):
    internet.routes["/memo"] = served
    reading = read_link(listed(f"{internet.url}/memo?token=x"), DAY, web, asked_on=DAY)
    assert internet.paths == ["/robots.txt", "/memo"]
    assert bool(reading.document) == (cause is None)
    assert cause is None or cause in reading.receipt.cause


def test_a_page_fetched_days_later_loses_its_later_entries(internet, web):
    log = f"Date: 2024-03-10\n\n{PROSE}\n\nUpdate, 16 March 2024: It has opened."
    internet.routes["/log"] = Served(log, type="text/plain")
    question = Question(text="Will it open?", as_of=DAY)
    web_search = WebSearch(question, DAY, (), 0, web, Encoders(web.store))
    (reading,) = web_search.read([Link(url=f"{internet.url}/log")])
    assert web.store.text(reading.document.sha256).strip().endswith(PROSE.strip())


def test_the_date_in_a_list_does_not_hide_a_later_edit(internet, web):
    internet.routes["/memo"] = memo(published("2024-03-16"))
    link = Link(url=f"{internet.url}/memo", published=DAY)
    assert "had changed" in read_link(link, DAY, web, asked_on=DAY).receipt.cause


def test_a_page_fetched_on_the_day_serves_a_resume_and_a_replay(internet, new_web):
    internet.routes["/memo"], link = memo(), listed(f"{internet.url}/memo")
    with on(DAY):
        first = read_link(link, DAY, new_web(), asked_on=DAY)
    internet.asked.clear()
    for web in (new_web(), new_web(replay=True)):
        assert read_link(link, DAY, web, asked_on=DAY) == first
    assert (bool(first.document), internet.asked) == (True, [])


def test_the_route_is_the_keys_whatever_the_day_of_the_run(internet, user):
    internet.routes["/memo"] = memo(published("2023-08-20"))
    as_of, links = date(2023, 8, 31), user.folder / "links.txt"
    links.write_text(f"{internet.url}/memo?token=hunter2\n{internet.url}/memo?token=other")
    with on(as_of):
        key = user.research("question", links, MERGER).key
    with on(as_of + timedelta(1)):
        lanes = user.research("lanes", links, MERGER).lanes
        assert (
            [receipt.route for receipt in lanes.receipts]
            == ["live"] * len(lanes.pages)
            == ["live"] * 2
        )
        assert "fetched 2 pages after the as-of date" in lanes.disclosures[-1].text
        user.json("remove", key)
        with pytest.raises(BadInput, match="its host is private"):  # it is now back-dated
            user.research("lanes", links, MERGER)
    assert set(internet.paths) == {"/robots.txt", "/memo"}


def test_no_query_has_a_private_name_or_a_word_of_a_private_address(internet, user):
    internet.index({})
    said = "{} expects Microsoft to complete its acquisition of Activision Blizzard{}. "
    notes = {
        "marked": "Confidential\n\n" + said.format("Quentin Zorblat", "") * 3,
        "aside": said.format("Ingrid Vexworth", ", she said privately") * 3,
        "open": said.format("Oliver Plainman", "") * 3,
    }
    (folder := user.folder / "notes").mkdir()
    for name, text in notes.items():
        (folder / f"{name}.md").write_text(f"2023-08-30\n\n{text}")
    question = f"{MERGER[:-1]}, as https://wiki.acme.example/Moonbeam?token=Hunterkey says?"
    user.research("lanes", folder, question, search=("searxng",), depth="standard")
    sent = json.dumps([asked.params for asked in internet.asked]).lower()
    assert "plainman" in sent
    assert [w for w in ("zorblat", "vexworth", "acme", "moonbeam", "hunterkey") if w in sent] == []


def test_a_rerun_remembers_only_names_that_public_claims_spell_out(tmp_path, encoders):
    notes = [
        Document(name=name, sha256="0" * 64, title=name, is_private=name == "since marked")
        for name in ("open", "since marked")
    ]
    open_note, marked_note = (source.source_id for source in as_sources(notes, DAY))
    claims = [
        ("Oliver Plainman", "Oliver Plainman backs Microsoft.", open_note, 0),
        ("Quentin Zorblat", "Mr Z backs Microsoft.", open_note, 0),
        ("Ingrid Vexworth", "Ingrid Vexworth privately backs Microsoft.", open_note, 1),
        ("Nora Moonbeam", "Nora Moonbeam backs Microsoft.", marked_note, 0),
    ]
    nodes, edges = [node(source, "Source", "A note") for source in (open_note, marked_note)], []
    for n, (name, text, source, is_private) in enumerate(claims):
        nodes += [
            node(f"a{n}", "Person", name, tier=1),
            node(f"c{n}", "Claim", text, is_private=is_private),
        ]
        edges += [
            Edge(source=f"c{n}", relation="MENTIONS", target=f"a{n}"),
            Edge(source=f"c{n}", relation="QUOTES", target=source),
        ]
    graph = KnowledgeGraph(
        contents=GraphSeedManifest(nodes=nodes, edges=edges),
        seed_digest="0" * 64,
        merged=0,
        pruned=0,
        nodes_read_back={},
        edges_read_back={},
    )
    earlier = Earlier(
        as_of=DAY, artifacts={"knowledge_graph": encoders.store.put(graph.to_bytes())}
    )
    settings = LaneSettings(services=["searxng"], passes=1, pages=1, actors=1, is_thorough=False)
    question, documents = Question(text=MERGER, as_of=DAY), Documents(documents=notes)
    brief = LaneInputs(question, PLAN, documents, Series(), settings, Priors(earlier=earlier))
    assert remembered_names(brief, Graphs(Home(tmp_path / "home")), encoders) == ["Oliver Plainman"]


def test_a_page_that_is_listed_as_private_is_marked_and_never_sent_to_the_archive(internet, web):
    internet.routes["/memo"] = memo()
    link = link_from({"url": f"{internet.url}/memo", "visibility": "private"})
    assert read_link(link, date.today(), web).document.is_private
    internet.asked.clear()
    public_host = link.model_copy(update={"url": "https://news.example/memo"})
    assert "marked as private" in read_link(public_host, DAY, web).receipt.cause
    assert not internet.asked


def test_an_address_in_a_question_is_in_no_query():
    assert "marker" not in keywords("Will https://files.example/marker?k=marker be approved?")
