import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.research.ledgers.review import review_claims
from assets.research.ledgers.triage import triage_claims
from assets.research.synthesis.facts import gather_facts, quantities_in
from schemas.ledgers import Closures, ReviewedClaims
from schemas.research import Claims
from tests.assets.research.builder import research_from
from tests.resources.llm.asking import CLAIMS

QUOTE = "After a long debate, the council approved a budget of 40 million for the harbour."


def review(store, encoders, text, passage=QUOTE):
    research = research_from(store, ("Ann Lee", passage))
    claims = Claims(claims=[research.claims.claims[0].reworded(text)])
    return ReviewedClaims(claims, review_claims(claims, research, encoders), Closures())


def test_a_faithful_paraphrase_is_accepted(store, encoders):
    text = "The council approved a budget for the harbour."
    assert [claim.text for claim in review(store, encoders, text).accepted.values()] == [text]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("The council approved a budget of 45 million for the harbour.", "number 45000000"),
        ("The council of Leeds approved a budget for the harbour.", "about Leeds"),
        ("The council rejected the budget for the harbour.", "separate model"),
        ("Le conseil a approuvé un financement pour le port.", "another language"),
        ("The council approved a budget, see https://example.org/budget.", "address"),
    ],
)
def test_an_unsupported_claim_is_replaced_by_its_quote(store, encoders, text, reason):
    reviewed = review(store, encoders, text)
    (stand_in,) = reviewed.accepted.values()
    rejection = reviewed.claim_reviews.reviews[0]
    assert (stand_in.text, stand_in.verbatim) == (QUOTE, True)
    assert (rejection.decision, rejection.replaced_by) == ("rejected", stand_in.claim_id)
    assert reason in rejection.reason
    assert reviewed.claim_reviews.disclosures


@pytest.mark.parametrize(
    ("passage", "text"),
    [
        (
            "Several members of the council support the new plan.",
            "All members of the council support the new plan.",
        ),
        (
            "If costs fall, the council will probably build the pier.",
            "The council will build the pier.",
        ),
    ],
)
def test_a_claim_that_goes_further_than_its_passage_needs_its_scope_repaired(
    store, encoders, passage, text
):
    reviewed = review(store, encoders, text, passage)
    assert reviewed.claim_reviews.reviews[0].decision == "needs_scope_repair"
    assert [claim.text for claim in reviewed.accepted.values()] == [passage]


def test_triage_parks_what_adds_nothing_and_keeps_a_second_voice(store):
    vote = "The council will vote on the harbour budget in May."
    texts = [
        ("Ann", vote),
        ("Ann", f"So {vote}"),
        ("Bo", vote),
    ]
    research = research_from(store, *texts)
    decisions = [row.decision for row in triage_claims(research.claims, research).decisions]
    assert decisions == ["selected", "duplicate", "selected"]


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        (
            "Rates are at 5-1/4 to 5-1/2 percent, up 25 basis points.",
            [(5.25, 5.5, "percent"), (25, None, "basis points")],
        ),
        (
            "The fee rose from $3 billion to £1,200.5, in 2023.",
            [(3e9, None, "dollars"), (1200.5, None, "pounds")],
        ),
        (
            "Output changed by -0.4% and lost 10-12 million jobs.",
            [(-0.4, None, "percent"), (1e7, 1.2e7, "jobs")],
        ),
        ("It paid $40m, or C$1.5B.", [(4e7, None, "dollars"), (1.5e9, None, "C$")]),
        ("It rose in 2023 to 5%, and cost €1,5 million.", [(5, None, "percent")]),
        ("It fell from 12 to 8 percent.", [(12, None, "percent"), (8, None, "percent")]),
        ("Flight 610 was a Boeing 737-8.", []),
    ],
)
def test_a_quantity_has_its_unit(store, text, figures):
    found = gather_facts(research_from(store, ("Ann", text))).quantities
    assert [(quantity.value, quantity.upper, quantity.unit) for quantity in found] == figures


@given(st.integers(0, 10**9), st.integers(0, 99))
def test_any_sum_of_money_is_read_back(whole, cents):
    claim = CLAIMS[0].model_copy(update={"text": f"It cost ${whole:,}.{cents:02} in all."})
    assert [quantity.value for quantity in quantities_in(claim)] == [
        pytest.approx(whole + cents / 100)
    ]


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("The talks ended on 18 November.", ["2023-11-18"]),
        ("The vote is set for January 9.", ["2024-01-09"]),
        ("It was signed in June.", ["2023-06-01"]),
        ("It will open in June.", ["2024-06-01"]),
        ("It opened on March 3, 2019.", ["2019-03-03"]),
        ("In 2019 the strike began on 4 April.", []),
        ("It closed in April last year.", ["2022-04-01"]),
        ("It runs from Sept. 9, 2025 to 2026-04-02.", ["2025-09-09", "2026-04-02"]),
        ("Theresa May spoke on 31 February 2020.", []),
    ],
)
def test_a_date_takes_its_year_from_the_source_and_the_tense(store, text, days):
    assert [
        str(event.day) for event in gather_facts(research_from(store, ("Ann", text))).timeline
    ] == days
