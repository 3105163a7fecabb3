import pytest

from assets.publication.chat.answers import answer_from
from assets.publication.chat.routing import section_asked_for
from assets.publication.layout.assembly import layouts_of
from assets.publication.layout.extracts import AGAINST, FOR, OPENING
from assets.publication.layout.inputs import ReportInputs
from dagster_project import load_forecast
from resources.storage.pack_files import PackFiles
from schemas.forecast import percent
from tests.assets.publication.writing import replying
from tests.support import KEY

ON_TOPIC = "Who would get the cloud streaming rights?"


@pytest.fixture
def ask(pack, encoders, chat_with):
    return lambda text, model: answer_from(PackFiles.opened(pack), text, encoders, chat_with(model))


def test_the_command_answers_with_citations_that_are_in_the_pack(returning_user):
    reply = returning_user.json("chat", KEY, ON_TOPIC)
    evidence = (returning_user.packs()[0] / "evidence.jsonl").read_text()
    assert reply["usage"]["model_calls"] == 1
    assert reply["citations"]
    for cited in reply["citations"]:
        assert f"[claim:{cited['claim_id']}]" in reply["answer"]
        assert cited["evidence_id"] in evidence
    assert "empty" in returning_user.json("chat", KEY, " ", exit_code=2)["error"]


def test_the_local_model_only_quotes(ask):
    answer = ask(ON_TOPIC, "local")
    assert "Ubisoft" in answer.citations[0].quote
    assert answer.answer.count("“") >= len(answer.citations)


@pytest.mark.parametrize("model", ["local", "standin"])
@pytest.mark.parametrize(
    "text", ["Who won the World Cup in 1966?", "What is the chance of rain in Paris?"]
)
def test_what_the_pack_does_not_say_is_not_answered(ask, text, model):
    answer = ask(text, model)
    assert (answer.answer, answer.is_answered, answer.citations) == (
        "The pack does not say.",
        False,
        (),
    )


def test_the_forecast_is_told_in_the_reports_own_words(ask, pack, standin):
    leader = load_forecast(pack).ranked[0]
    assert percent(leader.probability) in ask("How likely is it?", "standin").answer
    assert (
        percent(leader.probability) in ask("How likely is the deal to go through?", "local").answer
    )
    assert "%" not in ask("How likely is it by 18 October 2031?", "local").answer
    assert "not searched" in ask("What are the limitations?", "standin").answer
    assert ask("What is the best case against?", "standin").citations
    assert not standin.exchanges


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("Will Microsoft complete the acquisition?", OPENING),
        ("Is it going to happen?", OPENING),
        ("What are your reasons?", FOR),
        ("Why no?", AGAINST),
        ("Which indicators should we monitor?", "Signposts"),
        ("Who are the key stakeholders?", "The actors"),
        ("Why did the regulator block the deal?", None),
        ("What are the limits on cloud gaming?", None),
        ("What is Microsoft's main source of revenue?", None),
    ],
)
def test_a_section_is_chosen_by_the_meaning_of_the_question(pack, encoders, text, section):
    layout = layouts_of(ReportInputs.read(PackFiles.opened(pack)))["en"]
    assert section_asked_for(text, layout, encoders) == section


def test_a_section_is_laid_out_from_the_records_and_not_read_from_the_markdown(
    pack, encoders, chat
):
    files = PackFiles.opened(pack)
    blanked = PackFiles({**files.contents, "report.md": b""})
    answers = [answer_from(f, "Who are the actors?", encoders, chat) for f in (files, blanked)]
    assert answers[0] == answers[1] and answers[0].citations
    assert "Microsoft · " in answers[0].answer and "In the evidence" not in answers[0].answer


def test_an_invented_answer_gives_way_to_its_quote(ask, standin):
    standin.fault = replying(
        "Paragraph", {"sentences": [{"text": "They go to Sega.", "passages": [1]}]}
    )
    answer = ask(ON_TOPIC, "standin")
    assert "Sega" not in answer.answer
    assert answer.answer.endswith(f"” [claim:{answer.citations[0].claim_id}]")
