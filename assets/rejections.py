"""A rejection follows the words of its claim's passage, since a claim's id does not last.

The id changes when a model rewords the claim, and when the text is cut into other passages.
"""

import re
from collections.abc import Iterable

from resources.text.plain import plain
from resources.text.sentences import bare, sentences_of
from resources.text.tables import cells_of, is_row
from schemas.ledgers import Decision

FEWEST_CHARACTERS = 20  # a shorter sentence, such as "I agree.", could be anyone's


def rejection_of(quote: str, decisions: Iterable[Decision]) -> Decision | None:
    """The latest decision on these words, if it rejects them."""
    latest = [made for made in decisions if made.quote and _overlap(made.quote, quote)][-1:]
    return next((made for made in latest if made.status == "rejected"), None)


def _overlap(one: str, other: str) -> bool:
    if is_row(one) and is_row(other):
        return _values(one) <= _values(other) or _values(other) <= _values(one)
    return _repeats(one, other) or _repeats(other, one)


def _repeats(one: str, other: str) -> bool:
    whole, sentences = bare(plain(other)), map(bare, sentences_of(plain(one)))
    shares_one = any(len(s) >= FEWEST_CHARACTERS and s in whole for s in sentences)
    return shares_one or bare(plain(one)) == whole


def _values(row: str) -> set[str]:
    """A row's labels, and the format of its figures, may have been read in another way."""
    figures = (re.sub(r"^\W*([\d,.]+?)(\.0+)?\D{0,3}$", r"\1", value) for _, value in cells_of(row))
    return set(map(bare, figures))
