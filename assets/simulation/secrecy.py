"""Detects a simulated post that gives away what its author alone knows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from resources.text.words import is_stop_word, stem, stems

MIN_SHARED_WORDS = 3
_NAME_OR_FIGURE = re.compile(r"\b[A-Z][\w-]+|\d+(?:[,.]\d+)*")


@dataclass(frozen=True)
class Secrets:
    """The word stems that occur only in an actor's secrets. A full paraphrase is not caught."""

    words: frozenset[str] = frozenset()
    names_and_figures: frozenset[str] = frozenset()

    @classmethod
    def of(cls, secrets: Iterable[str], public: Iterable[str]) -> "Secrets":
        hidden, known = " ".join(secrets), " ".join(public)
        opening = {
            stem(word)
            for word in re.findall(r"(?:^|[.!?] )([A-Z]\w+)", hidden)
            if is_stop_word(word.lower()) or len(word) < 3
        }
        specific = _names_and_figures(hidden) - _names_and_figures(known) - opening
        return cls(stems(hidden) - stems(known), specific - stems(known))

    def are_in(self, text: str) -> bool:
        used = stems(text) | _names_and_figures(text)
        enough = min(MIN_SHARED_WORDS, len(self.words) or 1)
        return bool(used & self.names_and_figures) or len(used & self.words) >= enough


def _names_and_figures(text: str) -> frozenset[str]:
    return frozenset(stem(mark) for mark in _NAME_OR_FIGURE.findall(text))
