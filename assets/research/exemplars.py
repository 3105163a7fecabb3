"""An exemplar lends its method to the plan. It lends no evidence and no wording."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assets.research.passages import cut_passages
from resources.encoders import Encoders
from resources.storage.store import Store
from schemas.intake import Exemplar

RUN_OF_WORDS = 8
OUTLINE_CHARACTERS = 4_000
OPENING_CHARACTERS = 160
MOST_PASSAGES = 200


@dataclass(frozen=True)
class ExemplarText:
    """The exemplar's text, which is empty when there is none."""

    text: str

    @classmethod
    def of(cls, exemplar: Exemplar, store: Store) -> "ExemplarText":
        return cls(store.text(exemplar.text) if exemplar.text else "")

    def outline(self) -> str:
        """Its headings and the opening of each paragraph, evenly thinned to fit."""
        lines = [
            line.strip()[:OPENING_CHARACTERS] for line in self.text.split("\n") if line.strip()
        ]
        step = 1 + sum(map(len, lines)) // OUTLINE_CHARACTERS
        return "\n".join(f"> {line}" for line in lines[::step])

    def emphasis(self, cues: Sequence[Sequence[str]], encoders: Encoders) -> list[int]:
        """For each set of cues, how many of its passages sound most like those."""
        import numpy as np

        passages = [self.text[start:end] for start, end in cut_passages(self.text)[:MOST_PASSAGES]]
        encoders = encoders.suited_to(self.text)
        vectors = np.array(encoders.embed(passages or [self.text[:OUTLINE_CHARACTERS]]))
        likeness = [(vectors @ np.array(encoders.embed(own)).T).max(axis=1) for own in cues]
        return [int(n) for n in np.bincount(np.argmax(likeness, axis=0), minlength=len(cues))]

    def copied_in(self, written: Iterable[str], allowed: Iterable[str] = ()) -> list[str]:
        """Runs of its words, unless the question or the evidence has them too."""
        own = _runs([self.text]) - _runs(allowed) if self.text else set()
        return [min(found) for text in written if (found := _runs([text]) & own)]


def _runs(texts: Iterable[str]) -> set[str]:
    split = [re.findall(r"[\u3040-\u9fff]|\w+", text.casefold()) for text in texts]
    return {
        " ".join(words[start : start + RUN_OF_WORDS])
        for words in split
        for start in range(len(words) - RUN_OF_WORDS + 1)
    }
