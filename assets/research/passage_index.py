"""The passages at hand, ready to be searched. The lanes and the evidence share this one search."""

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
from schemas.research import KeyQuestion, Source

if TYPE_CHECKING:
    from assets.research.relevance import TopicalPassages, Vector


@dataclass(frozen=True)
class PassageIndex:
    shortlist: Shortlist
    store: Store
    encoders: Encoders

    @classmethod
    def of(
        cls,
        question: Question,
        sources: Sequence[Source],
        store: Store,
        encoders: Encoders,
        aged_from: date | None = None,
    ) -> "PassageIndex":
        question = question.model_copy(update={"as_of": aged_from or question.as_of})
        return cls(Shortlist(question), store, encoders).plus(sources)

    def plus(self, sources: Sequence[Source]) -> "PassageIndex":
        citable = [source for source in sources if source.tier != "S4"]
        if not citable:
            return self
        shortlist = self.shortlist.plus(citable, self.store)
        languages = {language_code(shortlist.question.text)}
        languages |= {passage.source.language for passage in shortlist.passages}
        is_english = languages == {"en"} and all(
            language_of(p.quote) == "en" for p in shortlist.passages
        )
        return PassageIndex(
            shortlist, self.store, self.encoders if is_english else self.encoders.multilingual()
        )

    @cached_property
    def topical(self) -> "TopicalPassages | None":
        """None when nothing bears on the question."""
        from assets.research.relevance import find_topical

        passages = list(self.shortlist.passages)
        return find_topical(self.shortlist.question, passages, self.encoders) if passages else None

    def answering(self, asked: KeyQuestion, cues: Sequence[str]) -> list[Candidate]:
        """The passages on the topic that sound like one of the cues, the best first."""
        if not self.topical:
            return []
        return [
            self.topical.passages[n] for n in self.topical.answering(asked, cues, self.encoders)
        ]

    def likeness(self, cue: str, passages: Sequence[Candidate]) -> dict[Candidate, float]:
        import numpy as np

        wanted = np.array(self.encoders.embed([cue])[0])
        return {passage: float(self._vectors[passage] @ wanted) for passage in passages}

    @cached_property
    def relevance(self) -> dict[Candidate, float]:
        """Every passage's likeness to the topic."""
        centre = self.topical.centre if self.topical else None
        return {
            p: 0 if centre is None else float(vector @ centre)
            for p, vector in self._vectors.items()
        }

    @cached_property
    def speakers(self) -> dict[Candidate, str | None]:
        text_of = lru_cache(maxsize=1)(self.store.text)  # the passages come source by source
        return {
            p: speaker_of(p.span, text_of(p.source.sha256), p.source.author)
            for p in self.shortlist.passages
        }

    @cached_property
    def _vectors(self) -> dict[Candidate, "Vector"]:
        """Of each passage's own words, since an actor's profile quotes it without its context."""
        import numpy as np

        passages = self.shortlist.passages
        vectors = np.array(self.encoders.embed([passage.text for passage in passages]))
        return dict(zip(passages, vectors, strict=True))
