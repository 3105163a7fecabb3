"""What the research lanes searched for, and what they read."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

from pydantic import Field

from schemas.base import Artifact, Record
from schemas.intake import Document, SkippedFile
from schemas.web import TEMPORARY_OUTCOMES, Receipt

LaneName = Literal["base", "analogues", "incentives", "actors"]
LANES: tuple[LaneName, ...] = ("base", "analogues", "incentives")
# Only research stored by the first release has "over budget".
SearchOutcome = Literal["searched", "repeated", "empty", "over budget"]


class Search(Record):
    search_id: str
    lane: LaneName
    key_question_id: str | None
    query: str
    closes_gap: bool
    outcome: SearchOutcome
    hits: dict[str, int] = Field(description="By the web service that gave them")
    failures: dict[str, str]
    receipt_ids: tuple[str, ...]
    pages_read: int

    @property
    def is_follow_up(self) -> bool:
        return self.closes_gap and self.outcome == "searched"


class Lanes(Artifact):
    aged_from: date | None = Field(default=None, description="If not from the as-of date")
    searches: tuple[Search, ...] = ()
    receipts: tuple[Receipt, ...] = ()
    pages: tuple[Document, ...] = ()
    skipped: tuple[SkippedFile, ...] = Field(default=(), description="Of the user's own links")

    @property
    def objects(self) -> Iterable[str]:
        return [page.sha256 for page in self.pages]

    @property
    def services(self) -> list[str]:
        """The search services that answered."""
        return list(dict.fromkeys(name for search in self.searches for name in search.hits))

    @property
    def has_temporary_failures(self) -> bool:
        has_failed_search = any(search.failures for search in self.searches)
        return has_failed_search or any(
            receipt.fetch in TEMPORARY_OUTCOMES for receipt in self.receipts
        )
