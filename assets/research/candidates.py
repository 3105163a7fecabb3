"""Cuts the sources into candidate passages, and shortlists them by the question's words."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from assets.research.passages import PassageSpan, passages_with_headings
from assets.research.prompt_injection import addresses_a_model
from assets.research.speakers import speaker_of
from resources.encoders import Encoders
from resources.runtime.progress import track
from resources.storage.store import Store
from resources.text.languages import language_code
from resources.text.plain import plain
from resources.text.sentences import Span, bare
from resources.text.subject import names_in
from resources.text.tables import is_row
from resources.text.words import content_words, stem
from schemas.base import content_id
from schemas.intake import Question
from schemas.ledgers import is_private
from schemas.research import Passage, Source

MAX_CANDIDATES = 2_000
NEIGHBOUR_SHARE = 0.7  # a match's neighbours may say the same in other words
SOURCE_WEIGHT = 0.3
RECENCY_WEIGHT = 0.4
OPENING_PASSAGES = 2
OPENING_WEIGHT = 0.2
HALF_LIFE_DAYS = 90
FOREIGN_SHARE = 0.3  # a passage in another language cannot have the question's words
SELF_CONTAINED_CHARACTERS = 120


@dataclass(frozen=True)
class Candidate:
    """A passage that could become evidence. `score` is its rank for the shortlist."""

    source: Source
    span: Span
    quote: str
    score: float = field(default=0, compare=False)
    heading: str | None = field(default=None, compare=False)
    before: str | None = field(default=None, compare=False)
    after: str | None = field(default=None, compare=False)
    is_heading: bool = field(default=False, compare=False)
    is_footnote: bool = field(default=False, compare=False)
    preceding: str = field(default="", compare=False)

    @cached_property
    def text(self) -> str:
        return plain(self.quote)

    @cached_property
    def context(self) -> str:
        """The title, heading and preceding text of a short passage, and empty for a longer one."""
        if len(self.text) >= SELF_CONTAINED_CHARACTERS or self.is_heading:
            return ""
        parts = dict.fromkeys(filter(None, [self.source.title, self.heading, self.preceding]))
        return plain(". ".join(parts))

    @property
    def in_context(self) -> str:
        return f"{self.context} {self.text}".strip()

    @cached_property
    def evidence_id(self) -> str:
        return content_id("ev", self.source.source_id, self.quote)

    def as_passage(self, key_question_id: str | None, store: Store, encoders: Encoders) -> Passage:
        text = store.text(self.source.sha256)
        page = bisect_right(self.source.page_starts, self.span.start) or None
        pages = {page, bisect_right(self.source.page_starts, self.span.end - 1)}
        return Passage(
            evidence_id=self.evidence_id,
            source_id=self.source.source_id,
            start=self.span.start,
            end=self.span.end,
            page=page,
            quote=self.quote,
            speaker=speaker_of(self.span, text, self.source.author, encoders),
            key_question_id=key_question_id,
            is_ocr=not pages.isdisjoint(self.source.ocr_pages),
            heading=self._unless_private(self.heading),
            before=self._unless_private(self.before),
            after=self._unless_private(self.after),
        )

    def _unless_private(self, context: str | None) -> str | None:
        """Drops neighbouring text that is private, unless this passage is private too."""
        is_secret = context and is_private(context, self.source)
        return None if is_secret and not is_private(self.quote, self.source) else context


@dataclass(frozen=True)
class Shortlist:
    """The passages worth embedding. `withheld` counts those left out as prompt injection.

    A passage's score depends on its own source alone, not on how rare its words are in the rest. So
    a new document can push others' passages out, but brings in none of them to be embedded.
    """

    question: Question
    passages: tuple[Candidate, ...] = ()
    searched: int = 0
    withheld: int = 0

    def plus(self, sources: Iterable[Source], store: Store) -> "Shortlist":
        listed, best = list(sources), list(self.passages)
        searched, withheld = self.searched, self.withheld
        for source in track(listed, "Cutting passages", len(listed)):
            quotable, total, unsafe = self.cut(source, store)
            searched, withheld = searched + total, withheld + unsafe
            best += quotable
            if len(best) > 2 * MAX_CANDIDATES:
                best = _best(best)
        kept = tuple(sorted(_best(best), key=lambda p: (p.source.source_id, p.span.start)))
        return Shortlist(self.question, kept, searched, withheld)

    def cut(self, source: Source, store: Store) -> tuple[list[Candidate], int, int]:
        """A source's quotable passages, how many it has in all, and how many address a model."""
        text = store.text(source.sha256)
        safe, total = _safe_passages(store, source.sha256, source.language)
        quotable = [cut for cut in safe if cut.span.start not in source.withheld]
        return list(self._scored(source, text, quotable)), total, total - len(safe)

    def _scored(self, source: Source, text: str, cuts: list[PassageSpan]) -> Iterator[Candidate]:
        min_share = FOREIGN_SHARE * (source.language != language_code(self.question.text))
        quotes = [None, *(text[slice(*cut.span)] for cut in cuts), None]
        shares = [max(min_share, self._term_share(q)) if q else 0 for q in quotes]
        age = (self.question.as_of - source.published).days if source.published else HALF_LIFE_DAYS
        source_score = SOURCE_WEIGHT * max(min_share, self._term_share(text))
        source_score += RECENCY_WEIGHT / (1 + age / HALF_LIFE_DAYS)
        headings = {None, *(quotes[n + 1] for n, cut in enumerate(cuts) if cut.is_heading)}
        for number, cut in enumerate(cuts):
            before, own, after = shares[number : number + 3]
            score = max(own, NEIGHBOUR_SHARE * max(before, after)) + source_score
            previous, quote, following = quotes[number : number + 3]
            preceding = " ".join(filter(None, quotes[max(0, number - 2) : number + 1]))
            yield Candidate(
                source,
                cut.span,
                quote or "",
                score + OPENING_WEIGHT * (number < OPENING_PASSAGES),
                heading=cut.heading if cut.heading in headings else None,
                before=None if previous in headings else previous,
                after=None if following in headings else following,
                is_heading=cut.is_heading,
                is_footnote=cut.is_footnote,
                preceding=""
                if is_row(quote or "")
                else preceding[-2 * SELF_CONTAINED_CHARACTERS :],
            )

    def _term_share(self, text: str) -> float:
        """The share of the question's words that the text has. Names count double."""
        lower = text.lower()
        found = sum(weight for term, weight in self._terms.items() if term.search(lower))
        return found / (sum(self._terms.values()) or 1)

    @cached_property
    def _terms(self) -> dict[re.Pattern[str], int]:
        named = " ".join(names_in(self.question.text)).split()
        return {
            re.compile(rf"(?<![a-z0-9]){re.escape(stem(word))}"): 2 if word in named else 1
            for word in content_words(self.question.with_options)
        }


@lru_cache(maxsize=256)  # several assets of one run index the same sources
def _safe_passages(store: Store, digest: str, language: str) -> tuple[list[PassageSpan], int]:
    """A text's passages that do not address a model, and how many it has in all."""
    text = store.text(digest)
    cuts = list(passages_with_headings(text, language))
    return [cut for cut in cuts if not addresses_a_model(text, cut.span)], len(cuts)


def _best(passages: list[Candidate]) -> list[Candidate]:
    """The highest-scoring passages. One that several sources repeat is kept once."""
    distinct: dict[object, Candidate] = {}
    for passage in sorted(passages, key=_rank, reverse=True):
        source, is_long = passage.source, len(passage.quote) >= SELF_CONTAINED_CHARACTERS
        origin = (source.author, source.is_private) if is_long else (source.source_id, passage.span)
        distinct.setdefault((bare(passage.quote), origin), passage)
        if len(distinct) == MAX_CANDIDATES:
            break
    return list(distinct.values())


def _rank(passage: Candidate) -> tuple[float, str, int]:
    return passage.score, passage.source.source_id, -passage.span.start
