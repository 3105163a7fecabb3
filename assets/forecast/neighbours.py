"""Estimates a base rate from the most similar resolved questions, and how far to trust it.

Similarity mostly compares the questions' wording with names and numbers masked, so "Will X beat X?"
finds other contests rather than other questions about X. Skill is the regression slope of outcomes
on the probabilities that this method would have given each earlier question, from what was known
then. The estimate is shrunk towards even odds by that skill.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.encoders import Encoders
from schemas.priors import Case, option_set

Matrix = NDArray[np.float32]
Indexes = NDArray[np.intp]

# A width is a kernel's bandwidth: the fall in cosine similarity that cuts a case's weight to 1/e.
# A pseudo-count is the prior's weight, in cases.
BROAD_WIDTH, BROAD_PSEUDO_COUNT = 0.3, 10
MASKED_WIDTH, WORDS_WIDTH, NEAR_PSEUDO_COUNT = 0.04, 0.5, 0.3
HORIZON_WIDTH = 3  # in the logarithm of days
SKILL_WIDTH, SKILL_PSEUDO_COUNT = 0.1, 1
NO_SKILL_PSEUDO_COUNT = 10  # a short history is taken to have no skill
SHRINKAGE = 2  # a slope is halved when its square is this many times its variance
BATCH_SIZE = 250

_NAME_OR_FIGURE = re.compile(r"(?<!^)(?<![.?!] )\b[A-ZÀ-Þ][\w'’.&-]*|\d[\d,.]*")
_RUN_OF_MASKS = re.compile(r"X(?:[ ,/-]+X)+")


class Query(NamedTuple):
    text: str
    as_of: date
    due: date


@dataclass(frozen=True)
class Features:
    """Per question: embeddings of its masked and its full text, and the log of its days to run."""

    masked: Matrix
    words: Matrix
    horizons: Matrix

    def __getitem__(self, rows: Indexes) -> "Features":
        return Features(self.masked[rows], self.words[rows], self.horizons[rows])

    def masked_distances(self, others: "Features") -> Matrix:
        return 1 - self.masked @ others.masked.T

    def horizon_distances(self, others: "Features") -> Matrix:
        return np.asarray(np.abs(self.horizons[:, None] - others.horizons) / HORIZON_WIDTH)

    def distances(self, others: "Features") -> Matrix:
        words = (1 - self.words @ others.words.T) / WORDS_WIDTH
        return self.masked_distances(others) / MASKED_WIDTH + words + self.horizon_distances(others)


class Neighbours:
    """A kernel-weighted nearest-neighbour model over resolved questions with the same options."""

    def __init__(self, cases: Sequence[Case], encoders: Encoders) -> None:
        self._cases, self._encoders = cases, encoders
        self._options = sorted(option_set(cases[0].options))
        self._even = 1 / len(self._options)
        self._features = self._features_of([Query(c.text, c.as_of, c.due) for c in cases])
        self._asked = np.array([case.as_of.toordinal() for case in cases])
        self._known = np.array([case.known_on.toordinal() for case in cases])
        happened = [[case.outcome.casefold() == o for o in self._options] for case in cases]
        self._outcomes = np.array(happened, dtype=np.float32)

    def estimate(
        self, queries: Sequence[Query], before: date
    ) -> Iterator[tuple[dict[str, float], float]]:
        """Each query's probabilities and their skill, from outcomes known before the given day."""
        known = np.flatnonzero(self._known < before.toordinal())
        features = self._features_of(queries)
        for rows in _batches(np.arange(len(queries))):
            shifts, skills = self._shifts(features[rows], known), self._skill(features[rows], known)
            for shift, skill in zip(shifts, skills, strict=True):
                odds = (self._even + skill * shift).clip(0, 1).tolist()
                yield dict(zip(self._options, odds, strict=True)), float(skill)

    def nearest(self, query: Query, limit: int) -> list[Case]:
        distances = self._features_of([query]).distances(self._features)[0]
        distinct: dict[str, Case] = {}
        for row in np.lexsort((-self._known, distances.round(3))):
            distinct.setdefault(self._cases[row].question_id, self._cases[row])
        return list(distinct.values())[:limit]

    def _shifts(self, features: Features, known: Indexes) -> Matrix:
        """The change from even odds: a broad kernel's estimate is the prior for a narrow one's."""
        cases, odds = self._features[known], np.float32(self._even)
        broad = features.masked_distances(cases) / BROAD_WIDTH + features.horizon_distances(cases)
        kernels = (broad, BROAD_PSEUDO_COUNT), (features.distances(cases), NEAR_PSEUDO_COUNT)
        for distances, pseudo_count in kernels:
            weights = np.exp(-distances.clip(max=60))  # smaller numbers are slow to multiply
            total = weights.sum(axis=1, keepdims=True)
            odds = (weights @ self._outcomes[known] + pseudo_count * odds) / (total + pseudo_count)
        return np.asarray(odds - self._even)

    @cached_property
    def _hindcasts(self) -> Matrix:
        """The shift that each case would have been given on the day that it was asked."""
        shifts = np.zeros_like(self._outcomes)
        for day in np.unique(self._asked):
            known = np.flatnonzero(self._known < day)
            for rows in _batches(np.flatnonzero(self._asked == day)):
                shifts[rows] = self._shifts(self._features[rows], known)
        return shifts

    def _skill(self, features: Features, known: Indexes) -> Matrix:
        """The skill on similar questions, with the whole history's skill as its prior."""
        equal = np.ones((1, len(known)), np.float32)
        overall = self._slope(equal, known, 0, NO_SKILL_PSEUDO_COUNT)[0]
        weights = np.exp(-features.masked_distances(self._features[known]) / SKILL_WIDTH)
        return self._slope(weights, known, overall, SKILL_PSEUDO_COUNT)

    def _slope(self, weights: Matrix, known: Indexes, prior: float, pseudo_count: float) -> Matrix:
        """The weighted slope, shrunk by its variance. Errors are clustered by day of asking."""
        predicted, happened = self._hindcasts[known], self._outcomes[known] - self._even
        products, squares = (predicted * happened).sum(axis=1), (predicted * predicted).sum(axis=1)
        total = weights @ squares + pseudo_count
        slope = ((weights @ products + pseudo_count * prior) / total).clip(min=0)
        days = (self._asked[known, None] == np.unique(self._asked[known])).astype(np.float32)
        residuals = (weights * (products - slope[:, None] * squares)) @ days
        variance = (residuals**2).sum(axis=1) / total**2
        return np.asarray((slope**3 / (slope**2 + SHRINKAGE * variance + 1e-9)).clip(max=1))

    def _features_of(self, queries: Sequence[Query]) -> Features:
        texts = [query.text for query in queries]
        masked = [_RUN_OF_MASKS.sub("X", _NAME_OR_FIGURE.sub("X", text)) for text in texts]
        days = [max((query.due - query.as_of).days, 1) for query in queries]
        return Features(self._embed(masked), self._embed(texts), np.log(days, dtype=np.float32))

    def _embed(self, texts: list[str]) -> Matrix:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        vectors = np.array(self._encoders.embed(list(rows)), dtype=np.float32)
        return vectors[[rows[text] for text in texts]]


def _batches(rows: Indexes) -> list[Indexes]:
    return [rows[start : start + BATCH_SIZE] for start in range(0, len(rows), BATCH_SIZE)]
