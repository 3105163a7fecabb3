"""Reads a pack's files as typed records, from its folder or from a draft in the store."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from resources.storage.store import Store
from schemas.base import Record, sha256
from schemas.ledgers import Closures, Disposition, Resolution, Review, Waiver
from schemas.pack import RECEIPT
from schemas.publication import Draft, FreezeReceipt, Report
from schemas.research import Claim, Passage, Source
from schemas.stops import Refusal
from schemas.watching import CitedClaim

R = TypeVar("R", bound=Record)


class _Folder(Mapping[str, bytes]):
    """A pack's folder. Each file is read when it is wanted, and checked against the seal."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            self._sealed = FreezeReceipt.model_validate_json(self._read(RECEIPT)).files
        except ValidationError:
            raise self._damaged(RECEIPT) from None

    def __getitem__(self, path: str) -> bytes:
        if path not in self._sealed:
            raise KeyError(path)
        if sha256(data := self._read(path)) != self._sealed[path]:
            raise self._damaged(path)
        return data

    def __iter__(self) -> Iterator[str]:
        return iter(self._sealed)

    def __len__(self) -> int:
        return len(self._sealed)

    def _read(self, path: str) -> bytes:
        try:
            return (self._folder / path).read_bytes()
        except OSError:
            raise self._damaged(path) from None

    def _damaged(self, path: str) -> Refusal:
        return Refusal(
            f"In {self._folder}, {path} is missing or was changed.",
            "Restore the pack, or seal the key anew with `run()`.",
        )


@dataclass(frozen=True)
class PackFiles:
    contents: Mapping[str, bytes]

    @classmethod
    def drafted(cls, draft: Draft, store: Store) -> "PackFiles":
        files = {path: store.get(digest) for path, digest in draft.records.items()}
        if isinstance(draft, Report):
            files |= {"report.md": draft.markdown.encode(), "report.html": draft.html.encode()}
        return cls(files)

    @classmethod
    def opened(cls, folder: Path) -> "PackFiles":
        """A sealed pack. Each file that is read is checked against the seal."""
        return cls(_Folder(folder))

    def text(self, path: str) -> str:
        return self.contents.get(path, b"").decode(errors="replace")

    def values(self, path: str) -> list[Any]:
        """The file's JSON value, or one for each line."""
        data = self.contents[path]
        return [
            json.loads(line) for line in (data.splitlines() if path.endswith(".jsonl") else [data])
        ]

    def rows(self, path: str, contract: type[R]) -> list[R]:
        return [contract.model_validate(value) for value in self.values(path)]

    def one(self, path: str, contract: type[R]) -> R:
        return contract.model_validate_json(self.contents[path])

    def closures(self) -> Closures:
        return Closures(
            dispositions=tuple(self.rows("claim-dispositions.jsonl", Disposition)),
            resolutions=tuple(self.rows("contradiction-resolutions.jsonl", Resolution)),
            waivers=tuple(self.rows("waivers.jsonl", Waiver)),
        )

    def accepted_claims(self) -> dict[str, Claim]:
        claims = {claim.claim_id: claim for claim in self.rows("claims.jsonl", Claim)}
        if "claim-reviews.jsonl" not in self.contents:  # a client's pack has no others
            return claims
        accepted = self.closures().accepted_ids(self.rows("claim-reviews.jsonl", Review))
        return {claim_id: claims[claim_id] for claim_id in accepted if claim_id in claims}

    def cited_claims(self) -> dict[str, CitedClaim]:
        """The accepted claims on the question, each with its source."""
        sources = {source.source_id: source for source in self.rows("sources.jsonl", Source)}
        source_of = {
            p.evidence_id: sources[p.source_id] for p in self.rows("evidence.jsonl", Passage)
        }
        return {
            claim_id: CitedClaim(
                **claim.model_dump(include={"claim_id", "text", "origin", "published"}),
                source_id=source.source_id,
                source_title=source.title,
                url=source.url,
            )
            for claim_id, claim in self.accepted_claims().items()
            if claim.key_question_id and (source := source_of[claim.evidence_ids[0]])
        }
