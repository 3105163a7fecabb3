import signal
from datetime import date

import psutil
import pytest

from assets.knowledge.entity_resolution import extend_seed
from assets.knowledge.extraction import extract_facts
from assets.knowledge.ontology import FROM_TEMPLATE, design_ontology
from assets.knowledge.seed import node
from resources.graph.search import search
from resources.graph.servers import Graphs, start_server
from resources.runtime.processes import ProcessGroup, processes
from resources.storage.home import Home
from schemas.knowledge import Edge, GraphSeedManifest, Node
from schemas.stops import Pause, Stop
from tests.assets.forecast.scripted import scripted
from tests.resources.llm.asking import CLAIMS, QUESTION
from tests.support import CLOSED_PORT, KEY, wait_for

AWKWARD = "O'Neil \"}) DETACH DELETE n // \\ $rows 中文 \n end"
MANIFEST = GraphSeedManifest(
    nodes=(
        node("a", "Person", AWKWARD, tier=1),
        node("c", "Claim", "Borrowing will get cheaper.", published="2024-05-01"),
        node("d", "Claim", "The zloty tunnel is late.", published="2024-01-01"),
        node("e", "Claim", "中央银行将在九月降息"),
    ),
    edges=(
        Edge(source="a", relation="STATED", target="c", properties={"published": "2024-05-01"}),
    ),
)
DESIGN = {
    "entity_types": [{"name": "draft law`) DELETE n"}, {"name": "claim"}, {"name": "bill"}],
    "relation_types": [
        {"name": "votes-for", "sources": ["person", "Alien"], "targets": ["Bill"]},
        {"name": "dangles", "sources": ["Alien"], "targets": ["Bill"]},
    ],
}


@pytest.fixture
def graphs(tmp_path):
    return Graphs(Home(tmp_path))


def test_outside_text_stays_data_and_the_server_stops(graphs):
    before = set(psutil.Process().children())
    with graphs.open(MANIFEST) as graph:
        assert graph.query("MATCH (p:Person)-[:STATED]->() RETURN p.text") == [[AWKWARD]]
        assert set(psutil.Process().children()) > before
    assert set(psutil.Process().children()) == before


@pytest.mark.parametrize(
    "tampering",
    [
        "MATCH (n {node_id: 'd'}) DELETE n",
        "MATCH (n:Person) SET n.tier = 2",
        "MATCH (n:Person) SET n:Claim",
        "MATCH ()-[r]->() SET r.published = '2020-01-01'",
        "CREATE (:Person)",
        "MATCH (a:Person), (c:Claim) CREATE (a)-[:STATED]->(c)",
    ],
)
def test_the_readback_sees_any_difference(graphs, tampering):
    with graphs.open(MANIFEST) as graph:
        assert graph.differences(MANIFEST) == []
        graph.query(tampering)
        assert graph.differences(MANIFEST)


def test_a_write_that_does_not_land_is_an_error(graphs):
    dangling = MANIFEST.model_copy(update={"nodes": MANIFEST.nodes[:1]})
    with pytest.raises(Stop, match="missing a -STATED-> c"), graphs.open(dangling):
        pass


def test_a_damaged_graph_is_rebuilt_from_the_store(returning_user, standin):
    next(returning_user.home.glob("graphs/*.rdb")).write_bytes(b"not a database")
    assert returning_user.json("run", KEY)["built"] == ["knowledge_graph"]
    assert not standin.exchanges
    hits = returning_user.json("search", KEY, "appeal", "--until", "2023-08-01")
    assert "appeal" in hits[0]["text"].lower()
    assert all((hit["published"] or "") <= "2023-08-01" for hit in hits)


def test_a_seed_node_deleted_on_an_external_server_is_caught_before_reuse(returning_user):
    with processes() as children:
        server = start_server(children)
        returning_user.variables["FORECASTLE_GRAPH_URL"] = f"unix://{children.folder}/graph.sock"
        assert returning_user.json("run", KEY)["built"] == ["knowledge_graph"]
        assert returning_user.state() == "sealed"
        (name,) = server.list_graphs()
        server.select_graph(name).query("MATCH (n:Source) WITH n LIMIT 1 DELETE n")
        assert returning_user.state() == "stale"
        assert returning_user.json("run", KEY)["built"] == ["knowledge_graph"]


def test_a_server_that_is_down_is_a_pause(tmp_path):
    graphs = Graphs(Home(tmp_path), CLOSED_PORT.replace("http", "redis"))
    with pytest.raises(Pause, match="FORECASTLE_GRAPH_URL"), graphs.open(MANIFEST):
        pass


def test_search_goes_by_meaning_words_neighbours_and_date(graphs, encoders):
    with graphs.open(MANIFEST) as graph:

        def found(text, **dates):
            return [hit.node_id for hit in search(graph, text, encoders, **dates)]

        assert found("lower interest rates on loans")[:3] == ["c", "e", "a"]  # e is in Chinese
        assert found("zloty (@|-*) \"'")[0] == "d"
        assert found("降息")[0] == "e"
        assert "c" not in found("Borrowing", until=date(2024, 4, 1))
        assert "d" not in found("zloty", since=date(2024, 4, 1))
        assert graph.differences(MANIFEST) == []


def test_a_designed_ontology_is_normalised_and_a_useless_one_falls_back():
    ontology = design_ontology(QUESTION, scripted(Design=[DESIGN]))
    assert [kind.name for kind in ontology.entity_types[5:]] == ["DraftLawDeleteN", "Bill"]
    (own,) = (kind for kind in ontology.relation_types if kind.is_extracted)
    assert (own.name, own.sources, own.targets) == ("VOTES_FOR", ("Person",), ("Bill",))
    useless = scripted(Design=[{"entity_types": [], "relation_types": []}])
    assert design_ontology(QUESTION, useless).disclosures == (FROM_TEMPLATE,)


def test_facts_are_tied_to_passages_resolved_and_pruned():
    def fact(passage, source, target, relation="votes for"):
        ends = {
            "source": {"name": source, "type": "person"},
            "target": {"name": target, "type": "bill"},
        }
        return {"passage": passage, "relation": relation} | ends

    quotes = ["Lee backs the Clean Air Bill.", "Ms Ann Lee likes the CAB and the Tax Bill."]
    facts = [
        fact(1, "Lee", "the Clean Air Bill"),
        fact(2, "Ms Ann Lee", "CAB"),
        fact(2, "Ann Lee", "Tax Bill", "likes"),
        fact(1, "Lee", "Invented Bill"),
    ]
    chat = scripted(Design=[DESIGN], Extraction=[{"facts": facts}])
    ontology = design_ontology(QUESTION, chat)
    extracted = extract_facts(list(zip(CLAIMS, quotes, strict=False)), ontology, None, chat)
    seed = GraphSeedManifest(nodes=(node("lee", "Person", "Ann Lee"),), edges=())
    whole, merged, pruned = extend_seed(seed, extracted.findings, ontology)
    assert [found.properties["text"] for found in whole.nodes] == ["Ann Lee", "the Clean Air Bill"]
    votes = [edge for edge in whole.edges if edge.relation == "VOTES_FOR"]
    assert [(e.source, e.properties["evidence_id"]) for e in votes] == [
        ("lee", "ev_0"),
        ("lee", "ev_1"),
    ]
    assert (extracted.ungrounded, merged, pruned) == (1, 3, 2)


def test_a_server_that_hangs_as_it_loads_gives_way_to_a_rebuild(tmp_path, monkeypatch):
    graphs, started, start = Graphs(Home(tmp_path)), [], ProcessGroup.start
    manifest = GraphSeedManifest(nodes=(Node(node_id="n", label="Claim", properties={}),), edges=())
    with graphs.open(manifest):
        pass

    def start_and_freeze_the_first(children, command):
        started.append(server := start(children, command))
        if len(started) == 1:
            wait_for((children.folder / "graph.sock").exists)
            server.send_signal(signal.SIGSTOP)
        else:
            monkeypatch.undo()
        return server

    monkeypatch.setattr("resources.graph.servers.START_SECONDS", 1)
    monkeypatch.setattr(ProcessGroup, "start", start_and_freeze_the_first)
    with graphs.open(manifest) as graph:
        assert not graph.differences(manifest)
    assert len(started) == 2
