"""Searches the actors' latest words for the points on which they differ."""

import re
from collections.abc import Iterable
from itertools import combinations, product

from assets.research.candidates import Candidate
from assets.research.ledgers.clashes import SAME_DEBATE_DAYS, clashes, days_apart
from resources.encoders import Encoders
from resources.text.sentences import sentences_of

MAX_ACTORS = 6
PASSAGES_PER_ACTOR = 100  # a whole speech, since its point in dispute may not be its most relevant
MAX_COMPARED = 60
MAX_DISPUTES = 3
# A heading or a label asserts nothing, and its few words are like those of any sentence.
_WHOLE_SENTENCE = re.compile(r"[.!?。！？]\W*$")


def disputed_passages(latest: Iterable[list[Candidate]], encoders: Encoders) -> list[Candidate]:
    """The passages of the conflicts, with at most one for each pair of actors.

    The most similar sentences are chosen, since they are the likeliest to be about one thing.
    """
    by_actor = [_best_passages(passages) for passages in latest if passages][:MAX_ACTORS]
    pairs = [
        (actors, one, other)
        for actors, (ours, theirs) in enumerate(combinations(by_actor, 2))
        for one, other in product(ours, theirs)
        if _are_comparable(one, other)
    ]
    found = clashes([(one.text, other.text) for _, one, other in pairs], encoders, MAX_COMPARED)
    similarity = {pair: clash.similarity for pair, clash in zip(pairs, found, strict=True) if clash}
    closest: dict[int, list[Candidate]] = {}
    for actors, one, other in sorted(similarity, key=similarity.__getitem__, reverse=True):
        closest.setdefault(actors, [one, other])
    return [passage for pair in list(closest.values())[:MAX_DISPUTES] for passage in pair]


def _best_passages(passages: list[Candidate]) -> list[Candidate]:
    whole = [p for p in passages if all(map(_WHOLE_SENTENCE.search, sentences_of(p.text)))]
    return whole[:PASSAGES_PER_ACTOR]


def _are_comparable(one: Candidate, other: Candidate) -> bool:
    """Whether they are close in date: months apart, the facts themselves may have changed."""
    days = days_apart(one.source.published, other.source.published)
    return one != other and days <= SAME_DEBATE_DAYS
