import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.research.passages import cut_passages
from resources.text.plain import plain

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


@pytest.mark.parametrize("mark", ["1", "12", "[3]", "[^note]", "²"])
def test_a_footnote_mark_is_never_quoted(mark):
    assert quotes(f"{FIRST}{mark} {SECOND}{mark}") == [FIRST, SECOND]


@pytest.mark.parametrize(
    "debris",
    [
        "1. These views are my own and not those of the council or its staff.",
        "7. See the annual report of the harbour board for the details. Return to text",
        "[^1]: These views are my own and not those of the council or its staff.",
        "References\nLee, Ann (2020). A study of the ways in which harbours are paid for.",
        "# A heading that is long enough to be taken for a sentence of the text.",
        "```\nThis is some code that happens to read like a sentence of prose.\n```",
        "Present were Ann Lee, Chair; Bo Chan, Vice Chair; Cy Dunn; Di Eze; and Ed Fox.",
    ],
)
def test_debris_is_left_out(debris):
    assert quotes(f"{FIRST}1\n\n{debris}\n") == [FIRST]


def test_a_numbered_list_is_not_taken_for_footnotes():
    assert quotes(f"1. {FIRST}\n2. {SECOND}") == [FIRST, SECOND]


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
