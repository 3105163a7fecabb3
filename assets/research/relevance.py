"""Scores passages: are they on the question's topic, recent, and an answer to a key question?

What an actor is about to do is seldom put in the question's own words. So the reranker only finds
anchors, the passages that plainly match. The topic is whatever resembles those.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from assets.research.candidates import Candidate
from assets.research.passages import SIGNPOST
from resources.encoders import Encoders
from resources.text.languages import has_chinese, spaced
from resources.text.subject import names_in, uses_any
from schemas.intake import Question
from schemas.research import KeyQuestion, Source

Vector = NDArray[np.float64]

RERANKED = 60
ANCHORS = 15
ANCHOR_RANK = -2.5
ANCHOR_LIKENESS = 0.5  # the reranker misses a match that is put in other words
SURE_ANCHOR_RANK = 3.0  # so plain a match that its source need not use the question's names
ANSWER_LIKENESS = 0.3
OPTION_EXAMPLES = 10
MIN_TOPIC = 0.35
# As shares of the best passage's likeness to the topic. Past the last, more earns nothing.
NEAR_TOPIC = 0.45
ON_TOPIC = 0.55
FULLY_ON_TOPIC = 0.78
YEAR = 365
UNDATED_AGE = 30

CUE_WEIGHT = 0.6
RECENCY_WEIGHT = 0.3
FUTURE_WEIGHT = 0.12
PAST_WEIGHT = 0.08
OPTION_WEIGHT = 0.08
BREVITY_WEIGHT = 0.3
FULL_WORDS = 6
CONTEXT_GAIN = 2.5
MOST_CONTEXT = 0.7

_FUTURE = re.compile(
    r"\b(will|would|shall|should|expects?|expected to|anticipates?|intends?|plans?|(?:un)?likely"
    r"|next|upcoming|future|soon|timing|deadline|prepared to|willing|ready|forecasts?|going to)\b"
    r"|将|预计|计划|有望|可能|争取|下一步|未来",
    re.IGNORECASE,
)
_PRECEDENT = re.compile(
    r"\b(histor\w+|precedent|typically|usually|in the past"
    r"|(previous|earlier|past|similar) \w+s|last time)\b|历史上|先例|以往|此前",
    re.I,
)
_PAST = re.compile(r"\b(was|were|had|did|ago|last (year|month))\b")
_EMPTY_OPTION_WORDS = {"yes", "and", "the", "more", "less", "than", "not", "other", "none", "for"}


@dataclass(frozen=True)
class TopicalPassages:
    """The passages that are on topic, with one entry for each in every array but the centre."""

    passages: list[Candidate]
    vectors: Vector
    centre: Vector
    standing: Vector
    outlook: Vector

    def scores(self, key_question: KeyQuestion, question: Question, encoders: Encoders) -> Vector:
        cue = _unit(np.mean(encoders.embed(key_question.cues or [question.text]), axis=0))
        scores: Vector = self.standing + CUE_WEIGHT * (self.vectors @ cue)
        return scores + self.outlook if key_question.looks_ahead else scores

    def answering(self, asked: KeyQuestion, cues: Sequence[str], encoders: Encoders) -> list[int]:
        """The passages that sound like any one of the cues, the best first."""
        likeness = (self.vectors @ np.array(encoders.embed(cues)).T).max(axis=1)
        best_first = np.argsort(-(self.standing + CUE_WEIGHT * likeness), kind="stable")
        alike = [int(index) for index in best_first if likeness[index] >= ANSWER_LIKENESS]
        # Any passage on the topic resembles a like case, so one must also say that it is one.
        return [
            n
            for n in alike
            if asked.lane != "analogues" or _PRECEDENT.search(self.passages[n].text)
        ]


def find_topical(
    question: Question, passages: list[Candidate], encoders: Encoders
) -> TopicalPassages | None:
    """None when nothing plainly matches the question."""
    vectors = _embed_passages(passages, encoders)
    asked = np.array(encoders.embed([question.with_options])[0])
    anchors = _anchors(question, passages, vectors @ asked, encoders) if passages else []
    if not anchors:
        return None
    centre = _unit(asked + vectors[anchors].mean(axis=0))
    topic = vectors @ centre
    best = topic.max()
    names_option = _option_mentions(question, passages)
    topic = _widened(topic, vectors, names_option)
    kept = np.flatnonzero(topic >= max(MIN_TOPIC, ON_TOPIC * best))
    on_topic = [passages[index] for index in kept]
    closeness = np.minimum(topic[kept] / best, FULLY_ON_TOPIC)
    outlook = np.array([_outlook(passage.text) for passage in on_topic])
    return TopicalPassages(
        passages=on_topic,
        vectors=vectors[kept],
        centre=centre,
        standing=closeness
        + RECENCY_WEIGHT * _recency(on_topic, question.as_of)
        - BREVITY_WEIGHT * np.array(list(map(_brevity, on_topic))),
        outlook=outlook + OPTION_WEIGHT * (names_option[:, kept].any(axis=0) & (outlook > 0)),
    )


def _embed_passages(passages: Sequence[Candidate], encoders: Encoders) -> Vector:
    """A short passage's vector leans towards its context's, so far as the two are related."""
    vectors = np.array(encoders.embed([passage.text for passage in passages]))
    short = [index for index, passage in enumerate(passages) if passage.context]
    for index, context in zip(
        short, encoders.embed([passages[n].context for n in short]), strict=True
    ):
        weight = np.clip(CONTEXT_GAIN * vectors[index] @ context, 0, MOST_CONTEXT)
        vectors[index] = _unit(vectors[index] + weight * np.array(context))
    return vectors


def _anchors(
    question: Question, passages: list[Candidate], likeness: Vector, encoders: Encoders
) -> list[int]:
    nearest = [int(index) for index in np.argsort(-likeness, kind="stable")[:RERANKED]]
    ranks = encoders.rank(question.text, [passages[index].in_context for index in nearest])
    naming = _sources_naming(names_in(question.text), passages)

    def is_anchor(rank: float, index: int) -> bool:
        is_match = rank >= ANCHOR_RANK or likeness[index] >= ANCHOR_LIKENESS
        return rank >= SURE_ANCHOR_RANK or (is_match and passages[index].source in naming)

    matches = [match for match in zip(ranks, nearest, strict=True) if is_anchor(*match)]
    return [index for _, index in sorted(matches, reverse=True)[:ANCHORS]]


def _sources_naming(names: list[str], passages: list[Candidate]) -> set[Source]:
    words: dict[Source, list[str]] = {}
    for passage in passages:
        source = passage.source
        about = [source.title, source.author or "", source.publisher or ""]
        words.setdefault(source, about).append(passage.quote)
    texts = {source: " | ".join(parts) for source, parts in words.items()}
    # A Chinese source spells a name in its own script.
    return {
        s for s, text in texts.items() if not names or uses_any(names, text) or has_chinese(text)
    }


def _option_mentions(question: Question, passages: list[Candidate]) -> NDArray[np.bool_]:
    """For each option, which passages use one of its words."""
    mentions = np.zeros((len(question.options), len(passages)), dtype=bool)
    for row, option in enumerate(question.options):
        if words := set(re.findall(r"[^\W\d]{3,}", option.lower())) - _EMPTY_OPTION_WORDS:
            pattern = re.compile(rf"\b({'|'.join(words)})(s|d|ed|\w?ing)?\b", re.IGNORECASE)
            mentions[row] = [bool(pattern.search(passage.quote)) for passage in passages]
    return mentions


def _widened(topic: Vector, vectors: Vector, names_option: NDArray[np.bool_]) -> Vector:
    """Talk of an option has a vocabulary of its own, which the on-topic examples of it teach."""
    best_first = np.argsort(-topic, kind="stable")
    on_topic = best_first[topic[best_first] >= NEAR_TOPIC * topic.max()]
    for mentions in names_option:
        examples = on_topic[mentions[on_topic]][:OPTION_EXAMPLES]
        if examples.size > 1:
            topic = np.maximum(topic, vectors @ _unit(vectors[examples].mean(axis=0)))
    return topic


def _recency(passages: list[Candidate], as_of: date) -> Vector:
    """1 for the newest, about a half at two months older, and 0 at a year."""
    newest = max(filter(None, (passage.source.published for passage in passages)), default=as_of)
    ages = np.array([_age_in_days(passage, newest) for passage in passages])
    return np.asarray(1 - np.log1p(ages / 10) / np.log1p(YEAR / 10))


def _age_in_days(passage: Candidate, newest: date) -> int:
    """A new document's account of earlier years is as old as they are."""
    written = passage.source.published
    age = (newest - written).days if written else UNDATED_AGE
    years = [int(year) for year in re.findall(r"\b(?:19|20)\d\d\b", passage.quote)]
    looks_back = written and years and max(years) < written.year
    return age + YEAR // 4 if looks_back else age


def _brevity(passage: Candidate) -> float:
    """From 0 to 1. A heading or a label is near the topic, but seldom says much about it."""
    words = len(re.findall(r"[^\W\d]+", spaced(passage.text)))
    return 1 if passage.is_heading else max(0, 1 - words / FULL_WORDS)


def _outlook(text: str) -> float:
    """Above zero when the text looks ahead. "I will discuss" looks no further than the speech."""
    signs = len({word.lower() for word in _FUTURE.findall(SIGNPOST.sub("", text))})
    return FUTURE_WEIGHT * (min(signs, 2) / 2 or -1) - PAST_WEIGHT * bool(_PAST.search(text))


def _unit(vector: Vector) -> Vector:
    return np.asarray(vector / np.linalg.norm(vector))
