"""Odds from the nearest resolved questions, trusted as far as such odds have come true.

Nearness is mostly of form: with names and figures masked, "Will X beat X?" finds its like rather
than whatever else is asked about X. Skill is the slope of outcomes on the odds that the same method
would have given each earlier question, from what was known then.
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

# Each width is the fall in likeness that cuts a case's weight to 1/e. Each doubt is the weight of
# cases that it takes to move half-way from the estimate before.
BROAD_WIDTH, BROAD_DOUBT = 0.3, 10
FORM_WIDTH, WORDS_WIDTH, NEAR_DOUBT = 0.04, 0.5, 0.3
HORIZON_WIDTH = 3  # in the logarithm of days
SKILL_WIDTH, SKILL_DOUBT = 0.1, 1
FIRST_DOUBT = 10  # a short history is taken to have no skill
LUCK = 2  # a slope counts for half when its square is this many times its variance
ROWS_AT_ONCE = 250

_NAME_OR_FIGURE = re.compile(r"(?<!^)(?<![.?!] )\b[A-ZÀ-Þ][\w'’.&-]*|\d[\d,.]*")
_RUN_OF_MASKS = re.compile(r"X(?:[ ,/-]+X)+")


class Query(NamedTuple):
    text: str
    as_of: date
    due: date


@dataclass(frozen=True)
class Points:
    forms: Matrix
    words: Matrix
    horizons: Matrix

    def __getitem__(self, rows: Indexes) -> "Points":
        return Points(self.forms[rows], self.words[rows], self.horizons[rows])

    def form_gaps(self, others: "Points") -> Matrix:
        return 1 - self.forms @ others.forms.T

    def horizon_gaps(self, others: "Points") -> Matrix:
        return np.asarray(np.abs(self.horizons[:, None] - others.horizons) / HORIZON_WIDTH)

    def distances(self, others: "Points") -> Matrix:
        words = (1 - self.words @ others.words.T) / WORDS_WIDTH
        return self.form_gaps(others) / FORM_WIDTH + words + self.horizon_gaps(others)


class Neighbours:
    """The cases must all have the same options."""

    def __init__(self, cases: Sequence[Case], encoders: Encoders) -> None:
        self._cases, self._readers = cases, encoders
        self._options = sorted(option_set(cases[0].options))
        self._even = 1 / len(self._options)
        self._points = self._placed([Query(c.text, c.as_of, c.due) for c in cases])
        self._asked = np.array([case.as_of.toordinal() for case in cases])
        self._known = np.array([case.known_on.toordinal() for case in cases])
        happened = [[case.outcome.casefold() == o for o in self._options] for case in cases]
        self._outcomes = np.array(happened, dtype=np.float32)

    def estimate(
        self, queries: Sequence[Query], before: date
    ) -> Iterator[tuple[dict[str, float], float]]:
        """Each one's odds and their skill, from the outcomes that were known before a day."""
        known, points = np.flatnonzero(self._known < before.toordinal()), self._placed(queries)
        for rows in _batches(np.arange(len(queries))):
            shifts, skills = self._shifts(points[rows], known), self._skill(points[rows], known)
            for shift, skill in zip(shifts, skills, strict=True):
                odds = (self._even + skill * shift).clip(0, 1).tolist()
                yield dict(zip(self._options, odds, strict=True)), float(skill)

    def nearest(self, query: Query, most: int) -> list[Case]:
        distances = self._placed([query]).distances(self._points)[0]
        distinct: dict[str, Case] = {}
        for row in np.lexsort((-self._known, distances.round(3))):
            distinct.setdefault(self._cases[row].question_id, self._cases[row])
        return list(distinct.values())[:most]

    def _shifts(self, points: Points, known: Indexes) -> Matrix:
        """From even odds, to those of a broad class, and on to those of a near one."""
        cases, odds = self._points[known], np.float32(self._even)
        broad = points.form_gaps(cases) / BROAD_WIDTH + points.horizon_gaps(cases)
        for distances, doubt in ((broad, BROAD_DOUBT), (points.distances(cases), NEAR_DOUBT)):
            weights = np.exp(-distances.clip(max=60))  # smaller numbers are slow to multiply
            total = weights.sum(axis=1, keepdims=True)
            odds = (weights @ self._outcomes[known] + doubt * odds) / (total + doubt)
        return np.asarray(odds - self._even)

    @cached_property
    def _hindcasts(self) -> Matrix:
        shifts = np.zeros_like(self._outcomes)
        for day in np.unique(self._asked):
            known = np.flatnonzero(self._known < day)
            for rows in _batches(np.flatnonzero(self._asked == day)):
                shifts[rows] = self._shifts(self._points[rows], known)
        return shifts

    def _skill(self, points: Points, known: Indexes) -> Matrix:
        """Among like questions. Where there are few, it is that of the whole history."""
        overall = self._slope(np.ones((1, len(known)), np.float32), known, 0, FIRST_DOUBT)[0]
        weights = np.exp(-points.form_gaps(self._points[known]) / SKILL_WIDTH)
        return self._slope(weights, known, overall, SKILL_DOUBT)

    def _slope(self, weights: Matrix, known: Indexes, usual: float, doubt: float) -> Matrix:
        """Questions asked on one day share their luck, so its variance is taken over days."""
        said, happened = self._hindcasts[known], self._outcomes[known] - self._even
        products, squares = (said * happened).sum(axis=1), (said * said).sum(axis=1)
        total = weights @ squares + doubt
        slope = ((weights @ products + doubt * usual) / total).clip(min=0)
        days = (self._asked[known, None] == np.unique(self._asked[known])).astype(np.float32)
        misses = (weights * (products - slope[:, None] * squares)) @ days
        variance = (misses**2).sum(axis=1) / total**2
        return np.asarray((slope**3 / (slope**2 + LUCK * variance + 1e-9)).clip(max=1))

    def _placed(self, queries: Sequence[Query]) -> Points:
        texts = [query.text for query in queries]
        forms = [_RUN_OF_MASKS.sub("X", _NAME_OR_FIGURE.sub("X", text)) for text in texts]
        days = [max((query.due - query.as_of).days, 1) for query in queries]
        return Points(self._embedded(forms), self._embedded(texts), np.log(days, dtype=np.float32))

    def _embedded(self, texts: list[str]) -> Matrix:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        vectors = np.array(self._readers.embed(list(rows)), dtype=np.float32)
        return vectors[[rows[text] for text in texts]]


def _batches(rows: Indexes) -> list[Indexes]:
    return [rows[start : start + ROWS_AT_ONCE] for start in range(0, len(rows), ROWS_AT_ONCE)]
