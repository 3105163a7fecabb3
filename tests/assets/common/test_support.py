"""The support checker, through the interface that the report's writer and audit use."""

import json
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.common.assertions import Assertion, Excerpt
from assets.common.attribution import attributed_words
from assets.common.numbers import figures_in, have_same_figures, unmatched_figures
from assets.common.support import DROPS_A_CONDITION, local_fault
from assets.publication.grounding.cited_passages import cited_passages_of
from assets.publication.grounding.sentence_check import Checker
from schemas.actors import ActorDossier
from schemas.intake import Question
from schemas.synthesis import Statement
from tests.assets.research.builder import research_from
from tests.standin.answers import completion
from tests.standin.server import Response

SAID = "I do not expect the bridge to open before March. Repairs have already cost $4.5 million."
SAID += " If the river floods, the council will close the road."
CRACKS = "The engineers found cracks in two of the piers."
SECRET = "The contractor told us in confidence that the steel will be late."


@pytest.fixture
def checker(store, encoders):
    said = [("Mayor Smith", SAID), ("Councillor Jones", CRACKS), ("Ann Lee", SECRET)]
    research = research_from(store, *((*row, date(2024, 1, 9)) for row in said))
    cited = cited_passages_of(research.claims.claims, research.passages, research.sources)
    passages = dict(zip(["smith", "jones", "secret"], cited.values(), strict=True))
    question = Question(text="Will the bridge open?", as_of=date(2024, 2, 1))
    nobody = ActorDossier(actors=(), relationships=(), text="0" * 64, scorecards=())
    return Checker(passages, question, nobody, encoders)


def statement(text, *claim_ids, **more):
    return Statement(text=text, claim_ids=claim_ids, is_claim=False, **more)


def ruling(passes, why=None):
    """A model that rules the same way on every sentence."""

    def reply(request):
        count = request["messages"][1]["content"].count("\nSentence ")
        rulings = [{"sentence": n + 1, "passes": passes, "why": why} for n in range(count)]
        return Response(completion(request, json.dumps({"rulings": rulings})))

    return reply


def prompts(standin):
    return [exchange.request["messages"][1]["content"] for exchange in standin.exchanges]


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
def test_a_sentence_stands_only_on_its_passage(checker, text, stands):
    assert (checker.faults([statement(text, "smith")]) == [None]) == stands


def test_two_speakers_may_share_a_sentence_but_not_their_words(checker):
    text = "{} says that repairs have cost $4.5m, while {} says that engineers found “cracks”."
    right, swapped = text.format("Smith", "Jones"), text.format("Jones", "Smith")
    found = checker.faults([statement(text, "smith", "jones") for text in (right, swapped)])
    assert [fault is None for fault in found] == [True, False]


@pytest.mark.parametrize(
    ("kind", "cites", "text", "fault"),
    [
        ("fact", False, "Repairs have cost $4.5 million.", "must cite"),
        ("judgment", True, "An opening in February is therefore unlikely.", None),
        ("judgment", True, "Costs are likely to rise, which puts the chance at 35%.", None),
        ("judgment", False, "A delay is likely.", "must cite"),
        ("judgment", True, "Costs will probably reach $9 million.", "number 9000000"),
        ("judgment", True, "It will probably open in June.", "June"),
        ("judgment", True, "A delay would probably suit Maria Lopez.", "Maria"),
        ("judgment", True, "The mayor may well call it “a disgrace”.", "a disgrace"),
        ("judgment", True, "The council has fired the contractor.", "having happened"),
        ("judgment", True, "Repairs have cost nothing.", "say otherwise"),
        ("background", False, "The Forth Bridge opened in 1890.", None),
        ("background", False, "Engineers call this “scour”.", "no quotation"),
        ("background", True, "Bridges often open late.", "cite no passage"),
        ("gap", False, "The sources show nothing from Smith after 9 January.", None),
        ("gap", False, "The sources do not explain the 40 layoffs.", "number 40"),
    ],
)
def test_each_kind_of_sentence_has_its_own_rules(checker, kind, cites, text, fault):
    said = statement(text, *(["smith"] if cites else []), kind=kind)
    (found,) = replace(checker, allowed_text="Yes 35%").faults([said])
    assert fault in found if fault else found is None


@pytest.mark.parametrize(
    ("kind", "text", "stands"),
    [
        ("judgment", "Smith's Washington allies are likely to hesitate.", True),
        ("judgment", "The opening could slip into September.", True),
        ("judgment", "A delay would probably suit Maria Lopez.", False),
        ("judgment", "The 29 days that are left are probably too few.", True),
        ("gap", "Nothing in the sources covers the last 23 days.", True),
        ("gap", "The sources do not cover a 23-day period, or some 3 weeks.", True),
        ("gap", "来源未涵盖最近23天。", True),
        ("gap", "Nothing in the sources covers the last 22 days.", False),
        ("gap", "Nothing in the sources covers the last 23 weeks.", False),
        ("gap", "The sources do not explain the 23 layoffs.", False),
        ("fact", "Repairs have cost $4.5 million in 23 days.", False),
    ],
)
def test_a_place_a_month_or_a_true_duration_can_be_passed_by_a_capable_model(
    checker, chat, standin, kind, text, stands
):
    standin.fault = ruling(passes=True)
    question = checker.question.model_copy(update={"resolves": date(2024, 3, 1)})
    checker = replace(checker, question=question)
    said = statement(text, *([] if kind == "gap" else ["smith"]), kind=kind)
    ((reviewed, fault),) = checker.reviewed([said], chat)
    assert (fault is None, checker.faults([reviewed]) == [None]) == (stands, stands)


def test_a_judgment_may_name_the_month_after_the_deadline(checker):
    question = checker.question.model_copy(update={"resolves": date(2024, 12, 31)})
    said = statement("The opening is likely to slip into January 2025.", "smith", kind="judgment")
    assert "2025" in checker.faults([said])[0]
    assert replace(checker, question=question).faults([said]) == [None]


def test_a_capable_model_rules_once_on_what_is_doubted_but_never_on_a_figure(
    checker, chat, standin
):
    standin.fault = ruling(passes=True)
    said = [
        statement("Repairs have cost $4.5M.", "smith"),
        statement("Repairs have cost $9 million.", "smith"),
        statement("The council is going to close the road.", "smith"),
        statement("A delay is likely.", "smith", kind="judgment"),
        statement("Bridges often open late.", kind="background"),
    ]
    reviewed, faults = zip(*checker.reviewed(said, chat), strict=True)
    assert [s.is_confirmed for s in reviewed] == [False, False, True, True, True]
    assert [bool(fault) for fault in faults] == [False, True, False, False, False]
    assert [prompt.count("\nSentence ") for prompt in prompts(standin)] == [3]
    assert checker.faults(reviewed) == list(faults)
    assert checker.faults([said[1].model_copy(update={"is_confirmed": True})]) == [faults[1]]


def test_private_passages_have_their_own_call_whose_words_are_not_kept(checker, chat, standin):
    standin.fault = ruling(passes=False, why="It is made up.")
    said = [statement("A delay is likely.", c, kind="judgment") for c in ("smith", "secret")]
    faults = [fault for _, fault in checker.reviewed(said, chat)]
    assert ["made up" in fault for fault in faults] == [True, False]
    assert [("steel" in p, "river" in p) for p in prompts(standin)] == [
        (False, True),
        (True, False),
    ]


def test_with_no_ruling_a_doubt_stands_and_background_fails(checker, chat, standin):
    standin.fault = lambda request: Response(completion(request, '{"rulings": []}'))
    said = [
        statement("The council is going to close the road.", "smith"),
        statement("Bridges often open late.", kind="background"),
        statement("A delay is likely.", "smith", kind="judgment"),
    ]
    assert [bool(fault) for _, fault in checker.reviewed(said, chat)] == [True, True, False]


@pytest.mark.parametrize(
    ("text", "stands"),
    [
        ("Smith insisted that the bridge is safe.", True),
        ("Smith said that the bridge is safe.", True),
        ("Meanwhile, Smith said that the bridge is safe.", True),
        ("Jones said that the bridge is safe.", False),
        ("Later, Jones said that the bridge is safe.", False),
        ("Smith denied that the bridge is safe.", False),
    ],
)
def test_reported_speech_is_credited_whatever_its_verb(encoders, text, stands):
    passage = Excerpt("At a meeting with Jones, Smith insisted that the bridge is safe.", "Herald")
    assert (local_fault(Assertion(text, (passage,)), encoders) is None) == stands


@pytest.mark.parametrize(
    ("conditional", "outright"),
    [
        ("Assuming the vote passes, the pier will open in June.", "The pier will open in June."),
        ("The sale will close in March, subject to approval.", "The sale will close in March."),
        ("Unless the union agrees, the plant will shut.", "The plant will shut."),
        ("如果河水泛滥，市议会将封闭道路。", "市议会将封闭道路。"),
    ],
)
def test_a_dropped_condition_is_doubted_however_it_is_worded(encoders, conditional, outright):
    assert local_fault(Assertion(outright, (Excerpt(conditional),)), encoders) == DROPS_A_CONDITION


def test_nobody_is_given_the_words_of_another_cited_speaker():
    smith, jones = (Excerpt("I agree.", name, name) for name in ("Mayor Smith", "Councillor Jones"))
    assert [own for _, own in attributed_words("Jones agrees.", [smith, jones])] == [[jones]]
    assert len(list(attributed_words("Smith and Jones said that they agree.", [smith, jones]))) == 2
    assert [own for _, own in attributed_words("琼斯表示，他同意。", [smith])] == [[]]


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("4.3%", "4.3 percent", True),
        ("$2bn", "$2,000 million", True),
        ("5-1/4", "5.25", True),
        ("25 basis points", "0.25 points", True),
        ("by 1/4 point", "by 0.25 points", True),
        ("10 to 12 million", "10 million to 12 million", True),
        ("17m barrels", "17 million barrels", True),
        ("three million", "3,000,000", True),
        ("$2bn", "$2 million", False),
        ("three million", "three billion", False),
        ("in 2023", "in 2024", False),
    ],
)
def test_figures_are_compared_by_value(one, other, is_same):
    assert (not unmatched_figures(one, other)) == (not unmatched_figures(other, one)) == is_same


def test_figures_compare_across_languages():
    assert have_same_figures("It cost 120 million in August 2024.", "2024年8月耗资1.2亿。")
    assert not have_same_figures("It cost 120 million in August 2024.", "2024年9月耗资1.2亿。")
    assert not have_same_figures("It cost 12 million.", "耗资1.2亿。")
    assert figures_in("六十九亿美元") == figures_in("$6.9B") == {6.9e9}
    assert figures_in("5-1/4 to 5-1/2 percent") == figures_in("5.25% to 5.5%")


@given(st.integers(0, 10**11))
def test_a_number_has_one_value_with_or_without_commas(number):
    assert figures_in(f"It was {number:,}.") == figures_in(f"共{number}个") == {number}
