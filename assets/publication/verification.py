"""Checks a pack folder on its own, with no home, model or network."""

from dataclasses import dataclass
from pathlib import Path

from assets.publication import inspection
from assets.publication.freeze import freeze_checks, unaccepted_citations
from assets.publication.receipts import read_receipt, seal_problems
from resources.storage.pack_files import PackFiles
from schemas import pack
from schemas.gates import Verdict
from schemas.publication import FreezeReceipt, PackKind, ReceiptKind
from schemas.stops import BadInput, Refusal

SIGNS_OF_A_PACK = (pack.RECEIPT, pack.CHECKSUMS, "run_manifest.json", "forecast.json")


@dataclass(frozen=True)
class Verification:
    receipt: FreezeReceipt | None
    problems: list[str]

    @property
    def verified(self) -> bool:
        return not self.problems


def verify_pack(folder: Path) -> Verification:
    if not any((folder / name).exists() for name in SIGNS_OF_A_PACK):
        cause = "is not a pack" if folder.exists() else "does not exist"
        raise BadInput(f"{folder} {cause}.", f"Give the folder that holds {pack.CHECKSUMS}.")
    receipt = read_receipt(folder)
    problems = seal_problems(folder)
    if receipt and not problems:
        sealed = {path: (folder / path).read_bytes() for path in [*receipt.files, pack.RECEIPT]}
        problems = _content_problems(PackFiles(sealed), receipt.kind)
    return Verification(receipt, problems)


def open_verified(folder: Path) -> tuple[PackFiles, FreezeReceipt]:
    found = verify_pack(folder)
    if found.problems or not found.receipt:
        raise Refusal(
            f"{folder} does not verify: {found.problems[0]}",
            "Restore the pack, or seal the key anew with `run()`.",
        )
    return PackFiles.opened(folder), found.receipt


def _content_problems(files: PackFiles, kind: ReceiptKind) -> list[str]:
    """Checks what the files say, since whoever edits a pack can recompute its hashes."""
    from assets.publication.auditing.consistency import report_problems  # slow to import

    try:
        problems = _client_problems(files) if kind == "client" else _ledger_problems(files, kind)
        if problems or kind == "research":
            return problems
        return inspection.forecast_problems(files) or list(report_problems(files))
    except (LookupError, ValueError) as error:
        return [f"Its files do not fit together: {type(error).__name__}: {str(error)[:200]}"]


def _ledger_problems(files: PackFiles, kind: PackKind) -> list[str]:
    problems = inspection.schema_problems(files, pack.ENVELOPE)
    problems += [check.detail for check in freeze_checks(files, kind) if check.status == "fail"]
    if not problems and files.one(pack.AUDIT, Verdict).failures:
        return [f"{pack.AUDIT} records a failed check."]
    return problems


def _client_problems(files: PackFiles) -> list[str]:
    problems = inspection.schema_problems(files, pack.CLIENT)
    return problems or [*inspection.evidence_problems(files), *unaccepted_citations(files)]
