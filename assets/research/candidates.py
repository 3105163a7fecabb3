"""Every passage of the sources, and a cheap first cut of them by their words."""

import heapq
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from assets.research.instructions import addresses_a_model
from assets.research.passages import cut_passages
from assets.research.speakers import speaker_of
from resources.progress import track
from resources.store import Store
from resources.text.languages import has_chinese, language_of
from resources.text.plain import plain
from resources.text.sentences import Span
from resources.text.subject import names_in
from resources.text.words import content_words, stem
from schemas.base import content_id
from schemas.intake import Question
from schemas.research import Passage, Source

MAX_CANDIDATES = 2_000
NEIGHBOUR_SHARE = 0.7  # a match's neighbours may say the same in other words
SOURCE_WEIGHT = 0.3
RECENCY_WEIGHT = 0.4
OPENING_PASSAGES = 2
OPENING_WEIGHT = 0.2
HALF_LIFE_DAYS = 90
FOREIGN_SHARE = 0.3  # a passage in the other language cannot have the question's words
OPENING_CHARACTERS = 40


@dataclass(frozen=True)
class Candidate:
    source: Source
    span: Span
    quote: str
    worth: float = field(default=0, compare=False)

    @cached_property
    def text(self) -> str:
        return plain(self.quote)

    @cached_property
    def evidence_id(self) -> str:
        return content_id("ev", self.source.source_id, self.quote)

    def as_passage(self, key_question_id: str | None, store: Store) -> Passage:
        return Passage(
            evidence_id=self.evidence_id,
            source_id=self.source.source_id,
            start=self.span.start,
            end=self.span.end,
            page=bisect_right(self.source.page_starts, self.span.start) or None,
            quote=self.quote,
            speaker=speaker_of(self.span, store.text(self.source.sha256), self.source.author),
            key_question_id=key_question_id,
        )


@dataclass(frozen=True)
class Shortlist:
    """The passages worth embedding.

    A passage's worth depends on its own source alone, not on how rare its words are in the rest.
    So a new document can push others' passages out, but brings in none of them to be embedded.
    """

    question: Question
    passages: tuple[Candidate, ...] = ()
    searched: int = 0
    withheld: int = 0

    def plus(self, sources: Iterable[Source], store: Store) -> "Shortlist":
        listed, best, searched, withheld = list(sources), list(self.passages), 0, 0
        for source in track(listed, "Cutting passages", len(listed)):
            text = store.text(source.sha256)
            spans = cut_passages(text)
            safe = [span for span in spans if not addresses_a_model(text, span)]
            searched, withheld = searched + len(spans), withheld + len(spans) - len(safe)
            best += self._candidates(source, text, safe)
            if len(best) > 2 * MAX_CANDIDATES:
                best = heapq.nlargest(MAX_CANDIDATES, best, key=_standing)
        kept = sorted(heapq.nlargest(MAX_CANDIDATES, best, key=_standing), key=_place)
        return replace(
            self,
            passages=tuple(kept),
            searched=self.searched + searched,
            withheld=self.withheld + withheld,
        )

    def _candidates(self, source: Source, text: str, spans: list[Span]) -> Iterator[Candidate]:
        shares = [0, *(self._share(text[start:end]) for start, end in spans), 0]
        age = (self.question.as_of - source.published).days if source.published else HALF_LIFE_DAYS
        of_source = SOURCE_WEIGHT * self._share(text) + RECENCY_WEIGHT / (1 + age / HALF_LIFE_DAYS)
        for number, span in enumerate(spans):
            before, own, after = shares[number : number + 3]
            worth = max(own, NEIGHBOUR_SHARE * max(before, after)) + of_source
            opens = OPENING_WEIGHT * (number < OPENING_PASSAGES)
            yield Candidate(source, span, text[span.start : span.end], worth + opens)

    def _share(self, text: str) -> float:
        lower = text.lower()
        if self._is_chinese != has_chinese(text[:OPENING_CHARACTERS]):
            return max(FOREIGN_SHARE, self._share_in(lower))
        return self._share_in(lower)

    @cached_property
    def _is_chinese(self) -> bool:
        return language_of(self.question.text) == "zh"

    def _share_in(self, lower: str) -> float:
        found = sum(weight for term, weight in self._terms.items() if term.search(lower))
        return found / (sum(self._terms.values()) or 1)

    @cached_property
    def _terms(self) -> dict[re.Pattern[str], int]:
        named = " ".join(names_in(self.question.text)).split()
        return {
            re.compile(rf"(?<![a-z0-9]){re.escape(stem(word))}"): 2 if word in named else 1
            for word in content_words(self.question.with_options)
        }


def _standing(passage: Candidate) -> tuple[float, str, int]:
    return passage.worth, passage.source.source_id, -passage.span.start


def _place(passage: Candidate) -> tuple[str, int]:
    return passage.source.source_id, passage.span.start
