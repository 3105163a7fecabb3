"""What is private, and a guard against an agent's posting it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from resources.text.words import stem, stems
from schemas.ledgers import Research
from schemas.research import Claim

TELLING_WORDS = 3
_IN_CONFIDENCE = re.compile(
    r"\b(privately|secretly|confidential(ly)?|in (private|secret|confidence)|off the record"
    r"|known only to|not (yet )?(been )?(made public|disclosed))\b",
    re.IGNORECASE,
)
_NAME_OR_FIGURE = re.compile(r"(?<=[\w,;:] )[A-Z][\w-]+|\d[\d,.]*\d")


def is_private(claim: Claim, research: Research) -> bool:
    """What a page with an address reports is out, however it was first said."""
    source, quote = research.source_of(claim), research.passage_of(claim).quote
    return source.is_private or (not source.url and bool(_IN_CONFIDENCE.search(quote)))


@dataclass(frozen=True)
class Secrets:
    """The words that only the secrets have. A paraphrase with none of them would get through."""

    words: frozenset[str] = frozenset()
    marks: frozenset[str] = frozenset()

    @classmethod
    def of(cls, secrets: Iterable[str], public: Iterable[str]) -> "Secrets":
        hidden, known = " ".join(secrets), " ".join(public)
        marks = {mark for mark in _NAME_OR_FIGURE.findall(hidden) if mark not in known}
        return cls(stems(hidden) - stems(known), frozenset(map(stem, marks)))

    def are_in(self, text: str) -> bool:
        said = stems(text) | set(_NAME_OR_FIGURE.findall(text))
        return bool(said & self.marks) or len(said & self.words) >= min(
            TELLING_WORDS, len(self.words) or 1
        )
