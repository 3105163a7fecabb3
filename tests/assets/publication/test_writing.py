import json
from dataclasses import fields

import pytest

from assets.publication.grounding.prose_lint import lint_error
from assets.publication.writing.inputs import WriterInputs
from assets.publication.writing.writers import writer_for
from resources.graph.servers import Graphs
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.stops import Pause
from tests.standin.answers import completion, task_of
from tests.standin.server import Response, error
from tests.support import KEY


def inputs_of(user):
    key_folder = KeyFolder(Home(user.home), KEY)
    return WriterInputs(
        **{
            member.name: key_folder.artifact(member.name, member.type)
            for member in fields(WriterInputs)
        }
    )


def write_prose(inputs, graphs, encoders, chat):
    return writer_for(chat.route.model).prose(inputs, graphs, encoders, chat)


@pytest.fixture
def write(first_run, encoders, chat_with, tmp_path):
    return lambda: write_prose(inputs_of(first_run), Graphs(Home(tmp_path)), encoders, chat_with())


def replying(task, reply):
    return lambda request: (
        Response(completion(request, json.dumps(reply))) if task_of(request) == task else None
    )


def asked(standin, task):
    return [str(e.request["messages"]) for e in standin.exchanges if task_of(e.request) == task]


def test_sections_are_outlined_researched_with_tools_written_and_criticised(write, standin):
    prose = write()
    assert [section.role for section in prose.sections][:3] == ["drivers", "against", "detail"]
    assert not any(said.is_claim for section in prose.sections for said in section.statements)
    assert (len(asked(standin, "Outline")), len(asked(standin, "Consult"))) == (1, 4)
    assert len(asked(standin, "Paragraph")) == len(asked(standin, "Critique")) >= 3
    assert prose.interviews
    assert not any("As I see it" in prompt for prompt in asked(standin, "Paragraph"))
    assert all(set(post.favours).isdisjoint(post.over) for post in prose.signposts)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("The deal is worth $12 billion.", "the number 12000000000"),
        ("这笔交易仍在等待批准。", "not in English"),
    ],
)
def test_a_failed_sentence_is_sent_back_and_then_gives_way_to_its_quote(write, standin, text, told):
    standin.fault = replying("Paragraph", {"sentences": [{"text": text, "passages": [1]}]})
    prose = write()
    assert any(told in prompt for prompt in asked(standin, "Paragraph"))
    said = [statement for section in prose.sections for statement in section.statements]
    assert said and all(statement.is_claim for statement in said)
    assert "in place of sentences" in prose.disclosures[0].text


def test_a_critics_point_goes_to_the_writer_once(write, standin):
    standin.fault = replying("Critique", {"problems": ["It buries the newest passage."]})
    write()
    revisions = [prompt for prompt in asked(standin, "Paragraph") if "It buries" in prompt]
    assert len(revisions) == len(asked(standin, "Critique")) == len(asked(standin, "Paragraph")) / 2


def test_an_outage_loses_no_finished_section(write, standin):
    standin.fault = lambda r: (
        error(402, "No credit") if "The risks\nSentence" in r["messages"][-1]["content"] else None
    )
    with pytest.raises(Pause):
        write()
    standin.fault = None
    write()
    paid = [json.dumps(e.request) for e in standin.exchanges if e.response.status == 200]
    assert len(paid) == len(set(paid))


@pytest.mark.parametrize(
    ("task", "reply"),
    [
        ("Outline", {"sections": [{"title": "Limits", "claims": [1]}]}),
        (
            "Signs",
            {"signposts": [{"passage": 1, "sign": "It happens.", "favours": [1], "over": [1]}]},
        ),
    ],
)
def test_what_stays_unusable_gives_way_to_quotations(
    first_run, encoders, chat, standin, tmp_path, task, reply
):
    standin.fault = replying(task, reply)
    prose = write_prose(inputs_of(first_run), Graphs(Home(tmp_path)), encoders, chat)
    assert "nothing usable" in chat.account.disclosures[0].text
    assert "Limits" not in [section.title for section in prose.sections]
    assert "It happens." not in [post.sign for post in prose.signposts]


@pytest.mark.parametrize(
    "text",
    [
        "Costs rose by [X] percent.",
        "TODO: say more.",
        'Action Input: {"q": 1}',
        "We expect a deal.",
        "In the simulation, it fails.",
    ],
)
def test_a_slip_counts_only_outside_a_quotation(text):
    assert lint_error(text, "en")
    assert not lint_error(f"Smith wrote: “{text}”", "en")
