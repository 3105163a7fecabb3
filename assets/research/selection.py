"""Picks the evidence: the best passages for each key question, from varied sources and voices."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from assets.research.candidates import Candidate
from assets.research.ledgers.clashes import SAME_TIME_DAYS, Clash, days_apart
from assets.research.passage_index import PassageIndex
from schemas.disclosures import disclosure
from schemas.lanes import Lanes
from schemas.research import Evidence, KeyQuestion, ResearchPlan

if TYPE_CHECKING:
    from assets.research.relevance import TopicalPassages

# The first key question asks what will happen, and so gets the most.
FIRST_QUOTA = 8
OTHER_QUOTA = 3
SEARCH_QUOTA = 2
VOICES = 8
RIVALS = 3
FEWEST = 6
MAX_SHORTFALL = 0.25  # a passage this far behind the best would be filler
SAME_SOURCE_PENALTY = 0.03
DUPLICATE_LIKENESS = 0.85


def select_evidence(plan: ResearchPlan, lanes: Lanes, passage_index: PassageIndex) -> Evidence:
    """Makes the lanes' searches once more, now on all that any of them read."""
    shortlist, topical = passage_index.shortlist, passage_index.topical
    picked = _pick(plan, lanes, topical, passage_index).items() if topical else ()
    note = disclosure("passages_gave_orders", passages=shortlist.withheld)
    return Evidence(
        passages=tuple(
            p.as_passage(asked.key_question_id, passage_index.store) for p, asked in picked
        ),
        passages_searched=shortlist.searched,
        disclosures=(note,) if shortlist.withheld else (),
    )


def _pick(
    plan: ResearchPlan, lanes: Lanes, topical: "TopicalPassages", passage_index: PassageIndex
) -> dict[Candidate, KeyQuestion]:
    question, encoders, picker = (
        passage_index.shortlist.question,
        passage_index.encoders,
        Picker(topical),
    )
    scores = {kq: list(topical.scores(kq, question, encoders)) for kq in plan.key_questions}
    first, *others = plan.key_questions
    picker.pick(first, scores[first], min(FIRST_QUOTA, len(topical.passages) // 2 + 1))
    for key_question in others:
        picker.pick(key_question, scores[key_question], OTHER_QUOTA)
    picker.add_voices(first, scores[first])
    for asked in plan.side_questions:
        picker.add(asked, topical.answering(asked, asked.cues, encoders))
    aims = {asked.key_question_id: asked for asked in plan.every_question}
    for search in lanes.searches:
        if search.adds_a_cue and search.key_question_id in aims:
            asked = aims[search.key_question_id]
            picker.add(asked, topical.answering(asked, [search.query], encoders))
    picker.add_sources(first, scores[first])
    picker.top_up(first, scores[first])
    picker.add_rivals()
    return {topical.passages[index]: asked for index, asked in picker.picked.items()}


@dataclass
class Picker:
    topical: "TopicalPassages"
    picked: dict[int, KeyQuestion] = field(default_factory=dict)

    def pick(self, key_question: KeyQuestion, scores: list[float], quota: int) -> None:
        for _ in range(quota):
            uses = Counter(self._source(index) for index in self.picked)
            worth = {
                index: scores[index] - SAME_SOURCE_PENALTY * uses[self._source(index)]
                for index in self._open(scores)
            }
            if worth:
                self.picked[max(worth, key=worth.__getitem__)] = key_question

    def add(self, key_question: KeyQuestion, best_first: list[int]) -> None:
        """What a search ranks first may have been picked already, and then it adds nothing."""
        for index in best_first[:SEARCH_QUOTA]:
            if not self._repeats(index):
                self.picked[index] = key_question

    def add_voices(self, key_question: KeyQuestion, scores: list[float]) -> None:
        """Gives each author who was crowded out their best look ahead, so that they are heard."""
        heard = {self.topical.passages[index].source.author for index in self.picked}
        for index in sorted(self._open(scores), key=lambda index: -scores[index]):
            author = self.topical.passages[index].source.author
            is_new = author and author not in heard and len(heard) < VOICES
            if is_new and self.topical.outlook[index] > 0 and not self._repeats(index):
                heard.add(author)
                self.picked[index] = key_question

    def add_sources(self, key_question: KeyQuestion, scores: list[float]) -> None:
        """While few sources are heard, each other one on the topic gets its best passage."""
        heard = set(map(self._source, self.picked))
        for index in sorted(range(len(scores)), key=lambda index: -scores[index]):
            is_new = self._source(index) not in heard and len(heard) < VOICES
            if is_new and not (self._repeats(index) or self.topical.passages[index].is_heading):
                heard.add(self._source(index))
                self.picked[index] = key_question

    def top_up(self, key_question: KeyQuestion, scores: list[float]) -> None:
        """One short, new document can put all the older ones too far behind."""
        for index in sorted(range(len(scores)), key=lambda index: -scores[index]):
            if len(self.picked) < FEWEST and not self._repeats(index):
                self.picked[index] = key_question

    def add_rivals(self) -> None:
        """A near-duplicate of the same days with another figure is a conflict, not a repeat."""
        passages, vectors = self.topical.passages, self.topical.vectors
        rivals = {
            int(rival): asked
            for index, asked in self.picked.items()
            for rival in (vectors @ vectors[index] > DUPLICATE_LIKENESS).nonzero()[0]
            if rival not in self.picked and _are_rivals(passages[index], passages[rival])
        }
        distinct = {passages[index].text: index for index in rivals}
        self.picked |= {index: rivals[index] for index in list(distinct.values())[:RIVALS]}

    def _open(self, scores: list[float]) -> list[int]:
        floor = max(scores, default=0) - MAX_SHORTFALL
        return [i for i, score in enumerate(scores) if score >= floor and not self._repeats(i)]

    def _repeats(self, index: int) -> bool:
        vectors = self.topical.vectors
        return bool((vectors[list(self.picked)] @ vectors[index] > DUPLICATE_LIKENESS).any())

    def _source(self, index: int) -> str:
        return self.topical.passages[index].source.source_id


def _are_rivals(one: Candidate, other: Candidate) -> bool:
    days = days_apart(one.source.published, other.source.published)
    return days <= SAME_TIME_DAYS and Clash(one.text, other.text, 0).turns_on_a_detail
