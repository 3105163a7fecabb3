"""Reads an exemplar: a report whose method the plan may borrow, but not its facts or wording."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assets.research.passages import cut_passages
from resources.encoders import Encoders
from resources.storage.store import Store
from schemas.intake import Exemplar

NGRAM_WORDS = 8
OUTLINE_CHARACTERS = 4_000
OPENING_CHARACTERS = 160
MAX_PASSAGES = 200


@dataclass(frozen=True)
class ExemplarText:
    """The exemplar's text, which is empty when there is none."""

    text: str

    @classmethod
    def of(cls, exemplar: Exemplar, store: Store) -> "ExemplarText":
        return cls(store.text(exemplar.text) if exemplar.text else "")

    def outline(self) -> str:
        """Its headings and the opening of each paragraph, evenly thinned to fit."""
        lines = [s[:OPENING_CHARACTERS] for line in self.text.split("\n") if (s := line.strip())]
        step = 1 + sum(map(len, lines)) // OUTLINE_CHARACTERS
        return "\n".join(f"> {line}" for line in lines[::step])

    def emphasis(self, cues: Sequence[Sequence[str]], encoders: Encoders) -> list[int]:
        """For each set of cues, how many of the exemplar's passages are most similar to it."""
        import numpy as np

        passages = [self.text[start:end] for start, end in cut_passages(self.text)[:MAX_PASSAGES]]
        encoders = encoders.suited_to(self.text)
        vectors = encoders.embed(passages or [self.text[:OUTLINE_CHARACTERS]])
        similarity = [(vectors @ encoders.embed(own).T).max(axis=1) for own in cues]
        return [int(n) for n in np.bincount(np.argmax(similarity, axis=0), minlength=len(cues))]

    def copied_in(self, written: Iterable[str], allowed: Iterable[str] = ()) -> list[str]:
        """The exemplar's phrases that the written texts repeat, except those in allowed texts."""
        own = _ngrams([self.text]) - _ngrams(allowed) if self.text else set()
        return [min(found) for text in written if (found := _ngrams([text]) & own)]


def _ngrams(texts: Iterable[str]) -> set[str]:
    split = [re.findall(r"[\u3040-\u9fff]|\w+", text.casefold()) for text in texts]
    return {
        " ".join(words[start : start + NGRAM_WORDS])
        for words in split
        for start in range(len(words) - NGRAM_WORDS + 1)
    }
