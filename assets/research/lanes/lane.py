"""A lane's searches: each reads new pages, and then all that the lane has, for a key question."""

import re
from dataclasses import dataclass, field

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
LEAST_PAGES = 2
MAX_QUERY_WORDS = 12
_ADDRESS = re.compile(r"\S*(://|www\.|\w:\w|\w\.(com|org|net|gov|io|html?)\b)\S*")


@dataclass
class Lane:
    name: LaneName
    aims: list[KeyQuestion]
    searches_left: int
    passage_index: PassageIndex
    web_search: WebSearch
    searches: list[Search] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)

    def search(self, aim: KeyQuestion | None, words: str, *, opens: bool = False) -> Search:
        """A search that may not be made is recorded too, since that is its result."""
        query = _query(words, self.web_search.question)
        outcome, results = self._admission(query), SearchResults()
        if outcome == "searched":
            share = max(LEAST_PAGES, -(-self.web_search.pages_left // self.searches_left))
            results = (
                self.web_search.search(query, share) if self.web_search.pages_left else results
            )
            self.searches_left -= 1
            self._shelve(results.readings)
        search = Search(
            search_id=content_id("srh", self.name, len(self.searches), query),
            lane=self.name,
            key_question_id=aim.key_question_id if aim else None,
            query=query,
            closes_gap=not opens,
            outcome=outcome,
            hits={name: len(a.hits) for name, a in results.answers.items() if not a.failure},
            failures={name: a.failure for name, a in results.answers.items() if a.failure},
            receipt_ids=tuple(reading.receipt.receipt_id for reading in results.readings),
            pages_read=sum(bool(reading.document) for reading in results.readings),
        )
        self.searches.append(search)
        return search

    def found_for(self, aim: KeyQuestion) -> list[Candidate]:
        own = [
            s.query
            for s in self.searches
            if s.key_question_id == aim.key_question_id and s.adds_a_cue
        ]
        return self.passage_index.answering(
            aim, [*(aim.cues or [self.passage_index.shortlist.question.text]), *own]
        )

    def open_aims(self) -> list[KeyQuestion]:
        return [aim for aim in self.aims if not _is_enough(self.found_for(aim))]

    def _admission(self, query: str) -> SearchOutcome:
        if not content_words(query):
            return "empty"
        if any(_gist(s.query) == _gist(query) for s in self.searches if s.outcome == "searched"):
            return "repeated"
        return "searched" if self.searches_left > 0 else "over budget"

    def _shelve(self, readings: list[Reading]) -> None:
        self.readings += readings
        as_of = self.web_search.question.as_of
        pages = [r.document for r in readings if r.document and r.document.is_known_by(as_of)]
        self.passage_index = self.passage_index.plus(as_sources(pages, as_of))


def _query(words: str, question: Question) -> str:
    """It has no address, and no word that comes only from one in the question.

    The terms often name a public page whose words are worth searching for, so an address there
    counts only if it may hold a credential.
    """
    asked, terms = question.with_options, f"{question.criteria or ''} {question.settled_by or ''}"
    doubtful = [a for a in addresses_in(terms) if web_address(a) and may_have_credential(a)]
    of_addresses = _parts(" ".join([*addresses_in(asked), *doubtful]))
    of_addresses -= _parts(without_addresses(f"{asked} {terms}"))
    kept = [word for word in _ADDRESS.sub(" ", words).split() if not _parts(word) & of_addresses]
    return " ".join(kept[:MAX_QUERY_WORDS])[:200]


def _parts(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower()))


def _is_enough(found: list[Candidate]) -> bool:
    return (
        len(found) >= ENOUGH_PASSAGES and len({p.source.source_id for p in found}) >= ENOUGH_SOURCES
    )


def _gist(query: str) -> set[str]:
    return {*stems(query), *re.findall(r"\d+", query)}
