"""Accepted claims, each joined to its passage and its source."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from resources.storage.pack_files import PackFiles
from resources.text.plain import plain
from schemas.ledgers import is_private
from schemas.research import Claim, Passage, Source


@dataclass(frozen=True)
class CitedPassage:
    claim: Claim
    passage: Passage
    source: Source

    @cached_property
    def quote(self) -> str:
        return plain(self.passage.quote)

    @property
    def is_private(self) -> bool:
        return is_private(self.passage.quote, self.source)

    def as_quotation(self) -> "CitedPassage":
        """The same claim in its passage's own words, with nothing that a model wrote."""
        unwritten = {"text": self.quote, "verbatim": True, "scope": None, "does_not_say": None}
        return replace(self, claim=self.claim.model_copy(update=unwritten))

    @property
    def credited_names(self) -> str:
        """The names that a sentence may give as its source."""
        own = "" if self.passage.speaker else f"{self.source.publisher or ''} {self.source.title}"
        return f"{self.claim.origin} {own}"


def cited_passages_of(
    claims: Iterable[Claim], passages: Mapping[str, Passage], sources: Mapping[str, Source]
) -> dict[str, CitedPassage]:
    return {
        claim.claim_id: CitedPassage(claim, passage, sources[passage.source_id])
        for claim in claims
        if (passage := passages.get(claim.evidence_ids[0]))
    }


def cited_passages_in(files: PackFiles) -> dict[str, CitedPassage]:
    """A pack's cited passages, by claim id."""
    passages = {passage.evidence_id: passage for passage in files.rows("evidence.jsonl", Passage)}
    sources = {source.source_id: source for source in files.rows("sources.jsonl", Source)}
    return cited_passages_of(files.accepted_claims().values(), passages, sources)
