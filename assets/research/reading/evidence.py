"""Gathers the evidence with a capable model: it reads, the rest is searched, and gaps are named."""

import heapq
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from assets.research.candidates import Candidate
from assets.research.passage_index import PassageIndex
from assets.research.reading import coverage, reader
from assets.research.reading.coverage import CoverageReport, assess_coverage
from assets.research.reading.reader import Pick, Reader
from assets.research.reading.sections import batches_of, choose_sections
from assets.research.selection import EvidenceInputs, withheld_notes
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.research import Evidence, KeyFigure, KeyQuestion, Passage, Source, period_start

PROMPTS = (reader.PROMPT.path, coverage.PROMPT.path)
RERANKED = 12
HITS = 2
MIN_PER_KEY_QUESTION = 2
SAME_SOURCE_PENALTY = 0.12
NAMED_UNREAD = 10


def read_sources(inputs: EvidenceInputs, chat: Chat) -> Evidence:
    index, plan, limit = inputs.index, inputs.plan, inputs.sizes.passages
    log = ReadingLog(index, Reader(index.shortlist.question, plan, chat))
    follow_ups = [search.query for search in inputs.lanes.searches if search.is_follow_up]
    queries = [*(asked.text for asked in plan.every_question), *plan.figures, *follow_ups]
    log.read(queries, choose_sections(index, inputs.sizes.reading_tokens))
    if not index.topical and all(pick.weight < reader.MAX_WEIGHT for pick in log.picks):
        # The encoders found nothing on the topic, and the model nothing decisive.
        return Evidence(passages=(), passages_searched=index.shortlist.searched)
    report = _coverage(log.best(limit), log.reader)
    found = log.read(query or asked.text for asked, query in report.queries.items())
    answered = {pick.key_question for pick in found}
    kept = log.best(limit, first=found, outdated=report.superseded)
    spare = [pick for pick in log.best(2 * limit) if pick not in kept][:limit]
    newer = {old: new.evidence_id for old, new in report.superseded.items()}
    figures = {n: pick for n, pick in log.figures().items() if pick.passage not in newer}
    return Evidence(
        passages=tuple(log.passage(pick, pick.key_question, newer) for pick in kept),
        reserve=tuple(log.passage(pick, None, newer) for pick in spare),
        figures=tuple(_key_figure(name, figures.get(name)) for name in plan.figures),
        unanswered=tuple(k.key_question_id for k in report.queries if k not in answered),
        passages_searched=index.shortlist.searched,
        passages_read=len(log.seen),
        disclosures=(*withheld_notes(index), *log.unread_notes()),
    )


@dataclass
class ReadingLog:
    """What the model has been shown so far, and what it picked."""

    index: PassageIndex
    reader: Reader
    seen: set[Candidate] = field(default_factory=set)
    picks: list[Pick] = field(default_factory=list)

    def read(self, queries: Iterable[str], sections: Sequence[Candidate] = ()) -> list[Pick]:
        """Reads the sections and, meanwhile, searches all that is still unread."""
        self.seen.update(sections)
        of_sections, of_hits = self.reader.chat.both(
            "Reading and searching",
            lambda: self._picks_in(sections),
            lambda: self._picks_in(self._search(queries)),
        )
        self.picks += of_sections + of_hits
        return of_sections + of_hits

    def figures(self) -> dict[str, Pick]:
        """Each figure's latest value: by its period, and then by its source's date."""

        def order(pick: Pick) -> tuple[date, date]:
            return period_start(pick.period) or pick.published, pick.published

        return {pick.figure: pick for pick in sorted(self.picks, key=order) if pick.figure}

    def best(
        self, limit: int, first: Sequence[Pick] = (), outdated: Container[Candidate] = ()
    ) -> list[Pick]:
        """One pick a passage, the most valuable first, with each figure and key question served."""
        ranked = _ranked(self.picks, outdated)
        distinct: dict[str, Pick] = {}
        for pick in ranked:
            distinct.setdefault(pick.passage.evidence_id, pick)
        needed = [*self.figures().values(), *first]
        for asked in self.reader.plan.every_question:
            needed += [p for p in ranked if p.key_question == asked][:MIN_PER_KEY_QUESTION]
        chosen = list(dict.fromkeys(pick.passage.evidence_id for pick in (*needed, *ranked)))
        return [pick for key, pick in distinct.items() if key in chosen[:limit]]

    def passage(
        self, pick: Pick, asked: KeyQuestion | None, newer: dict[Candidate, str]
    ) -> Passage:
        passage = self.index.as_passage(pick.passage, asked.key_question_id if asked else None)
        notes = {"event_date": period_start(pick.period), "superseded_by": newer.get(pick.passage)}
        return passage.model_copy(update=notes)

    def unread_notes(self) -> Iterator[Disclosure]:
        opened, total = {passage.source for passage in self.seen}, self.index.shortlist.searched
        unread = [source.title for source in self.index.sources if source not in opened]
        if unread or len(self.seen) < sum(map(len, self.index.by_source.values())):
            yield disclosure("read_in_part", read=len(self.seen), passages=total)
        if unread:
            titles = "; ".join(unread[:NAMED_UNREAD]) + ("; …" if unread[NAMED_UNREAD:] else "")
            yield disclosure("sources_only_searched", sources=len(unread), titles=titles)

    def _picks_in(self, passages: Sequence[Candidate]) -> list[Pick]:
        replies = self.reader.chat.each("Reading", self.reader.read, batches_of(passages))
        return [pick for reply in replies for pick in reply]

    def _search(self, queries: Iterable[str]) -> list[Candidate]:
        """The best unread passages for each query, with their neighbours. They count as seen."""
        unread = [passage for passage in self.index.shortlist.passages if passage not in self.seen]
        hits: set[Candidate] = set()
        for query in dict.fromkeys(queries) if unread else ():
            similarity, relevance = self.index.similarity(query, unread), self.index.relevance
            nearest = heapq.nlargest(RERANKED, unread, key=lambda p: similarity[p] + relevance[p])
            scores = self.index.encoders.rank(query, [passage.in_context for passage in nearest])
            hits.update(heapq.nlargest(HITS, nearest, key=lambda p: scores[nearest.index(p)]))
        found = [passage for passage in self._with_neighbours(hits) if passage not in self.seen]
        self.seen.update(found)
        return found

    def _with_neighbours(self, hits: set[Candidate]) -> Iterator[Candidate]:
        for passages in self.index.by_source.values():
            for place, passage in enumerate(passages):
                if not hits.isdisjoint(passages[max(place - 1, 0) : place + 2]):
                    yield passage


def _ranked(picks: Iterable[Pick], outdated: Container[Candidate]) -> list[Pick]:
    """By weight and date. Each further pick of a source is worth less, so that others are heard."""
    by_weight = sorted(picks, key=lambda pick: (pick.weight, pick.published), reverse=True)
    taken: Counter[Source] = Counter()
    worth: dict[Pick, float] = {}
    for pick in dict.fromkeys(by_weight):
        penalty = SAME_SOURCE_PENALTY * taken[pick.passage.source] + (pick.passage in outdated)
        worth[pick] = pick.weight - penalty
        taken[pick.passage.source] += 1
    return sorted(worth, key=worth.__getitem__, reverse=True)


def _coverage(picks: list[Pick], reader: Reader) -> CoverageReport:
    """The model's assessment. Without one, a key question with no pick counts as open."""
    served = {pick.key_question for pick in picks}
    unserved = {asked: "" for asked in reader.plan.every_question if asked not in served}
    try:
        return assess_coverage(picks, reader) if picks else CoverageReport(unserved, {})
    except Unusable:
        return CoverageReport(unserved, {})


def _key_figure(name: str, pick: Pick | None) -> KeyFigure:
    if not pick:
        return KeyFigure(name=name)
    evidence_id = pick.passage.evidence_id
    return KeyFigure(name=name, value=pick.value, period=pick.period, evidence_id=evidence_id)
