import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.common.entailment import clauses_of
from assets.research.drafts.sentence_index import SentenceIndex, all_sentences
from assets.research.drafts.statement_check import check_statement, statements_in
from benchmarks.draft_audit import verdict
from resources.documents.folders import ReadDocument
from schemas.intake import Document

SOURCE = """The council approved the tram line on 4 May. It will cost $120 million and carry
9,000 passengers a day. The mayor did not support a higher fare.
"""
VERDICTS = {
    "The council approved the tram line on 4 May.": "supported",
    "The tram line will cost $120m.": "supported",
    "The council approved the tram line on 4 May, and work starts at Easter.": "partial",
    "It will cost $450 million.": "contradicted",
    "The mayor supported a higher fare.": "contradicted",
    "Bicycle sales doubled after the strike.": "unsupported",
}


def test_each_statement_gets_a_verdict_and_exact_passages(user):
    (docs := user.folder / "docs").mkdir()
    (docs / "minutes.txt").write_text(SOURCE)
    (docs / "memo.md").write_text(
        "# The tram\n\nIs it wise?\n\n" + "".join(f"- {s}\n" for s in VERDICTS)
    )
    statements = user.json("audit", docs / "memo.md", "--docs", docs)["statements"]
    assert {found["text"]: found["verdict"] for found in statements} == VERDICTS
    assert statements[2]["unsupported_parts"] == ["and work starts at Easter."]
    passages = [passage for found in statements for passage in found["passages"]]
    assert all(SOURCE[p["start"] : p["end"]] == p["quote"] for p in passages)
    strict = user.cli("audit", docs / "memo.md", "--docs", docs, "--strict")
    assert strict.exit_code == 3
    assert "4. Contradicted: It will cost [[$450 million]]." in strict.stdout
    assert statements[3]["differences"] == [
        {"draft": "$450 million", "source": "$120 million", "start": 13, "end": 25}
    ]
    assert user.json("audit", docs / "memo.md", "--docs", docs / "memo.md", exit_code=2)
    assert user.json("audit", "missing.md", "--docs", docs, exit_code=2)


@given(
    st.lists(
        st.sampled_from(["Cats", "sleep", "dogs", "and", ", which", ";", ".", "\n", "12", "- "])
    )
)
def test_any_text_is_cut_without_loss(words):
    text = " ".join(words)
    assert " ".join(text[start:end] for start, end in all_sentences(text)).split() == text.split()
    for statement in statements_in(text):
        assert all(part in statement for part in clauses_of(statement))


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("Acme acquired Borealis last week.", "Borealis acquired Acme last week."),
        ("Acme denied that it plans to close the factory.", "Acme plans to close the factory."),
        (
            "Operating profit was $12 million. Debt was $80 million.",
            "Operating profit was $80 million.",
        ),
        ("Its share rose from 10 to 25 percent.", "Its share rose from 25 to 10 percent."),
        ("The plant opened in March 2021. It shut in 2022.", "The plant opened in March 2022."),
        ("The deal is worth $4.2 billion.", "The deal is worth €4.2 billion."),
        (
            "Ann Lee is the chief executive. Tom Ray is the chief financial officer.",
            "Tom Ray is the chief executive.",
        ),
    ],
)
def test_the_same_words_in_another_sense_are_not_support(source, draft, encoders):
    assert verdict(draft, source, encoders) != "supported"
    assert verdict(source.partition(". ")[0], source, encoders) == "supported"


@pytest.mark.parametrize(
    ("draft", "words", "instead"),
    [
        ("Exports fell by 4% in 2023, to $2bn.", "fell", "rose"),
        ("Exports rose by 4% in 2021, to $2bn.", "2021", "2023"),
        ("Exports rose by 4% in 2023, to $2 million.", "$2 million", "$2,000 million"),
        ("Tom Ray said that the port needs a second crane.", "Tom Ray", "Ann Lee"),
        ("The union has signed the contract.", "signed", "not signed"),
    ],
)
def test_a_contradiction_marks_the_words_that_differ(draft, words, instead, encoders):
    text = """Exports rose by 4 percent in 2023, to $2,000 million. The union has not signed the
contract. Ann Lee said that the port needs a second crane.
Tom Ray said that dredging comes first."""
    index = SentenceIndex([ReadDocument(Document(name="a", sha256="0" * 64, title=""), text)])
    found = check_statement(draft, index, encoders)
    assert found.verdict == "contradicted"
    assert [(d.draft, draft[d.start : d.end], d.source) for d in found.differences] == [
        (words, words, instead)
    ]


def test_a_memo_is_cut_into_its_statements_and_nothing_else():
    memo = """To: The board
Subject: The tram line

Where things stand

The line opened in May. Its price was agreed last winter at
$95 million, and the Mayor objected. It owes the bank $5m [1]

- #1 supplier Acme lost its licence
"""
    assert list(statements_in(memo)) == [
        "The line opened in May.",
        "Its price was agreed last winter at $95 million, and the Mayor objected.",
        "It owes the bank $5m",
        "#1 supplier Acme lost its licence",
    ]
