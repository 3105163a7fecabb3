"""The published argument: how it is written, checked, mended and sealed."""

import json
import re
from dataclasses import replace

import pytest

from assets.publication.layout.assembly import write_report
from resources.graph.servers import Graphs
from resources.storage.home import Home
from resources.storage.pack_files import PackFiles
from schemas.forecast import Settled
from schemas.stops import Pause
from tests.assets.publication.spoiling import failed_checks
from tests.assets.publication.writing import asked, inputs_of, replying, write_prose
from tests.standin.answers import task_of
from tests.standin.server import error

CALL = {"kind": "judgment", "text": "That seems to weigh most on the outcome.", "passages": [1]}


@pytest.fixture
def write(first_run, encoders, chat_with, tmp_path):
    return lambda: write_prose(inputs_of(first_run), Graphs(Home(tmp_path)), encoders, chat_with())


def statements_in(prose, role):
    return [said for part in prose.sections if part.role == role for said in part.statements]


def test_one_call_argues_from_the_draws_reasoning_and_no_simulated_post(write, standin, first_run):
    prose, (prompt,) = write(), asked(standin, "Argument")
    assert [section.role for section in prose.sections][:3] == ["call", "state", "drivers"]
    assert {reason.kind for reason in prose.rationale} == {"fact", "judgment", "background", "gap"}
    assert "The forecasters' notes" in prompt.replace("\\'", "'")
    assert "As I see it" not in prompt
    assert prose.interviews and prose.signposts and not asked(standin, "Mended")


@pytest.mark.parametrize("text", ["The deal is worth $12 billion.", "这笔交易仍在等待批准。"])
def test_only_a_failed_fact_is_sent_back_and_then_gives_way_to_its_quote(write, standin, text):
    fact = {"kind": "fact", "text": text, "passages": [1]}
    standin.fault = replying("Argument", {"call": [CALL], "state": [fact]})
    prose, (mending,) = write(), asked(standin, "Mended")
    assert text in mending and CALL["text"] not in mending
    assert [said.is_claim for said in statements_in(prose, "state")] == [True]
    assert "in place of sentences" in prose.disclosures[0].text


def test_a_fact_dressed_as_a_judgment_is_left_out(write, standin):
    dressed = CALL | {"text": "Nintendo has paid $3 billion to end the dispute."}
    standin.fault = replying("Argument", {"call": [CALL, dressed]})
    prose = write()
    assert [said.text for said in statements_in(prose, "call")] == [CALL["text"]]
    assert [note.code for note in prose.disclosures] == ["sentences_dropped"]


def test_a_mended_sentence_takes_the_place_of_the_failed_one(write, standin):
    faults = [
        replying("Argument", {"call": [CALL | {"text": "Sega will pay $7 billion."}]}),
        replying("Mended", {"sentences": [CALL | {"sentence": 1}]}),
    ]
    standin.fault = lambda request: faults[0](request) or faults[1](request)
    prose = write()
    assert [said.text for said in statements_in(prose, "call")] == [CALL["text"]]
    assert not prose.disclosures


@pytest.mark.parametrize(
    ("shift", "chances", "condition", "is_shown"),
    [
        (0.0, (0.25, 0.75), "The review ends by 5 October", True),
        (0.2, (0.25, 0.75), "The review ends by 5 October", False),
        (0.0, (0.25, 0.25), "The review ends by 5 October", False),
        (0.0, (0.25, 0.75), "A bid comes from Sega", False),
    ],
)
def test_branches_are_shown_only_if_they_add_up(
    write, standin, first_run, shift, chances, condition, is_shown
):
    odds = inputs_of(first_run).forecast.scenarios[0].probability + shift
    rows = [
        {"condition": condition, "chance": chances[0], "probability": odds + 0.09},
        {"condition": "It takes longer", "chance": chances[1], "probability": odds - 0.03},
    ]
    standin.fault = replying("Argument", {"call": [CALL], "branches": {"outcome": 1, "rows": rows}})
    branching = write().branching
    assert (branching is not None and branching.total == pytest.approx(odds)) == is_shown


def test_a_signpost_keeps_its_own_threshold_within_the_horizon(write, standin, first_run):
    sign = {"sign": "The shares close above $92.", "passage": 1, "favours": [1], "over": [2]}
    signs = [sign | {"by": "2023-09-20"}, sign | {"by": "2030-01-01"}, sign | {"over": [1]}]
    standin.fault = replying("Argument", {"call": [CALL], "signposts": signs})
    resolves = inputs_of(first_run).forecast.resolves
    assert [(str(post.by), post.sign) for post in write().signposts] == [
        ("2023-09-20", sign["sign"]),
        (str(resolves), sign["sign"]),
    ]


def test_an_unusable_argument_gives_way_to_quotations(first_run, encoders, chat, standin, tmp_path):
    standin.fault = replying("Argument", {"call": [CALL | {"passages": [999]}]})
    prose = write_prose(inputs_of(first_run), Graphs(Home(tmp_path)), encoders, chat)
    assert "nothing usable" in chat.account.disclosures[0].text
    assert statements_in(prose, "drivers") and not prose.rationale


@pytest.mark.parametrize(
    ("actors", "held"), [([], 0), ([1, 1], 1), ([1, 2, 3], 2), ([1, 99], 0), ([0], 0)]
)
def test_at_most_two_real_actors_are_interviewed(write, standin, actors, held):
    chosen = [{"actor": actor, "question": "Why?"} for actor in actors]
    standin.fault = replying("Interviews", {"interviews": chosen})
    prose = write()
    assert len(prose.interviews) == held
    assert statements_in(prose, "call")


def test_an_outage_loses_no_finished_call(write, standin):
    standin.fault = lambda r: error(402, "No credit") if task_of(r) == "Interviews" else None
    with pytest.raises(Pause):
        write()
    standin.fault = None
    write()
    paid = [json.dumps(e.request) for e in standin.exchanges if e.response.status == 200]
    assert len(paid) == len(set(paid))


def test_the_pack_has_the_rationale_and_the_body_has_no_word_of_method(good):
    files = good[0]
    rationale = json.loads(files.text("forecast.json"))["rationale"]
    body = files.text("report.md").partition("## Appendix")[0]
    assert rationale[0]["section"] == "call" and f"{rationale[0]['text'][:-1]} \\[J\\]." in body
    assert not re.search(r"(?i)\b(draws?|dossier|waivers?|judges?)\b", body)
    assert not re.search(r"(?m): (\[claim:\w+\] ?)+$", body)


def test_a_settled_question_leads_with_its_passage(publication):
    findings, store = publication
    claim = findings.on_the_question[0]
    settled = Settled(claim_id=claim.claim_id, quote=claim.text, scenario="yes")
    findings = replace(findings, forecast=findings.forecast.model_copy(update={"settled": settled}))
    files = PackFiles.drafted(write_report(findings, store), store)
    first_citation = re.search(r"(?s)(.*?)\[claim:(\w+)\]", files.text("report.md"))
    assert first_citation[2] == claim.claim_id and "already settled" in first_citation[1]
    assert failed_checks(files, store) == set()
