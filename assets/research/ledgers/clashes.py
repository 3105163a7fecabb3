"""The contradiction check on pairs of statements."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import product
from typing import NamedTuple

from assets.common.phrasing import is_negated, opposite_polarity
from resources.encoders import Encoders
from resources.text.sentences import sentences_of
from resources.text.words import overlap, phrases, stems

# The checker takes any two unrelated sentences for a contradiction.
MIN_LIKENESS = 0.5
MIN_SHARED = 2
MIN_CONFLICT = 0.8
MIN_CONVERSE = 0.5
SAME_FRAME = 0.75
MOST_COMPARED = 2
SAME_TIME_DAYS = 2

_NUMBER = re.compile(r"(?<![\d.,])(?!(?:19|20)\d\d\b)\d+(?:[.,/]\d+)*")


class Clash(NamedTuple):
    """The two sentences that conflict."""

    one: str
    other: str
    conflict: float

    @property
    def differs_in_a_figure(self) -> bool:
        ours, theirs = (set(_NUMBER.findall(text)) for text in (self.one, self.other))
        return bool(ours - theirs and theirs - ours)

    @property
    def turns_on_a_detail(self) -> bool:
        return self.differs_in_a_figure or is_negated(self.one) != is_negated(self.other)

    @property
    def is_plain(self) -> bool:
        """The same words, but for a figure or a negation. Code alone can confirm that."""
        return overlap(self.one, self.other) >= SAME_FRAME and self.turns_on_a_detail


def days_apart(one: date | None, other: date | None) -> int:
    """0 if either is unknown."""
    return abs((one - other).days) if one and other else 0


def likeness(one: str, other: str) -> float:
    """The share of the shorter's content words that the longer has, or 0 if they share too few."""
    shared = len(stems(one) & stems(other))
    share = shared / (min(len(stems(one)), len(stems(other))) or 1)
    return share if shared >= MIN_SHARED and share >= MIN_LIKENESS else 0


def clashes(pairs: Sequence[tuple[str, str]], encoders: Encoders) -> list[Clash | None]:
    """For each pair of texts, its sharpest clash of like sentences, checked both ways round."""
    sentences = {text: sentences_of(text) for pair in pairs for text in pair}

    def likest(one: str, other: str) -> list[tuple[str, str]]:
        alike = [pair for pair in product(sentences[one], sentences[other]) if likeness(*pair)]
        return sorted(alike, key=lambda pair: -likeness(*pair))[:MOST_COMPARED]

    compared = [likest(*pair) for pair in pairs]
    forward = [pair for listed in compared for pair in listed]
    odds = dict(zip(forward, encoders.conflict(forward), strict=True))
    backward = [
        (b, a) for (a, b), conflict in odds.items() if conflict >= MIN_CONVERSE or are_at_odds(a, b)
    ]
    odds |= zip(backward, encoders.conflict(backward), strict=True)
    return [_sharpest(listed, odds) for listed in compared]


def are_at_odds(one: str, other: str) -> bool:
    """By their wording alone: they have a phrase in common, and pull apart."""
    return not phrases(one).isdisjoint(phrases(other)) and opposite_polarity(one, other)


def _sharpest(pairs: list[tuple[str, str]], odds: dict[tuple[str, str], float]) -> Clash | None:
    """A short sentence seldom rules out all of a long one, so wording may stand for that way."""
    both_ways = {(a, b): sorted([odds[a, b], odds.get((b, a), 0)]) for a, b in pairs}
    found = [
        Clash(*pair, high)
        for pair, (low, high) in both_ways.items()
        if high >= MIN_CONFLICT and (low >= MIN_CONVERSE or are_at_odds(*pair))
    ]
    return max(found, key=lambda clash: clash.conflict, default=None)
