"""Finds pairs of sentences that contradict each other, with the embedder and the NLI model."""

import heapq
import re
from collections.abc import Sequence
from datetime import date
from itertools import product
from typing import NamedTuple

from assets.common.phrasing import is_negated
from resources.encoders import Encoders
from resources.text.sentences import sentences_of
from resources.text.words import overlap

# The NLI model calls unrelated sentences contradictory, so it is only shown similar ones.
MIN_SIMILARITY = 0.6
MIN_CONFLICT = 0.8
MIN_REVERSE_CONFLICT = 0.5
# A short sentence seldom rules out all of a long one, so between close sentences it is enough
# that the long one clearly rules out the short one.
CLOSE_SIMILARITY = 0.75
CLEAR_CONFLICT = 0.95
SAME_WORDING = 0.75
MAX_COMPARED = 2  # pairs of sentences for each pair of texts
SAME_TIME_DAYS = 2
SAME_DEBATE_DAYS = 31

_NUMBER = re.compile(r"(?<![\d.,])(?!(?:19|20)\d\d\b)\d+(?:[.,/]\d+)*")

SentencePair = tuple[str, str]


class Clash(NamedTuple):
    """Two sentences that conflict, with the NLI model's score and their cosine similarity."""

    one: str
    other: str
    conflict: float
    similarity: float = 0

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


def clashes(
    pairs: Sequence[tuple[str, str]], encoders: Encoders, limit: int | None = None
) -> list[Clash | None]:
    """For each pair of texts, the strongest conflict between their sentences, or None.

    With a `limit`, the NLI model reads only that many pairs of sentences, the most similar.
    """
    compared = _similar_sentences(pairs, encoders)
    similarity = {pair: value for similar in compared for pair, value in similar.items()}
    most_similar = heapq.nlargest(limit or len(similarity), similarity, key=similarity.__getitem__)
    forward = list(map(_longer_first, most_similar))
    scores = dict(zip(forward, encoders.conflict(forward), strict=True))
    backward = [pair[::-1] for pair, score in scores.items() if score >= MIN_REVERSE_CONFLICT]
    scores |= zip(backward, encoders.conflict(backward), strict=True)
    return [_strongest(similar, scores) for similar in compared]


def _similar_sentences(
    pairs: Sequence[tuple[str, str]], encoders: Encoders
) -> list[dict[SentencePair, float]]:
    """For each pair of texts, their most similar pairs of sentences, with the cosine similarity."""
    sentences = {text: sentences_of(text) for text in {text for pair in pairs for text in pair}}
    distinct = sorted({sentence for own in sentences.values() for sentence in own})
    vectors = dict(zip(distinct, encoders.suited_to(*distinct).embed(distinct), strict=True))

    def most_similar(one: str, other: str) -> dict[SentencePair, float]:
        every = product(sentences[one], sentences[other])
        cosines = {(a, b): float(vectors[a] @ vectors[b]) for a, b in every if a != b}
        best = heapq.nlargest(MAX_COMPARED, cosines, key=cosines.__getitem__)
        return {pair: cosines[pair] for pair in best if cosines[pair] >= MIN_SIMILARITY}

    return [most_similar(*pair) for pair in pairs]


def _longer_first(pair: SentencePair) -> SentencePair:
    one, other = pair
    return pair if len(one) >= len(other) else (other, one)


def _strongest(
    similar: dict[SentencePair, float], scores: dict[SentencePair, float]
) -> Clash | None:
    found = []
    for pair, similarity in similar.items():
        longer, shorter = _longer_first(pair)
        forward, backward = scores.get((longer, shorter), 0), scores.get((shorter, longer), 0)
        low, high = sorted([forward, backward])
        is_mutual = high >= MIN_CONFLICT and low >= MIN_REVERSE_CONFLICT
        if is_mutual or (forward >= CLEAR_CONFLICT and similarity >= CLOSE_SIMILARITY):
            found.append(Clash(*pair, high, similarity))
    return max(found, key=lambda clash: clash.conflict, default=None)
