"""Picks the evidence with the encoders alone: the best passages for each key question."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from assets.research.candidates import Candidate
from assets.research.ledgers.clashes import SAME_TIME_DAYS, Clash, days_apart
from assets.research.passage_index import PassageIndex
from assets.research.synthesis.shortfalls import MIN_CLAIMS, MIN_SOURCES
from resources.llm.chat import Chat
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.intake import Sizes
from schemas.lanes import Lanes
from schemas.research import Evidence, KeyQuestion, ResearchPlan

if TYPE_CHECKING:
    from assets.research.relevance import TopicalPassages

# The first key question asks what will happen, and so gets the most.
FIRST_QUOTA = 8
OTHER_QUOTA = 3
SEARCH_QUOTA = 2
VARIETY = 8  # authors, and sources, beyond which none is added for variety alone
MAX_CONFLICTING = 3
MIN_PASSAGES = 12
MAX_SHORTFALL = 0.25  # a passage this far behind the best would be filler
SAME_SOURCE_PENALTY = 0.03
RELATED_SIMILARITY = 0.3
LEAST_SIMILARITY = 0.15  # to reach the fewest claims, unless enough sources are on the topic
DUPLICATE_SIMILARITY = 0.85


@dataclass(frozen=True)
class EvidenceInputs:
    plan: ResearchPlan
    lanes: Lanes
    index: PassageIndex
    sizes: Sizes


def select_evidence(inputs: EvidenceInputs, chat: Chat) -> Evidence:
    """Repeats the lanes' searches on all that any of them read, and keeps the best passages."""
    index = inputs.index
    picked = _pick(inputs.plan, inputs.lanes, index.topical, index) if index.topical else {}
    return Evidence(
        passages=tuple(index.as_passage(p, k.key_question_id) for p, k in picked.items()),
        passages_searched=index.shortlist.searched,
        disclosures=withheld_notes(index),
    )


def withheld_notes(index: PassageIndex) -> tuple[Disclosure, ...]:
    withheld = index.shortlist.withheld
    return (disclosure("passages_gave_orders", passages=withheld),) if withheld else ()


def _pick(
    plan: ResearchPlan, lanes: Lanes, topical: "TopicalPassages", passage_index: PassageIndex
) -> dict[Candidate, KeyQuestion]:
    question, encoders = passage_index.shortlist.question, passage_index.encoders
    picker = PassagePicker(topical)
    scores = {kq: list(topical.scores(kq, question, encoders)) for kq in plan.key_questions}
    first, *others = plan.key_questions
    picker.pick(first, scores[first], min(FIRST_QUOTA, len(topical.passages) // 2 + 1))
    for key_question in others:
        picker.pick(key_question, scores[key_question], OTHER_QUOTA)
    picker.add_authors(first, scores[first])
    for key_question in plan.side_questions:
        picker.add(key_question, topical.answering(key_question, key_question.cues, encoders))
    by_id = {key_question.key_question_id: key_question for key_question in plan.every_question}
    for search in lanes.searches:
        if search.is_follow_up and search.key_question_id in by_id:
            key_question = by_id[search.key_question_id]
            picker.add(key_question, topical.answering(key_question, [search.query], encoders))
    picker.add_sources(first, scores[first])
    picker.top_up(first, scores[first])
    picker.add_conflicting()
    picked = {topical.passages[n]: key_question for n, key_question in picker.picked.items()}
    return picked | dict.fromkeys(_further_afield(picked, passage_index), first)


def _further_afield(picked: Collection[Candidate], index: PassageIndex) -> list[Candidate]:
    """Fills up a small set of evidence, since what settles a matter may be put in other words."""
    related = [p for p, similarity in index.relevance.items() if similarity >= LEAST_SIMILARITY]
    if picked and len({passage.source.source_id for passage in related}) >= MIN_SOURCES:
        related = list(index.relevance)  # so that two plain notes are not refused
    quoted = {passage.text for passage in picked}
    rest = {p.text: p for p in related if p.text not in quoted and not p.is_heading}
    nearest = sorted(rest.values(), key=index.relevance.__getitem__, reverse=True)
    close = sum(index.relevance[passage] >= RELATED_SIMILARITY for passage in nearest)
    return nearest[: max(0, min(close, MIN_PASSAGES - len(picked)), MIN_CLAIMS - len(picked))]


@dataclass
class PassagePicker:
    topical: "TopicalPassages"
    picked: dict[int, KeyQuestion] = field(default_factory=dict)

    def pick(self, key_question: KeyQuestion, scores: list[float], quota: int) -> None:
        for _ in range(quota):
            uses = Counter(self._source(index) for index in self.picked)
            adjusted = {
                index: scores[index] - SAME_SOURCE_PENALTY * uses[self._source(index)]
                for index in self._eligible(scores)
            }
            if adjusted:
                self.picked[max(adjusted, key=adjusted.__getitem__)] = key_question

    def add(self, key_question: KeyQuestion, best_first: list[int]) -> None:
        """Adds a search's top results, except those that duplicate a passage already picked."""
        for index in best_first[:SEARCH_QUOTA]:
            if not self._is_duplicate(index):
                self.picked[index] = key_question

    def add_authors(self, key_question: KeyQuestion, scores: list[float]) -> None:
        """Adds the best forward-looking passage of each author who has none yet."""
        included = {self.topical.passages[index].source.author for index in self.picked}
        for index in sorted(self._eligible(scores), key=lambda index: -scores[index]):
            author = self.topical.passages[index].source.author
            is_new = author and author not in included and len(included) < VARIETY
            if is_new and self.topical.outlook[index] > 0 and not self._is_duplicate(index):
                included.add(author)
                self.picked[index] = key_question

    def add_sources(self, key_question: KeyQuestion, scores: list[float]) -> None:
        """Adds the best passage of each source on the topic that has none yet."""
        included = set(map(self._source, self.picked))
        for index in sorted(range(len(scores)), key=lambda index: -scores[index]):
            is_new = self._source(index) not in included and len(included) < VARIETY
            if is_new and not (
                self._is_duplicate(index) or self.topical.passages[index].is_heading
            ):
                included.add(self._source(index))
                self.picked[index] = key_question

    def top_up(self, key_question: KeyQuestion, scores: list[float]) -> None:
        """Fills up to the minimum, since one short, new document can outscore all the others."""
        for index in sorted(range(len(scores)), key=lambda index: -scores[index]):
            if len(self.picked) < MIN_PASSAGES and not self._is_duplicate(index):
                self.picked[index] = key_question

    def add_conflicting(self) -> None:
        """Adds near-duplicates of the same date that differ in a figure or a negation."""
        passages, vectors = self.topical.passages, self.topical.vectors
        conflicting = {
            int(other): key_question
            for index, key_question in self.picked.items()
            for other in (vectors @ vectors[index] > DUPLICATE_SIMILARITY).nonzero()[0]
            if other not in self.picked and _conflict(passages[index], passages[other])
        }
        distinct = {passages[index].text: index for index in conflicting}
        for index in list(distinct.values())[:MAX_CONFLICTING]:
            self.picked[index] = conflicting[index]

    def _eligible(self, scores: list[float]) -> list[int]:
        floor = max(scores, default=0) - MAX_SHORTFALL
        return [i for i, score in enumerate(scores) if score >= floor and not self._is_duplicate(i)]

    def _is_duplicate(self, index: int) -> bool:
        vectors = self.topical.vectors
        return bool((vectors[list(self.picked)] @ vectors[index] > DUPLICATE_SIMILARITY).any())

    def _source(self, index: int) -> str:
        return self.topical.passages[index].source.source_id


def _conflict(one: Candidate, other: Candidate) -> bool:
    days = days_apart(one.source.published, other.source.published)
    return days <= SAME_TIME_DAYS and Clash(one.text, other.text, 0).differs_in_a_detail
