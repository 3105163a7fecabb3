"""Writes a revision's folder, whole or not at all. A sealed pack is never touched again."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from assets.approvals import approvals_of
from assets.publication.freeze import freeze_checks
from assets.publication.inspection import schema_problems
from assets.publication.receipts import read_receipt, seal_files, seal_problems
from assets.publication.run_manifest import run_manifest
from resources.pack_files import PackFiles
from resources.slot import Slot
from resources.web.client import timed
from resources.workbench import Workbench
from schemas import pack
from schemas.approvals import Gate
from schemas.base import digest_of, json_lines, sha256
from schemas.builds import Build
from schemas.gates import Verdict
from schemas.intake import Question
from schemas.publication import Draft, PackKind, Provenance, Report, Sealed
from schemas.stops import Refusal

LAST_BEFORE_SEALING = {"forecast": "publication_audit", "research": "synthesis"}
LAST_GATE: dict[PackKind, Gate] = {"forecast": "clearance", "research": "evidence"}


def seal_forecast(report: Report, audit: Verdict, slot: Slot, started_at: datetime) -> Sealed:
    return _seal(report, audit, "forecast", slot, started_at)


def seal_research(draft: Draft, slot: Slot, started_at: datetime) -> Sealed:
    audit = Verdict(
        checks=tuple(freeze_checks(PackFiles.drafted(draft, slot.home.store), "research"))
    )
    if audit.failures:
        raise audit.refusal(slot.key)
    return _seal(draft, audit, "research", slot, started_at)


def is_latest_pack(sealed: Sealed, bench: Workbench) -> bool:
    return _holds(bench.slot.latest_pack(sealed.kind), sealed.content_digest)


def _seal(draft: Draft, audit: Verdict, kind: PackKind, slot: Slot, started_at: datetime) -> Sealed:
    lineage, store = _lineage([LAST_BEFORE_SEALING[kind]], slot.builds()), slot.home.store
    files = PackFiles.drafted(draft, store)
    content = {**files.contents} | {pack.AUDIT: audit.to_bytes()}
    digest = digest_of([draft.depth, {path: sha256(data) for path, data in content.items()}])
    if not _holds(slot.latest_pack(kind), digest):
        # The ledger may know of revisions whose packs were removed.
        entered = slot.home.ledger.revisions_of(slot.key) if kind == "forecast" else ()
        now, revision = datetime.now(UTC), max([slot.latest_revision(kind), *entered]) + 1
        as_of = files.one("question.json", Question).as_of
        envelope = {
            "run_manifest.json": run_manifest(files, draft.depth, started_at, now).to_bytes(),
            "receipts.jsonl": json_lines(
                timed(receipt, as_of, store) for receipt in draft.receipts
            ),
            "usage.json": slot.spending().to_bytes(),
            "audits/approvals.json": approvals_of(LAST_GATE[kind], slot).to_bytes(),
            "provenance.json": Provenance(builds=lineage).to_bytes(),
        }
        sealed = seal_files(content | envelope, slot.key, revision, digest, now, kind)
        _write(sealed, slot, slot.pack(revision, kind))
    return Sealed(kind=kind, content_digest=digest, files=len(content))


def _holds(folder: Path | None, content_digest: str) -> bool:
    if folder is None or (receipt := read_receipt(folder)) is None:
        return False
    return receipt.content_digest == content_digest and not seal_problems(folder)


def _lineage(assets: Iterable[str], builds: dict[str, Build]) -> dict[str, Build]:
    """Every ancestor's build. Selecting assets in Dagster can leave one behind its inputs."""
    found: dict[str, Build] = {}
    waiting = list(assets)
    while waiting:
        if (name := waiting.pop()) in found:
            continue
        found[name] = builds[name]
        for parent, digest in builds[name].inputs.items():
            if parent not in builds or builds[parent].output != digest:
                raise Refusal(
                    f"{name} was built from an earlier {parent}.",
                    f"Materialize {name} and all that follows it, or use `forecastle run`.",
                )
            waiting.append(parent)
    return dict(sorted(found.items()))


def _write(files: dict[str, bytes], slot: Slot, target: Path) -> None:
    if problems := schema_problems(PackFiles(files), pack.ENVELOPE):
        raise Refusal(" ".join(problems), "Reinstall Forecastle: its schemas are out of date.")
    with slot.home.staging.draft(target) as folder:
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
