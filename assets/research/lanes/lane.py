"""One lane of research: searches for its key questions, and indexes the pages that it reads."""

import re
from dataclasses import dataclass, field
from math import ceil

from assets.research.candidates import Candidate
from assets.research.lanes.web_search import SearchResults, WebSearch
from assets.research.passage_index import PassageIndex
from assets.research.sources import as_sources
from resources.text.words import content_words, stems
from resources.web.addresses import (
    addresses_in,
    may_have_credential,
    web_address,
    without_addresses,
)
from resources.web.link_reader import Reading
from schemas.base import content_id
from schemas.intake import Question
from schemas.lanes import LaneName, Search, SearchOutcome
from schemas.research import KeyQuestion

ENOUGH_PASSAGES = 3
ENOUGH_SOURCES = 2
MIN_PAGES = 2
MAX_QUERY_WORDS = 12
_ADDRESS = re.compile(r"\S*(://|www\.|\w:\w|\w\.(com|org|net|gov|io|html?)\b)\S*")


@dataclass
class Lane:
    name: LaneName
    key_questions: list[KeyQuestion]
    searches_left: int
    passage_index: PassageIndex
    web_search: WebSearch
    searches: list[Search] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)

    def search(
        self, key_question: KeyQuestion | None, words: str, *, first: bool = False
    ) -> Search:
        """Runs and records one search. A denied search is recorded too, with the reason."""
        web, results = self.web_search, SearchResults()
        query = _safe_query(words, web.question)
        if (outcome := self._outcome_for(query)) == "searched":
            if web.pages_left:
                share = ceil(web.pages_left / self.searches_left)
                results = web.search(query, max(MIN_PAGES, share))
            self.searches_left -= 1
            self._index_pages(results.readings)
        search = Search(
            search_id=content_id("srh", self.name, len(self.searches), query),
            lane=self.name,
            key_question_id=key_question.key_question_id if key_question else None,
            query=query,
            closes_gap=not first,
            outcome=outcome,
            hits={name: len(a.hits) for name, a in results.answers.items() if not a.failure},
            failures={name: a.failure for name, a in results.answers.items() if a.failure},
            receipt_ids=tuple(reading.receipt.receipt_id for reading in results.readings),
            pages_read=sum(bool(reading.document) for reading in results.readings),
        )
        self.searches.append(search)
        return search

    def found_for(self, key_question: KeyQuestion) -> list[Candidate]:
        """The passages that match the key question's cues or its follow-up queries."""
        searches = [s for s in self.searches if s.key_question_id == key_question.key_question_id]
        queries = [search.query for search in searches if search.is_follow_up]
        cues = key_question.cues or [self.web_search.question.text]
        return self.passage_index.answering(key_question, [*cues, *queries])

    def unanswered(self) -> list[KeyQuestion]:
        return [asked for asked in self.key_questions if not _is_enough(self.found_for(asked))]

    def _outcome_for(self, query: str) -> SearchOutcome:
        if not content_words(query):
            return "empty"
        if _terms(query) in [_terms(s.query) for s in self.searches if s.outcome == "searched"]:
            return "repeated"
        return "searched"

    def _index_pages(self, readings: list[Reading]) -> None:
        self.readings += readings
        as_of = self.web_search.question.as_of
        pages = [r.document for r in readings if r.document and r.document.is_known_by(as_of)]
        self.passage_index = self.passage_index.plus(as_sources(pages, as_of))


def _safe_query(words: str, question: Question) -> str:
    """Removes addresses from a query, and words that come only from an address in the question.

    The resolution criteria often name a public page whose words are worth searching for, so an
    address there counts only if it may hold a credential.
    """
    asked, terms = question.with_options, f"{question.criteria or ''} {question.settled_by or ''}"
    doubtful = [a for a in addresses_in(terms) if web_address(a) and may_have_credential(a)]
    of_addresses = _tokens(" ".join([*addresses_in(asked), *doubtful]))
    of_addresses -= _tokens(without_addresses(f"{asked} {terms}"))
    kept = [word for word in _ADDRESS.sub(" ", words).split() if not _tokens(word) & of_addresses]
    return " ".join(kept[:MAX_QUERY_WORDS])[:200]


def _tokens(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower()))


def _is_enough(passages: list[Candidate]) -> bool:
    sources = {passage.source.source_id for passage in passages}
    return len(passages) >= ENOUGH_PASSAGES and len(sources) >= ENOUGH_SOURCES


def _terms(query: str) -> set[str]:
    return {*stems(query), *re.findall(r"\d+", query)}
