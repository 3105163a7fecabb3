"""Exports a sealed revision for a client."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from assets.publication.client.files import client_files
from assets.publication.exports.destination import check_replaceable, target_for, write_whole
from assets.publication.exports.formats import make_export
from assets.publication.exports.preview import Preview, preview_of
from assets.publication.verification import open_verified
from dagster_project.later_decisions import pending_decisions, restrictions_on
from resources.home import Home
from resources.slot import Slot
from schemas import pack
from schemas.base import sha256
from schemas.intake import Language
from schemas.keys import is_fork
from schemas.publication import ExportRecord
from schemas.research import Source
from schemas.stops import Refusal


@dataclass(frozen=True)
class ExportRequest:
    name: str  # KEY or KEY:r2
    form: str
    out: str | None = None
    language: Language | None = None
    include_private: bool = False
    force: bool = False
    only_preview: bool = False


@dataclass(frozen=True)
class ExportResult:
    key: str
    revision: int
    out: Path | None  # None for a preview
    preview: Preview
    pending: list[str]


def export(request: ExportRequest, home: Home) -> ExportResult:
    slot, revision = home.revision(request.name)
    language = f"-{request.language}" if request.language else ""
    target = target_for(request.form, request.out, f"{slot.key}-r{revision}{language}")
    whole, receipt = open_verified(slot.pack(revision))
    pending = pending_decisions(slot)
    exports = home.ledger.exports
    if not (request.force or request.only_preview):
        _refuse_if_pending(pending, slot)
        check_replaceable(target, {row.sha256 for row in exports.rows()})
    sources = whole.rows("sources.jsonl", Source)
    restrictions = replace(restrictions_on(whole, slot), include_private=request.include_private)
    client = client_files(whole, restrictions)
    made = make_export(client, receipt, request.form, target.suffix.lower(), request.language)
    private = {source.source_id for source in sources if source.is_private}
    preview = preview_of(made, client, private | restrictions.private_sources, len(sources))
    if request.only_preview:
        return ExportResult(slot.key, revision, None, preview, pending)
    write_whole(target, made.content)
    data = made.content if isinstance(made.content, bytes) else made.content[pack.RECEIPT]
    exports.append(
        ExportRecord(
            key=slot.key,
            revision=revision,
            format=request.form,
            includes_private=request.include_private,
            sha256=sha256(data),
            exported_at=datetime.now(UTC),
        )
    )
    return ExportResult(slot.key, revision, target, preview, pending)


def _refuse_if_pending(pending: list[str], slot: Slot) -> None:
    if not pending:
        return
    if not slot.is_registered:
        apply = "Ask the question again"
    elif is_fork(slot.key):
        apply = "Run its base and fork it again"
    else:
        apply = f"Run `forecastle run {slot.key}`"
    raise Refusal(
        f"A decision is pending: since {slot.key} was sealed, {'; '.join(pending)}.",
        f"{apply}, or give --force to export the old probabilities without that evidence.",
    )
