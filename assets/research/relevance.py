"""Scores passages by how close they are to the topic, how recent, and how well they answer.

What an actor is about to do is seldom put in the question's own words. So the reranker only finds
anchors, the passages that plainly match. The topic is the centre of their embeddings.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from assets.research.candidates import Candidate
from resources.encoders import Encoders
from resources.text.languages import has_chinese, spaced
from resources.text.subject import names_in, uses_any
from resources.text.words import is_stop_word
from schemas.intake import YES_NO, Question
from schemas.research import KeyQuestion, Source

Vector = NDArray[np.float64]

RERANKED = 60
ANCHORS = 15
ANCHOR_RANK = -2.5
ANCHOR_SIMILARITY = 0.5  # the reranker misses a match that is put in other words
SURE_ANCHOR_RANK = 3.0  # so plain a match that its source need not use the question's names
ANSWER_SIMILARITY = 0.3
OPTION_EXAMPLES = 10
MIN_TOPIC = 0.35
# As shares of the best passage's similarity to the topic. Beyond the last, the score is capped.
NEAR_TOPIC = 0.45
ON_TOPIC = 0.55
FULLY_ON_TOPIC = 0.78
YEAR = 365
UNDATED_AGE = 30

CUE_WEIGHT = 0.6
RECENCY_WEIGHT = 0.3
FUTURE_WEIGHT = 0.12
OPTION_WEIGHT = 0.08
BREVITY_WEIGHT = 0.3
FULL_WORDS = 6
CONTEXT_GAIN = 2.5
MAX_CONTEXT_WEIGHT = 0.7

# A passage looks ahead if it is more like the first of these sets of sentences than the second.
LOOKING_AHEAD = (
    "It will probably happen soon.",
    "We expect to take that step at the next opportunity.",
    "If things go on like this, we would be prepared to act.",
    "A decision is due shortly, and it could go either way.",
)
LOOKING_BACK = (
    "It happened last year.",
    "The figures rose and fell over the period.",
    "They met and discussed what had taken place.",
    "Thank you for inviting me to speak about this today.",
)


@dataclass(frozen=True)
class TopicalPassages:
    """The passages that are on topic, with one entry for each in every array but the centre."""

    passages: list[Candidate]
    vectors: Vector
    centre: Vector
    base_scores: Vector
    outlook: Vector  # above zero for a passage that looks ahead

    def scores(self, key_question: KeyQuestion, question: Question, encoders: Encoders) -> Vector:
        cue = _normalised(np.mean(encoders.embed(key_question.cues or [question.text]), axis=0))
        scores: Vector = self.base_scores + CUE_WEIGHT * (self.vectors @ cue)
        return scores + self.outlook if key_question.looks_ahead else scores

    def answering(self, asked: KeyQuestion, cues: Sequence[str], encoders: Encoders) -> list[int]:
        """The indexes of the passages that resemble any one of the cues, the best first."""
        if asked.lane == "analogues" and asked.cues:  # a query on the topic would match anything
            cues = asked.cues
        similarity = (self.vectors @ encoders.embed(cues).T).max(axis=1)
        best_first = np.argsort(-(self.base_scores + CUE_WEIGHT * similarity), kind="stable")
        return [int(index) for index in best_first if similarity[index] >= ANSWER_SIMILARITY]


def find_topical(
    question: Question, passages: list[Candidate], encoders: Encoders
) -> TopicalPassages | None:
    """Finds and scores the passages on the topic. None if nothing plainly matches the question."""
    vectors = _embed_passages(passages, encoders)
    question_vector = encoders.embed([question.with_options])[0]
    anchors = _anchors(question, passages, vectors @ question_vector, encoders)
    if not anchors:
        return None
    centre = _normalised(question_vector + vectors[anchors].mean(axis=0))
    topic = vectors @ centre
    best = topic.max()
    names_option = _option_mentions(question, passages)
    topic = _widened(topic, vectors, names_option)
    kept = np.flatnonzero(topic >= max(MIN_TOPIC, ON_TOPIC * best))
    on_topic = [passages[index] for index in kept]
    closeness = np.minimum(topic[kept] / best, FULLY_ON_TOPIC)
    outlook = _outlook(vectors[kept], encoders)
    return TopicalPassages(
        passages=on_topic,
        vectors=vectors[kept],
        centre=centre,
        base_scores=closeness
        + RECENCY_WEIGHT * _recency(on_topic, question.as_of)
        - BREVITY_WEIGHT * np.array(list(map(_brevity, on_topic))),
        outlook=outlook + OPTION_WEIGHT * (names_option[:, kept].any(axis=0) & (outlook > 0)),
    )


def _embed_passages(passages: Sequence[Candidate], encoders: Encoders) -> Vector:
    """Embeds the passages. A short one's vector is blended with its context's, if they relate."""
    vectors = encoders.embed([passage.text for passage in passages])
    short = [index for index, passage in enumerate(passages) if passage.context]
    contexts = encoders.embed([passages[index].context for index in short])
    for index, context in zip(short, contexts, strict=True):
        weight = np.clip(CONTEXT_GAIN * vectors[index] @ context, 0, MAX_CONTEXT_WEIGHT)
        vectors[index] = _normalised(vectors[index] + weight * context)
    return vectors


def _anchors(
    question: Question, passages: list[Candidate], similarity: Vector, encoders: Encoders
) -> list[int]:
    nearest = [int(index) for index in np.argsort(-similarity, kind="stable")[:RERANKED]]
    ranks = encoders.rank(question.text, [passages[index].in_context for index in nearest])
    naming = _sources_naming(names_in(question.text), passages)

    def is_anchor(rank: float, index: int) -> bool:
        is_match = rank >= ANCHOR_RANK or similarity[index] >= ANCHOR_SIMILARITY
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
    return {s for s, t in texts.items() if not names or uses_any(names, t) or has_chinese(t)}


def _option_mentions(question: Question, passages: list[Candidate]) -> NDArray[np.bool_]:
    """For each option, which passages use one of its words."""
    mentions = np.zeros((len(question.options), len(passages)), dtype=bool)
    for row, option in enumerate(question.options):
        if words := {
            w for w in re.findall(r"[^\W\d]{3,}", option.lower()) if not is_stop_word(w)
        } - {*YES_NO}:
            pattern = re.compile(rf"\b({'|'.join(words)})(s|d|ed|\w?ing)?\b", re.IGNORECASE)
            mentions[row] = [bool(pattern.search(passage.quote)) for passage in passages]
    return mentions


def _widened(topic: Vector, vectors: Vector, names_option: NDArray[np.bool_]) -> Vector:
    """Raises the scores of passages that resemble the on-topic passages about an option."""
    best_first = np.argsort(-topic, kind="stable")
    on_topic = best_first[topic[best_first] >= NEAR_TOPIC * topic.max()]
    for mentions in names_option:
        examples = on_topic[mentions[on_topic]][:OPTION_EXAMPLES]
        if examples.size > 1:
            topic = np.maximum(topic, vectors @ _normalised(vectors[examples].mean(axis=0)))
    return topic


def _recency(passages: list[Candidate], as_of: date) -> Vector:
    """1 for the newest, about a half at two months older, and 0 at a year."""
    newest = max(filter(None, (passage.source.published for passage in passages)), default=as_of)
    ages = np.array([_age_in_days(passage, newest) for passage in passages])
    return np.asarray(1 - np.log1p(ages / 10) / np.log1p(YEAR / 10))


def _age_in_days(passage: Candidate, newest: date) -> int:
    """The passage's age. One that names only earlier years counts as three months older."""
    written = passage.source.published
    age = (newest - written).days if written else UNDATED_AGE
    years = [int(year) for year in re.findall(r"\b(?:19|20)\d\d\b", passage.quote)]
    looks_back = written and years and max(years) < written.year
    return age + YEAR // 4 if looks_back else age


def _brevity(passage: Candidate) -> float:
    """A penalty from 0 to 1 for a heading or a label, which is on topic but says little."""
    words = len(re.findall(r"[^\W\d]+", spaced(passage.text)))
    return 1 if passage.is_heading else max(0, 1 - words / FULL_WORDS)


def _outlook(vectors: Vector, encoders: Encoders) -> Vector:
    """A bonus or a penalty for each passage, by how much it looks ahead compared with the rest."""
    ahead, back = (np.mean(encoders.embed(s), axis=0) for s in (LOOKING_AHEAD, LOOKING_BACK))
    contrast = vectors @ (ahead - back)
    z_scores = (contrast - contrast.mean()) / (contrast.std() or 1)
    return np.asarray(FUTURE_WEIGHT * np.clip(z_scores, -1, 1))


def _normalised(vector: Vector) -> Vector:
    return np.asarray(vector / np.linalg.norm(vector))
