"""Finds pairs of sentences that contradict each other, with the NLI model and their wording."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import product
from typing import NamedTuple

from assets.common.phrasing import is_negated, opposite_polarity
from resources.encoders import Encoders
from resources.text.sentences import sentences_of
from resources.text.words import overlap, phrases, stems

# The NLI model calls unrelated sentences contradictory, so it is only shown similar ones.
MIN_WORD_OVERLAP = 0.5
MIN_SHARED_WORDS = 2
MIN_CONFLICT = 0.8
MIN_REVERSE_CONFLICT = 0.5
SAME_WORDING = 0.75
MAX_COMPARED = 2
SAME_TIME_DAYS = 2

_NUMBER = re.compile(r"(?<![\d.,])(?!(?:19|20)\d\d\b)\d+(?:[.,/]\d+)*")


class Clash(NamedTuple):
    """Two sentences that conflict, with the NLI model's score for that."""

    one: str
    other: str
    conflict: float

    @property
    def differs_in_a_figure(self) -> bool:
        ours, theirs = (set(_NUMBER.findall(text)) for text in (self.one, self.other))
        return bool(ours - theirs and theirs - ours)

    @property
    def differs_in_a_detail(self) -> bool:
        return self.differs_in_a_figure or is_negated(self.one) != is_negated(self.other)

    @property
    def is_explicit(self) -> bool:
        """Whether they have the same words but for a figure or a negation, as code can confirm."""
        return overlap(self.one, self.other) >= SAME_WORDING and self.differs_in_a_detail


def days_apart(one: date | None, other: date | None) -> int:
    """The days between two dates, or 0 if either is unknown."""
    return abs((one - other).days) if one and other else 0


def word_overlap(one: str, other: str) -> float:
    """The share of the shorter text's content words that the longer has; 0 if that is too few."""
    shared = len(stems(one) & stems(other))
    share = shared / (min(len(stems(one)), len(stems(other))) or 1)
    return share if shared >= MIN_SHARED_WORDS and share >= MIN_WORD_OVERLAP else 0


def clashes(pairs: Sequence[tuple[str, str]], encoders: Encoders) -> list[Clash | None]:
    """For each pair of texts, the strongest conflict between their sentences, or None."""
    sentences = {text: sentences_of(text) for pair in pairs for text in pair}

    def most_similar(one: str, other: str) -> list[tuple[str, str]]:
        similar = [p for p in product(sentences[one], sentences[other]) if word_overlap(*p)]
        return sorted(similar, key=lambda pair: -word_overlap(*pair))[:MAX_COMPARED]

    compared = [most_similar(*pair) for pair in pairs]
    forward = [pair for listed in compared for pair in listed]
    scores = dict(zip(forward, encoders.conflict(forward), strict=True))
    backward = [pair[::-1] for pair, score in scores.items() if _may_conflict(pair, score)]
    scores |= zip(backward, encoders.conflict(backward), strict=True)
    return [_strongest(listed, scores) for listed in compared]


def have_opposite_wording(one: str, other: str) -> bool:
    """Whether they share a phrase and have opposite polarity."""
    return not phrases(one).isdisjoint(phrases(other)) and opposite_polarity(one, other)


def _may_conflict(pair: tuple[str, str], score: float) -> bool:
    """Opposite wording excuses a low score: a short sentence seldom rules out all of a long one."""
    return score >= MIN_REVERSE_CONFLICT or have_opposite_wording(*pair)


def _strongest(pairs: list[tuple[str, str]], scores: dict[tuple[str, str], float]) -> Clash | None:
    both_ways = {(a, b): sorted([scores[a, b], scores.get((b, a), 0)]) for a, b in pairs}
    found = [
        Clash(*pair, high)
        for pair, (low, high) in both_ways.items()
        if high >= MIN_CONFLICT and _may_conflict(pair, low)
    ]
    return max(found, key=lambda clash: clash.conflict, default=None)
