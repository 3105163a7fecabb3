import json
from dataclasses import fields
from datetime import date
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.common.numbers import figures_in, have_same_figures
from assets.publication.grounding.attribution import attributed_words
from assets.publication.grounding.cited_passages import CitedPassage
from assets.publication.grounding.prose_lint import lint_error
from assets.publication.grounding.sentence_check import Checker
from assets.publication.writing.inputs import WriterInputs
from assets.publication.writing.writers import writer_for
from resources.graph.servers import Graphs
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.actors import ActorDossier
from schemas.intake import Question
from schemas.research import Claim, Passage, Source
from schemas.stops import Pause
from schemas.synthesis import Statement
from tests.standin.answers import completion, task_of
from tests.standin.server import Response, error
from tests.support import KEY

SAID = "I do not expect the bridge to open before March. Repairs have already cost $4.5 million."
SAID += " If the river floods, the council will close the road."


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
    ("text", "stands"),
    [
        ("Smith said in January that he does not expect the bridge to open before March.", True),
        ("According to Smith, repairs have cost $4,500,000 so far.", True),
        ("Smith said on 9 January 2024: “Repairs have already cost $4.5 million.”", True),
        ("However, Smith confirmed that “repairs have already cost $4.5 million”.", True),
        ("Repairs have cost $4.5M.", True),
        ("The council will close the road if the river floods.", True),
        ("The council is going to close the road.", False),
        ("Repairs have cost €4.5 million.", False),
        ("Jones does not expect the bridge to open before March.", False),
        ("Smith said that he expects the bridge to open before March.", False),
        ("Jones said that repairs have cost $4.5 million.", False),
        ("Smith said that repairs have cost $4.5 billion.", False),
        ("Smith said that repairs have cost $9 million.", False),
        ("Smith said that he does not expect the bridge to open before April.", False),
        ("Smith said: “expect the bridge to open before March.”", False),
        ("Repairs have cost $4.5 million. The contractor has been dismissed.", False),
    ],
)
def test_a_sentence_stands_only_on_its_passage(encoders, text, stands):
    blank = dict.fromkeys(("url", "publisher", "author", "published"))
    source = Source(
        source_id="s", title="Minutes", sha256="0" * 64, text_path="sources/src_0.txt", **blank
    )
    passage = Passage(
        evidence_id="e",
        source_id="s",
        start=0,
        end=1,
        quote=SAID,
        speaker="Smith",
        key_question_id=None,
    )
    claim = Claim(
        claim_id="clm_0",
        text=SAID,
        evidence_ids=("e",),
        key_question_id=None,
        verbatim=True,
        origin="Mayor Smith",
        published=date(2024, 1, 9),
    )
    question = Question(text="Will the bridge open?", as_of=date(2024, 2, 1))
    nobody = ActorDossier(actors=(), relationships=(), text="0" * 64, scorecards=())
    checker = Checker({"clm_0": CitedPassage(claim, passage, source)}, question, nobody, encoders)
    (fault,) = checker.faults([Statement(text=text, claim_ids=("clm_0",), is_claim=False)])
    assert (fault is None) == stands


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


def test_nobody_is_given_the_words_of_another_cited_speaker():
    def by(speaker):
        return SimpleNamespace(
            quote="I agree.",
            credited_names=speaker,
            passage=SimpleNamespace(speaker=speaker),
            claim=SimpleNamespace(origin=speaker, published=None),
        )

    smith, jones = by("Mayor Smith"), by("Councillor Jones")
    assert [own for _, own in attributed_words("Jones agrees.", [smith, jones])] == [[jones]]
    assert len(list(attributed_words("Smith and Jones said that they agree.", [smith, jones]))) == 2
    assert [own for _, own in attributed_words("琼斯表示，他同意。", [smith])] == [[]]


def test_figures_compare_across_languages():
    assert have_same_figures("It cost 120 million in August 2024.", "2024年8月耗资1.2亿。")
    assert not have_same_figures("It cost 120 million in August 2024.", "2024年9月耗资1.2亿。")
    assert not have_same_figures("It cost 12 million.", "耗资1.2亿。")
    assert figures_in("六十九亿美元") == figures_in("$6.9B") == {6.9e9}
    assert figures_in("5-1/4 to 5-1/2 percent") == figures_in("5.25% to 5.5%")


@given(st.integers(0, 10**11))
def test_a_number_has_one_value_with_or_without_commas(number):
    assert figures_in(f"It was {number:,}.") == figures_in(f"共{number}个") == {number}
