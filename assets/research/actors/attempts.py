"""Searches an actor's passages for each dimension, and records every search, found or not."""

from collections import Counter
from collections.abc import Iterator

from assets.common.zero_shot import entailment
from assets.research.actors.dimensions import MAX_USES, DimensionSearch, dimension_searches
from assets.research.actors.passage_pool import MIN_RELEVANCE, ActorPassages
from assets.research.actors.references import name_pattern, name_with_article
from assets.research.candidates import Candidate
from schemas.actors import Attempt

SHOWN_RESULTS = 3
MIN_SIMILARITY = 0.08
MIN_ENTAILMENT = 0.93
MAX_TESTS_PER_PASSAGE = 8  # of the actor's: one with few passages can fill only a few dimensions
# How much relevance and recency count beside the likeness to a cue. The NLI model is shown only
# the likeliest passage, while a capable model can sort whatever matters most to the question.
TOPIC_WEIGHT_FOR_NLI = 0.25
TOPIC_WEIGHT_FOR_MODEL = 1.0


def attempts_for_model(
    max_characters: int, passages: ActorPassages, position: list[Candidate]
) -> Iterator[Attempt]:
    """Each search puts forward its best new passage while there is room. A model sorts them."""
    offered = set(position)
    room = max_characters - sum(len(passage.text) for passage in position)
    for search in dimension_searches():
        ranked = list(_ranked(passages, search, TOPIC_WEIGHT_FOR_MODEL))
        best = next((passage for passage in ranked if passage not in offered), None)
        if best and len(best.text) <= room:
            offered.add(best)
            room -= len(best.text)
            yield _attempt(passages, search, ranked, best)
        else:
            yield _attempt(passages, search, ranked, None)


def attempts_by_nli(passages: ActorPassages, position: list[Candidate]) -> Iterator[Attempt]:
    """A search matches if its best passage entails the dimension's hypothesis about the actor."""
    ranked = {s: _ranked(passages, s, TOPIC_WEIGHT_FOR_NLI) for s in dimension_searches()}
    best = {search: _likeliest(passages, search, found) for search, found in ranked.items()}
    tested = _most_promising(best, ranked)[: MAX_TESTS_PER_PASSAGE * len(passages.scores)]
    pairs = {search: _inference(passages, passage, search) for search, passage in tested}
    scores = dict(
        zip(pairs, entailment([*pairs.values()], passages.pool.index.encoders), strict=True)
    )
    uses: Counter[Candidate | None] = Counter()
    matches = {}  # by dimension, the surest first
    for search in sorted(scores, key=scores.__getitem__, reverse=True):
        is_free = uses[best[search]] < MAX_USES and search.dimension not in matches
        if scores[search] >= MIN_ENTAILMENT and is_free:
            uses[best[search]] += 1
            matches[search.dimension] = search
    for search, found in ranked.items():
        match = best[search] if matches.get(search.dimension) == search else None
        yield _attempt(passages, search, list(found), match)


def _ranked(
    passages: ActorPassages, search: DimensionSearch, topic_weight: float
) -> dict[Candidate, float]:
    """The actor's passages, the best first, each with its similarity to the search's cue."""
    scores = passages.scores
    similarity = passages.pool.similarity(search.cue, list(scores))
    best_first = sorted(scores, key=lambda p: -similarity[p] - topic_weight * scores[p])
    return {passage: similarity[passage] for passage in best_first}


def _likeliest(
    passages: ActorPassages, search: DimensionSearch, ranked: dict[Candidate, float]
) -> Candidate | None:
    """The first passage that resembles the cue, preferring those that the actor speaks or opens.

    Any such passage may give their history, since a title is often only an aside in it.
    """
    theirs = [p for p in ranked if p in passages.own or p in passages.as_subject]
    if search.dimension == "identity_history":
        return next(iter(theirs), None)
    on_topic = (p for p in [*theirs, *ranked] if passages.pool.relevance[p] >= MIN_RELEVANCE)
    return next((passage for passage in on_topic if ranked[passage] >= MIN_SIMILARITY), None)


def _most_promising(
    best: dict[DimensionSearch, Candidate | None],
    ranked: dict[DimensionSearch, dict[Candidate, float]],
) -> list[tuple[DimensionSearch, Candidate]]:
    """The searches that found a passage: those for a history, and then the closest matches."""
    found = [(search, passage) for search, passage in best.items() if passage]
    return sorted(found, key=lambda f: (f[0].dimension != "identity_history", -ranked[f[0]][f[1]]))


def _inference(
    passages: ActorPassages, passage: Candidate, search: DimensionSearch
) -> tuple[str, str]:
    """The premise and the hypothesis, which both call the actor by the same name."""
    name = passages.actor.name
    if passage in passages.own:
        return f"{name} said: {passage.text}", search.hypothesis.format(name)
    if subject := passages.as_subject.get(passage):
        return subject.string, search.hypothesis.format(name_with_article(subject))
    named = name_pattern(passages.actor).search(passage.text)
    return passage.text, search.hypothesis.format(named[0] if named else name)


def _attempt(
    passages: ActorPassages,
    search: DimensionSearch,
    ranked: list[Candidate],
    match: Candidate | None,
) -> Attempt:
    results = dict.fromkeys(filter(None, [match, *ranked[:SHOWN_RESULTS]]))
    return Attempt(
        dimension=search.dimension,
        query=f"{passages.actor.name}: {search.cue}",
        result_ids=tuple(passage.evidence_id for passage in results),
        matched=match.evidence_id if match else None,
    )
