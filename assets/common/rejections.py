"""Matches a passage to the analyst's rejections by its words, as claim ids are not stable.

An id changes when a model rewords the claim, and when the text is cut into other passages.
"""

import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

from resources.text.plain import plain
from resources.text.sentences import bare, sentences_of
from resources.text.tables import cells_of, is_row
from schemas.ledgers import Decision

# A short sentence, such as "I agree." or "It declined to comment.", could be in any passage.
MIN_CHARS, DISTINCTIVE_CHARS = 20, 45
_FIGURE = re.compile(r"[$£€¥]?(?P<sign>[-−(])?[$£€¥]?(?P<digits>\d{1,15}(\.\d{1,12})?)\d*\D{0,4}")


def rejection_of(quote: str, decisions: Iterable[Decision]) -> Decision | None:
    """Returns the latest decision on this quote, if that is a rejection."""
    latest = [made for made in decisions if made.quote and _overlap(made.quote, quote)][-1:]
    return next((made for made in latest if made.status == "rejected"), None)


def _overlap(rejected: str, other: str) -> bool:
    if is_row(rejected) and is_row(other):
        few, many = sorted(([v for _, v in cells_of(row)] for row in (rejected, other)), key=len)
        rest = iter(many)  # a reader may now add labels, and the as-of date may cut columns
        return all(any(_is_same_value(value, another) for another in rest) for value in few)
    ours, theirs = bare(plain(rejected)), bare(plain(other))
    shared = [s for s in map(bare, sentences_of(plain(rejected))) if s in theirs]
    is_a_part = len(theirs) >= MIN_CHARS and theirs in ours
    needed = min(DISTINCTIVE_CHARS, max(MIN_CHARS, len(ours) / 2))
    return is_a_part or sum(map(len, shared)) >= needed or ours == theirs


def _is_same_value(one: str, other: str) -> bool:
    """Compares two cells at the coarser one's precision, so 1234.567 matches 1,235."""
    figures = [_FIGURE.fullmatch(value.replace(",", "")) for value in (one, other)]
    if not (figures[0] and figures[1]):
        return bare(one) == bare(other)
    numbers = [Decimal(figure["digits"]) for figure in figures if figure]
    coarser = max(numbers, key=lambda number: int(number.as_tuple().exponent))
    is_same_sign = bool(figures[0]["sign"]) == bool(figures[1]["sign"])
    return is_same_sign and all(n.quantize(coarser, ROUND_HALF_UP) == coarser for n in numbers)
