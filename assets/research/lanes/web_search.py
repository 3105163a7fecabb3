"""Searches the web and reads the results for one lane, within its budget of pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import zip_longest
from typing import TypeVar

from assets.common.as_of.cuts import cut_to_as_of
from resources.encoders import Encoders
from resources.runtime.threads import in_parallel
from resources.web.addresses import canonical_address
from resources.web.client import Web
from resources.web.link_reader import Reading, read_link
from resources.web.results import Query
from schemas.intake import Link, Question, SearchService
from schemas.web import Answer, Hit

Item = TypeVar("Item")
Result = TypeVar("Result")

FETCHES_AT_ONCE = 6
POOR_RANK = -8


@dataclass(frozen=True)
class SearchResults:
    answers: dict[SearchService, Answer] = field(default_factory=dict)
    readings: list[Reading] = field(default_factory=list)


@dataclass
class WebSearch:
    question: Question
    asked_on: date
    services: Sequence[SearchService]
    pages_left: int
    web: Web
    encoders: Encoders
    tried: set[str] = field(default_factory=set)

    def search(self, text: str, max_pages: int) -> SearchResults:
        query = Query(text, self.question.as_of)
        answers = self._each("Searching", lambda name: self.web.search(name, query), self.services)
        chosen = self._best_new(text, answers)[: min(max_pages, self.pages_left)]
        self.pages_left -= len(chosen)
        return SearchResults(dict(zip(self.services, answers, strict=True)), self.read(chosen))

    def read(self, links: Sequence[Link]) -> list[Reading]:
        self.tried |= {canonical_address(link.url) for link in links}
        return self._each("Reading pages", self._read, links)

    def _read(self, link: Link) -> Reading:
        as_of = self.question.as_of
        reading = read_link(link, as_of, self.web, self.asked_on)
        if not (page := reading.document) or page.seen_by_as_of:
            return reading
        return replace(reading, document=cut_to_as_of(as_of, page, self.encoders))

    def _best_new(self, query: str, answers: list[Answer]) -> list[Hit]:
        """The untried results, interleaved from each service, with irrelevant ones last."""
        new: dict[str, Hit] = {}
        for hit in (hit for rank in zip_longest(*(a.hits for a in answers)) for hit in rank if hit):
            address = canonical_address(hit.url)
            is_later = hit.published and hit.published > self.question.as_of
            if not is_later and address not in self.tried:
                new.setdefault(address, hit)
        hits = list(new.values())
        snippets = [f"{hit.title or hit.url}. {hit.snippet}" for hit in hits]
        ranks = self.encoders.rank(query, snippets)
        poor = {hit.url for hit, rank in zip(hits, ranks, strict=True) if rank < POOR_RANK}
        return sorted(hits, key=lambda hit: hit.url in poor)

    def _each(
        self, label: str, task: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        return in_parallel(label, task, items, FETCHES_AT_ONCE, self.web.halt)
