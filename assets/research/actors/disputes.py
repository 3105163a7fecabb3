"""Searches the actors' latest words for the points on which they differ."""

import heapq
import re
from collections.abc import Iterable
from itertools import combinations, product

from assets.research.candidates import Candidate
from assets.research.ledgers.clashes import clashes, days_apart, have_opposite_wording, word_overlap
from assets.research.passage_index import PassageIndex
from resources.text.sentences import sentences_of

MAX_ACTORS = 6
PASSAGES_PER_ACTOR = 120
PAIRS_CHECKED = 6
MIN_RELEVANCE = 0.2
MAX_DAYS_APART = 31
# A heading or a label asserts nothing, and its few words are like those of any sentence.
_WHOLE_SENTENCE = re.compile(r"[.!?。！？]\W*$")


def disputed_passages(latest: Iterable[list[Candidate]], index: PassageIndex) -> list[Candidate]:
    """For each pair of actors, the two of their latest passages that conflict most strongly."""
    by_actor = [_relevant_sentences(passages, index) for passages in latest if passages]
    disputed: list[Candidate] = []
    for ours, theirs in combinations(by_actor[:MAX_ACTORS], 2):
        scores = {
            (one, other): overlap + index.relevance[one[1]] + index.relevance[other[1]]
            for one, other in product(ours, theirs)
            if (overlap := word_overlap(one[0], other[0]))
            and have_opposite_wording(one[0], other[0])
            and _are_comparable(one[1], other[1])
        }
        checked = heapq.nlargest(PAIRS_CHECKED, scores, key=scores.__getitem__)
        found = clashes([(one[0], other[0]) for one, other in checked], index.encoders)
        if conflicts := {pair: c.conflict for pair, c in zip(checked, found, strict=True) if c}:
            disputed += [passage for _, passage in max(conflicts, key=conflicts.__getitem__)]
    return disputed


def _relevant_sentences(own: list[Candidate], index: PassageIndex) -> list[tuple[str, Candidate]]:
    best = heapq.nlargest(PASSAGES_PER_ACTOR, own, key=index.relevance.__getitem__)
    relevant = [passage for passage in best if index.relevance[passage] >= MIN_RELEVANCE]
    return [(s, p) for p in relevant for s in sentences_of(p.text) if _WHOLE_SENTENCE.search(s)]


def _are_comparable(one: Candidate, other: Candidate) -> bool:
    """Whether they are close in date: months apart, the facts themselves may have changed."""
    days = days_apart(one.source.published, other.source.published)
    return one != other and days <= MAX_DAYS_APART
