import re
import textwrap
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.research.candidates import Shortlist
from assets.research.passages import cut_passages, passages_with_headings
from resources.text.plain import plain
from resources.text.sentences import sentences_of
from schemas.intake import Question
from tests.assets.research.builder import research_from

FIRST = "The council will vote on the harbour plan before the end of the month."
SECOND = "Most members expect it to pass, although the mayor has doubts about the cost."


def quotes(text):
    return [text[start:end] for start, end in cut_passages(text)]


@given(
    st.lists(
        st.sampled_from([FIRST, SECOND, *'\n\n .1>#-*[]"', "Mr.", "```"]) | st.text(max_size=9)
    )
)
def test_passages_lie_in_order_inside_any_text(pieces):
    text = "".join(pieces)
    previous_end = 0
    for start, end in cut_passages(text):
        assert previous_end <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
        previous_end = end


@pytest.mark.parametrize("mark", ["1", "12", "[^note]", "²"])
def test_a_footnote_mark_is_never_quoted(mark):
    assert quotes(f"{FIRST}{mark} {SECOND}{mark}") == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("mark", "body"),
    [
        ("- ", "Deal blocked"),
        ("", "The deal is off."),
        ("1. ", "These views are my own."),
        ("[^1]: ", "These views are my own."),
        ("References\n\n", "[3] Annual report of the Ports Authority."),
        ("References\n\nAppendix\n\n", "Norvale has agreed to sell two ships."),
        ("", "It has cleared nine of the last ten mergers [3]."),
        ("# ", "Regulator blocks the merger"),
        ("", "Present were Ann Lee, Chair; Bo Chan, Vice Chair; Cy Dunn; Di Eze; and Ed Fox."),
    ],
)
def test_all_body_text_can_be_quoted(mark, body):
    assert quotes(f"Date: 2024-03-01\nAuthor: Ann Lee\n\n{FIRST}\n\n{mark}{body}\n")[-1] == body


def test_a_documents_own_fields_are_no_passage():
    assert quotes(f"---\ntags: [a]\n---\nTitle: Harbour\nDate: 2024-03-01\n\n{FIRST}") == [FIRST]


@given(st.lists(st.sampled_from([FIRST, "word " * 400, "x" * 2000, "Yes.", "\n", "\n\n- ", " "])))
def test_no_word_is_lost_however_long_its_sentence(pieces):
    text = " ".join(pieces)
    assert re.sub(r"\W", "", "".join(quotes(text))) == re.sub(r"\W", "", text)


def test_a_passage_carries_its_heading_and_neighbours_but_none_told_in_confidence(store, encoders):
    said, secret = "It said that it would appeal.", "The mayor said privately that he will quit."
    text = f"## Reaction\n\n{FIRST}\n\n{said}\n\n{SECOND}\n\n{secret}"
    sources = research_from(store, ("A", text)).source_ledger.sources
    shortlist = Shortlist(Question(text="Will it pass?", as_of=date(2024, 1, 1))).plus(
        sources, store
    )
    passages = {
        found.quote: found.as_passage(None, store, encoders) for found in shortlist.passages
    }
    context = passages[said].model_dump(include={"heading", "before", "after"})
    assert context == {"heading": "Reaction", "before": FIRST, "after": SECOND}
    assert (passages[SECOND].after, passages[secret].before) == (None, SECOND)


def test_a_numbered_list_is_not_taken_for_footnotes():
    assert quotes(f"1. {FIRST}\n2. {SECOND}") == [FIRST, SECOND]


@pytest.mark.parametrize("marks", ["“”", '""', '“"', '"”'])
def test_a_quotation_is_not_cut_whichever_marks_it_has(marks):
    quotation = f"{marks[0]}{FIRST} {SECOND} {FIRST} {SECOND}{marks[1]}"
    text = f"{FIRST} Ann Lee, who called the plan “bold”, spoke for an hour last night. {quotation}"
    assert any(quotation in quote for quote in quotes(text))


def test_a_title_before_a_name_ends_no_sentence():
    text = "Voters will choose U.S. Rep. Ann Lee or state Rep. Bo Chan to face Sen. Cy Dunn."
    assert sentences_of(f"{text} {FIRST}") == [text, FIRST]


def test_decimals_and_abbreviations_end_no_sentence():
    text = "Dr. Ann B. Lee said that the U.S. figure for the harbour had risen to 4.3"
    assert quotes(f"{text} Percent in total.") == [f"{text} Percent in total."]


@pytest.mark.parametrize("width", [50, 72, 100])
def test_wrapped_text_gives_the_same_passages(width):
    paragraphs = [f"{FIRST} {SECOND} Anna Lee and Bo Chan of North Street will speak first."] * 3
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert list(map(plain, quotes(wrapped))) == quotes("\n".join(paragraphs))


def test_plain_text_drops_markdown_and_nothing_else():
    quote = "The **vote** on [the plan](https://example.org)\n> costs 2 * 3 in snake_case_terms."
    assert plain(quote) == "The vote on the plan costs 2 * 3 in snake_case_terms."


def test_a_short_sentence_full_of_names_is_no_roster():
    text = "Lee leads Chan in Northgate, Easton and Weston, Reuters said."
    assert quotes(text) == [text]


def test_a_link_or_image_leaves_no_double_space():
    assert plain("See [ a note ](a.md) and ![](b.png) this.") == "See a note and this."


def test_a_footnote_is_quotable_and_known_from_a_numbered_item():
    text = (
        "1. Open the depot.\n\nThe line is late.1 It may open in May.\n\n"
        "1. See the audit of the depot. Return to text"
    )
    cuts = {text[slice(*cut.span)]: cut.is_footnote for cut in passages_with_headings(text)}
    assert cuts == {
        "Open the depot.": False,
        "The line is late.": False,
        "It may open in May.": False,
        "See the audit of the depot.": True,
    }
