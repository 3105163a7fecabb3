"""Searches the actors' latest words for the points on which they differ."""

import heapq
import re
from collections.abc import Mapping
from itertools import combinations, product

from assets.research.candidates import Candidate
from assets.research.ledgers.clashes import are_at_odds, clashes, days_apart, likeness
from assets.research.passage_index import PassageIndex
from resources.text.sentences import sentences_of

MOST_ACTORS = 6
PASSAGES_EACH = 120
PAIRS_CHECKED = 6
MIN_RELEVANCE = 0.2
SAME_SEASON_DAYS = 31
# A heading or a label asserts nothing, and its few words are like those of any sentence.
_WHOLE_SENTENCE = re.compile(r"[.!?。！？]\W*$")


def disputed_passages(
    latest: Mapping[str, list[Candidate]], passage_index: PassageIndex
) -> list[Candidate]:
    """For each two actors, the sharpest clash among the few pairs of their likest sentences."""
    relevance = passage_index.relevance
    voices = [
        [
            (s, p)
            for p in heapq.nlargest(PASSAGES_EACH, own, key=relevance.__getitem__)
            if relevance[p] >= MIN_RELEVANCE
            for s in sentences_of(p.text)
            if _WHOLE_SENTENCE.search(s)
        ]
        for own in latest.values()
        if own
    ]
    found: list[Candidate] = []
    for ours, theirs in combinations(voices[:MOST_ACTORS], 2):
        alike = {
            (one, other): alikeness + relevance[one[1]] + relevance[other[1]]
            for one, other in product(ours, theirs)
            if (alikeness := likeness(one[0], other[0]))
            and are_at_odds(one[0], other[0])
            and _are_comparable(one[1], other[1])
        }
        checked = heapq.nlargest(PAIRS_CHECKED, alike, key=alike.__getitem__)
        verdicts = clashes([(one[0], other[0]) for one, other in checked], passage_index.encoders)
        sharp = {
            pair: clash.conflict for pair, clash in zip(checked, verdicts, strict=True) if clash
        }
        if sharp:
            found += [passage for _, passage in max(sharp, key=sharp.__getitem__)]
    return found


def _are_comparable(one: Candidate, other: Candidate) -> bool:
    """Months apart, two views may differ only because the facts had changed."""
    return (
        one != other
        and days_apart(one.source.published, other.source.published) <= SAME_SEASON_DAYS
    )
