"""A guard against an agent's posting what it alone knows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from resources.text.words import is_common, stem, stems

TELLING_WORDS = 3
_NAME_OR_FIGURE = re.compile(r"\b[A-Z][\w-]+|\d+(?:[,.]\d+)*")


@dataclass(frozen=True)
class Secrets:
    """The words that only the secrets have. A paraphrase with none of them would get through."""

    words: frozenset[str] = frozenset()
    marks: frozenset[str] = frozenset()

    @classmethod
    def of(cls, secrets: Iterable[str], public: Iterable[str]) -> "Secrets":
        hidden, known = " ".join(secrets), " ".join(public)
        opening = {
            stem(word)
            for word in re.findall(r"(?:^|[.!?] )([A-Z]\w+)", hidden)
            if is_common(word.lower()) or len(word) < 3
        }
        return cls(
            stems(hidden) - stems(known), _marks(hidden) - _marks(known) - stems(known) - opening
        )

    def are_in(self, text: str) -> bool:
        said = stems(text) | _marks(text)
        return bool(said & self.marks) or len(said & self.words) >= min(
            TELLING_WORDS, len(self.words) or 1
        )


def _marks(text: str) -> frozenset[str]:
    return frozenset(stem(mark) for mark in _NAME_OR_FIGURE.findall(text))
