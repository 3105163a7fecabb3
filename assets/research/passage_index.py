"""An index of the sources' passages. The lanes and the evidence search through the same one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from assets.research.candidates import Candidate, Shortlist
from assets.research.speakers import speaker_of
from resources.encoders import Encoders
from resources.storage.store import Store
from resources.text.languages import language_code, language_of
from schemas.intake import Question
from schemas.research import KeyQuestion, Passage, Source

if TYPE_CHECKING:
    from assets.research.relevance import TopicalPassages, Vector


@dataclass(frozen=True)
class PassageIndex:
    shortlist: Shortlist
    store: Store
    encoders: Encoders
    sources: tuple[Source, ...] = ()

    @classmethod
    def of(
        cls,
        question: Question,
        sources: Sequence[Source],
        store: Store,
        encoders: Encoders,
        aged_from: date | None = None,
    ) -> "PassageIndex":
        """Indexes the sources. Their ages are counted from `aged_from`, or else the as-of date."""
        question = question.model_copy(update={"as_of": aged_from or question.as_of})
        return cls(Shortlist(question), store, encoders).plus(sources)

    def plus(self, sources: Sequence[Source]) -> "PassageIndex":
        """A new index with these sources too, except anonymous ones (tier S4) and the series."""
        citable = [source for source in sources if source.tier != "S4" and not source.is_series]
        if not citable:
            return self
        shortlist = self.shortlist.plus(citable, self.store)
        is_english = language_code(shortlist.question.text) == "en" and all(
            p.source.language == language_of(p.quote) == "en" for p in shortlist.passages
        )
        encoders = self.encoders if is_english else self.encoders.multilingual()
        return PassageIndex(shortlist, self.store, encoders, (*self.sources, *citable))

    @cached_property
    def topical(self) -> "TopicalPassages | None":
        """The passages on the question's topic with their scores, or None if there are none."""
        from assets.research.relevance import find_topical

        passages = list(self.shortlist.passages)
        return find_topical(self.shortlist.question, passages, self.encoders) if passages else None

    @cached_property
    def by_source(self) -> dict[Source, list[Candidate]]:
        """Every passage, in order, of each source that has one on the shortlist."""
        listed = {passage.source for passage in self.shortlist.passages}
        return {s: self.shortlist.cut(s, self.store)[0] for s in self.sources if s in listed}

    @cached_property
    def on_topic(self) -> set[Candidate]:
        return set(self.topical.passages if self.topical else ())

    def answering(self, key_question: KeyQuestion, cues: Sequence[str]) -> list[Candidate]:
        """The passages on the topic that resemble one of the cues, the best first."""
        if not (topical := self.topical):
            return []
        return [topical.passages[n] for n in topical.answering(key_question, cues, self.encoders)]

    def as_passage(self, candidate: Candidate, key_question_id: str | None = None) -> Passage:
        return candidate.as_passage(key_question_id, self.store, self.encoders)

    def similarity(self, cue: str, passages: Sequence[Candidate]) -> dict[Candidate, float]:
        (cue_vector,) = self.encoders.embed([cue])
        return {passage: float(self._vectors[passage] @ cue_vector) for passage in passages}

    @cached_property
    def relevance(self) -> dict[Candidate, float]:
        """Every passage's cosine similarity to the topic, or to the question if none is on it."""
        if not self.topical:
            return self.similarity(self.shortlist.question.with_options, self.shortlist.passages)
        return {p: float(vector @ self.topical.centre) for p, vector in self._vectors.items()}

    @cached_property
    def speakers(self) -> dict[Candidate, str | None]:
        text_of = lru_cache(maxsize=1)(self.store.text)  # the passages come source by source
        return {
            p: speaker_of(p.span, text_of(p.source.sha256), p.source.author, self.encoders)
            for p in self.shortlist.passages
        }

    @cached_property
    def _vectors(self) -> dict[Candidate, "Vector"]:
        """Embeds each passage without its context, since that is how a profile quotes it."""
        passages = self.shortlist.passages
        vectors = self.encoders.embed([passage.text for passage in passages])
        return dict(zip(passages, vectors, strict=True))
