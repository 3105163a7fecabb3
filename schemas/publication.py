"""The report, and the records that only a sealed pack has."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field

from schemas.base import Artifact, Digest, Record, Stored, digest_of
from schemas.builds import Build
from schemas.intake import Depth
from schemas.research import Assumption
from schemas.web import Receipt

PackKind = Literal["forecast", "research"]
ReceiptKind = Literal[PackKind, "client"]


class Draft(Artifact):
    """The files that are to be sealed, by their digests in the store."""

    depth: Depth
    records: dict[str, Digest] = Field(description="The pack's files, by their path")
    receipts: tuple[Receipt, ...] = Field(description="They get their times when they are sealed")

    @property
    def objects(self) -> Iterable[str]:
        return self.records.values()


class Report(Draft):
    markdown: str
    html: str


class ProviderConfig(Record):
    primary: str
    scholarly: str | None = None


class ArtifactPaths(Record):
    sources: str = "sources.jsonl"
    evidence: str = "evidence.jsonl"
    claims: str = "claims.jsonl"
    report: str = "report.md"


class RunManifest(Record):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    version: Literal["3.0.0"] = "3.0.0"
    query: str
    mode: Depth
    started_at: datetime
    finished_at: datetime | None
    assumptions: tuple[Assumption, ...]
    provider_config: ProviderConfig
    report_dir: str = "."
    artifact_paths: ArtifactPaths
    continuation: None = None


class Provenance(Stored):
    builds: dict[str, Build]


class FreezeReceipt(Stored):
    kind: ReceiptKind
    key: str
    revision: int = Field(ge=1)
    sealed_at: datetime
    content_digest: Digest
    files: dict[str, Digest]
    excerpt_of: Digest | None = Field(
        default=None, description="In a client's pack, the seal of the whole one"
    )
    seal: Digest = Field(description="The digest of all the other fields")

    def expected_seal(self) -> str:
        return digest_of(self.model_dump(mode="json", exclude={"seal"}))


class ExportRecord(Stored):
    """One line of the home's ledger of exports, which tells a later export what it may replace."""

    key: str
    revision: int
    format: str
    includes_private: bool
    sha256: Digest = Field(description="Of the file, or of a folder's receipt")
    exported_at: datetime


class Sealed(Artifact):
    """The digest of what was sealed. The receipt holds a time and a key, so it is not here."""

    kind: PackKind
    content_digest: Digest
    files: int
