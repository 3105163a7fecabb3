"""Exports a sealed revision for a client, minding what the analyst has decided since the seal."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from assets.publication.client.files import client_files
from assets.publication.client.restrictions import Restrictions
from assets.publication.exports.destination import check_replaceable, target_for, write_whole
from assets.publication.exports.formats import make_export
from assets.publication.exports.preview import Preview, preview_of
from assets.publication.verification import open_verified
from assets.research.sources import as_sources
from assets.research.striking import Bans
from resources.documents.folders import ReadDocument, read_documents
from resources.home import Home
from resources.pack_files import PackFiles
from resources.slot import Slot
from schemas import pack
from schemas.actors import ActorDossier
from schemas.base import sha256
from schemas.intake import Language
from schemas.keys import is_fork
from schemas.ledgers import Decision
from schemas.publication import ExportRecord
from schemas.research import Source, Strike
from schemas.stops import BadInput, Refusal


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
    latest = PackFiles.opened(slot.pack(slot.latest_revision()))
    pending = _pending(_restrictions(latest, latest, slot))
    exports = home.ledger.exports
    if not (request.force or request.only_preview):
        _refuse_if_pending(pending, slot.key)
        check_replaceable(target, {row.sha256 for row in exports.rows()})
    sources = whole.rows("sources.jsonl", Source)
    restrictions = replace(
        _restrictions(whole, latest, slot),
        include_private=request.include_private,
        private_sources=_marked_private_since(sources, latest, slot),
    )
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


def _restrictions(files: PackFiles, latest: PackFiles, slot: Slot) -> Restrictions:
    """What a pack uses, though the analyst has set it aside."""
    decisions = _decisions(latest, slot)
    bans = Bans(decisions, slot.home.ledger.standing_withdrawals())
    status = {made.subject: made.status for made in decisions}
    sources = files.rows("sources.jsonl", Source)
    actors = files.one("actors.json", ActorDossier).actors
    return Restrictions(
        struck_sources=frozenset(s.source_id for s in sources if bans.strike_of(s)),
        rejected_claims=frozenset(
            c for c in files.accepted_claims() if status.get(c) == "rejected"
        ),
        dropped_actors=frozenset(a.name for a in actors if status.get(a.name) == "dropped"),
    )


def _decisions(latest: PackFiles, slot: Slot) -> list[Decision]:
    """A fork answers to its base's. Of a removed key, only those in its latest pack are left."""
    base = slot.home.slot(slot.key.partition("~")[0])
    if base.is_registered:
        return list(base.decisions())
    struck = [
        Decision(subject=strike.source_id, status="struck", reason=strike.reason)
        for strike in latest.rows("struck-sources.jsonl", Strike)
    ]
    return struck + [
        Decision(subject=row.claim_id, status=row.status, reason=row.reason)
        for row in latest.closures().dispositions
        if row.by == "user"
    ]


def _pending(unapplied: Restrictions) -> list[str]:
    return [
        *(
            f"the source {name} was struck or withdrawn"
            for name in sorted(unapplied.struck_sources)
        ),
        *(f"the claim {name} was rejected" for name in sorted(unapplied.rejected_claims)),
        *(f"the actor {name} was dropped" for name in sorted(unapplied.dropped_actors)),
    ]


def _refuse_if_pending(pending: list[str], key: str) -> None:
    if pending:
        apply = "Run its base and fork it again" if is_fork(key) else f"Run `forecastle run {key}`"
        raise Refusal(
            f"A decision is pending: since {key} was sealed, {'; '.join(pending)}.",
            f"{apply}, or give --force to export the old probabilities without that evidence.",
        )


def _marked_private_since(sources: list[Source], latest: PackFiles, slot: Slot) -> frozenset[str]:
    """The sources that were public when sealed, but are private on disk or in a later revision."""
    private = [source for source in latest.rows("sources.jsonl", Source) if source.is_private]
    with suppress(BadInput):  # the key was removed, or its documents have moved
        asked = slot.registration()
        found = read_documents(asked.settings.docs, asked.settings.assume_date, slot.home.store)
        marked = [
            f.document for f in found if isinstance(f, ReadDocument) and f.document.is_private
        ]
        private += as_sources(marked, asked.question.as_of)
    marks = {mark for source in private for mark in (source.source_id, source.sha256)}
    return frozenset(
        s.source_id for s in sources if not s.is_private and marks & {s.source_id, s.sha256}
    )
