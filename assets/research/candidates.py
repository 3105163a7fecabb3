"""Every passage of the sources, and a cheap first cut of them by their words."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from assets.research.instructions import addresses_a_model
from assets.research.passages import Cut, passages_with_headings
from assets.research.speakers import speaker_of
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
SELF_CONTAINED = 120  # characters


@dataclass(frozen=True)
class Candidate:
    source: Source
    span: Span
    quote: str
    worth: float = field(default=0, compare=False)
    heading: str | None = field(default=None, compare=False)
    before: str | None = field(default=None, compare=False)
    after: str | None = field(default=None, compare=False)
    is_heading: bool = field(default=False, compare=False)
    is_footnote: bool = field(default=False, compare=False)
    lead: str = field(default="", compare=False)  # the text that leads up to it

    @cached_property
    def text(self) -> str:
        return plain(self.quote)

    @cached_property
    def context(self) -> str:
        """What a short passage is about, which it may not say itself. Empty for any other."""
        if len(self.text) >= SELF_CONTAINED or self.is_heading:
            return ""
        parts = dict.fromkeys(filter(None, [self.source.title, self.heading, self.lead]))
        return plain(". ".join(parts))

    @property
    def in_context(self) -> str:
        return f"{self.context} {self.text}".strip()

    @cached_property
    def evidence_id(self) -> str:
        return content_id("ev", self.source.source_id, self.quote)

    def as_passage(self, key_question_id: str | None, store: Store) -> Passage:
        page = bisect_right(self.source.page_starts, self.span.start) or None
        pages = {page, bisect_right(self.source.page_starts, self.span.end - 1)}
        return Passage(
            evidence_id=self.evidence_id,
            source_id=self.source.source_id,
            start=self.span.start,
            end=self.span.end,
            page=page,
            quote=self.quote,
            speaker=speaker_of(self.span, store.text(self.source.sha256), self.source.author),
            key_question_id=key_question_id,
            is_ocr=not pages.isdisjoint(self.source.ocr_pages),
            heading=self._shareable(self.heading),
            before=self._shareable(self.before),
            after=self._shareable(self.after),
        )

    def _shareable(self, context: str | None) -> str | None:
        """What was told in confidence is no context for a passage that was not."""
        is_secret = context and is_private(context, self.source)
        return None if is_secret and not is_private(self.quote, self.source) else context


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
            cuts = list(passages_with_headings(text, source.language))
            safe = [cut for cut in cuts if not addresses_a_model(text, cut.span)]
            searched, withheld = searched + len(cuts), withheld + len(cuts) - len(safe)
            best += self._candidates(
                source, text, [c for c in safe if c.span.start not in source.withheld]
            )
            if len(best) > 2 * MAX_CANDIDATES:
                best = _best(best)
        kept = sorted(_best(best), key=_place)
        return replace(
            self,
            passages=tuple(kept),
            searched=self.searched + searched,
            withheld=self.withheld + withheld,
        )

    def _candidates(self, source: Source, text: str, cuts: list[Cut]) -> Iterator[Candidate]:
        least = FOREIGN_SHARE * (source.language != language_code(self.question.text))
        quotes = [None, *(text[slice(*cut.span)] for cut in cuts), None]
        shares = [max(least, self._share_in(quote.lower())) if quote else 0 for quote in quotes]
        age = (self.question.as_of - source.published).days if source.published else HALF_LIFE_DAYS
        of_source = SOURCE_WEIGHT * max(least, self._share_in(text.lower()))
        of_source += RECENCY_WEIGHT / (1 + age / HALF_LIFE_DAYS)
        headings = {None, *(quotes[n + 1] for n, cut in enumerate(cuts) if cut.is_heading)}
        for number, cut in enumerate(cuts):
            before, own, after = shares[number : number + 3]
            worth = max(own, NEIGHBOUR_SHARE * max(before, after)) + of_source
            previous, quote, following = quotes[number : number + 3]
            yield Candidate(
                source,
                cut.span,
                quote or "",
                worth + OPENING_WEIGHT * (number < OPENING_PASSAGES),
                heading=cut.heading if cut.heading in headings else None,
                before=None if previous in headings else previous,
                after=None if following in headings else following,
                is_heading=cut.is_heading,
                is_footnote=cut.is_footnote,
                lead=""
                if is_row(quote or "")
                else " ".join(filter(None, quotes[max(0, number - 2) : number + 1]))[
                    -2 * SELF_CONTAINED :
                ],
            )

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


def _best(passages: list[Candidate]) -> list[Candidate]:
    """A passage that several sources repeat is kept once, from the best of them."""
    once: dict[object, Candidate] = {}
    for passage in sorted(passages, key=_standing, reverse=True):
        source = passage.source
        is_whole = len(passage.quote) >= SELF_CONTAINED
        teller = (
            (source.author, source.is_private) if is_whole else (source.source_id, passage.span)
        )
        once.setdefault((bare(passage.quote), teller), passage)
        if len(once) == MAX_CANDIDATES:
            break
    return list(once.values())


def _standing(passage: Candidate) -> tuple[float, str, int]:
    return passage.worth, passage.source.source_id, -passage.span.start


def _place(passage: Candidate) -> tuple[str, int]:
    return passage.source.source_id, passage.span.start
