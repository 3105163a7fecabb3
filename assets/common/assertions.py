"""What the support checker reads: a sentence, and the passages that it rests on."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from resources.text.plain import plain
from resources.text.sentences import sentences_of
from schemas.ledgers import is_private
from schemas.research import Claim, Passage, Source
from schemas.synthesis import StatementKind

MAX_NEIGHBOUR_CHARACTERS = 300


@dataclass(frozen=True)
class Excerpt:
    """A passage's words, with whatever a reader needs to understand them."""

    quote: str
    origin: str = ""  # its speaker, else who published or quoted it
    speaker: str | None = None
    title: str = ""
    publisher: str = ""
    published: date | None = None
    heading: str = ""
    before: str = ""
    after: str = ""
    is_private: bool = False

    @classmethod
    def of(cls, claim: Claim, passage: Passage, source: Source) -> "Excerpt":
        return cls(
            quote=plain(passage.quote),
            origin=claim.origin,
            speaker=passage.speaker,
            title=source.title,
            publisher=source.publisher or "",
            published=claim.published,
            heading=plain(passage.heading or ""),
            before=plain(passage.before or ""),
            after=plain(passage.after or ""),
            is_private=is_private(passage.quote, source),
        )

    @property
    def credited_names(self) -> str:
        """The names that a sentence may give as its source."""
        return self.origin if self.speaker else f"{self.origin} {self.publisher} {self.title}"

    @property
    def previous_sentence(self) -> str:
        return sentences_of(self.before)[-1][-MAX_NEIGHBOUR_CHARACTERS:]

    @property
    def next_sentence(self) -> str:
        return sentences_of(self.after)[0][:MAX_NEIGHBOUR_CHARACTERS]

    @property
    def with_neighbours(self) -> str:
        return " ".join(filter(None, [self.before, self.quote, self.after]))

    @property
    def with_context(self) -> str:
        """All of its text, in which to look up a name or a date."""
        parts = [self.origin, self.publisher, self.title, self.heading, self.with_neighbours]
        return " ; ".join(filter(None, parts))


@dataclass(frozen=True)
class Assertion:
    """A sentence to check."""

    text: str
    excerpts: tuple[Excerpt, ...]
    kind: StatementKind = "fact"
    allowed_text: str = ""  # further names that it may use and, unless a fact, figures and dates
    aliases: tuple[tuple[str, ...], ...] = ()  # for each known actor, the names that they go by
    durations: frozenset[int] = frozenset()  # in days; it may state these unless it is a fact

    @property
    def is_private(self) -> bool:
        return any(excerpt.is_private for excerpt in self.excerpts)


class Fault(NamedTuple):
    """Why a sentence failed. A capable model may overrule a fault that is not final."""

    reason: str
    is_final: bool = False
