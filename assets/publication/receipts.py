"""The seal: a receipt that lists every file's hash, and SHA256SUMS, which adds the receipt's."""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from schemas import pack
from schemas.base import sha256
from schemas.publication import FreezeReceipt, ReceiptKind


def seal_files(
    files: Mapping[str, bytes],
    key: str,
    revision: int,
    content_digest: str,
    now: datetime,
    kind: ReceiptKind = "forecast",
    excerpt_of: str | None = None,
) -> dict[str, bytes]:
    """Gives the files with their receipt and SHA256SUMS added."""
    unsealed = FreezeReceipt(
        kind=kind,
        key=key,
        revision=revision,
        sealed_at=now,
        content_digest=content_digest,
        files={path: sha256(files[path]) for path in sorted(files)},
        excerpt_of=excerpt_of,
        seal=sha256(b""),
    )
    receipt = unsealed.model_copy(update={"seal": unsealed.expected_seal()})
    return {**files, pack.RECEIPT: receipt.to_bytes(), pack.CHECKSUMS: _checksums(receipt)}


def read_receipt(folder: Path) -> FreezeReceipt | None:
    """Reads a pack's receipt. Gives None unless every byte of it is as it was sealed."""
    try:
        data = (folder / pack.RECEIPT).read_bytes()
        receipt = FreezeReceipt.model_validate_json(data)
    except (OSError, ValidationError):
        return None
    is_intact = receipt.seal == receipt.expected_seal() and receipt.to_bytes() == data
    return receipt if is_intact else None


def seal_problems(folder: Path) -> list[str]:
    """One line for each file that was changed, added or removed."""
    if (receipt := read_receipt(folder)) is None:
        fate = "changed" if (folder / pack.RECEIPT).exists() else "removed"
        return [f"{pack.RECEIPT} was {fate}."]
    sealed = _with_receipt(receipt) | {pack.CHECKSUMS: sha256(_checksums(receipt))}
    found = {
        path.relative_to(folder).as_posix(): path
        for path in folder.rglob("*")
        if path.is_symlink() or not path.is_dir()
    }
    changed = [name for name in sealed.keys() & found.keys() if _hash(found[name]) != sealed[name]]
    return [
        *(f"{name} was removed." for name in sorted(sealed.keys() - found.keys())),
        *(f"{name} was added." for name in sorted(found.keys() - sealed.keys())),
        *(f"{name} was changed." for name in sorted(changed)),
    ]


def _with_receipt(receipt: FreezeReceipt) -> dict[str, str]:
    return receipt.files | {pack.RECEIPT: receipt.digest}


def _checksums(receipt: FreezeReceipt) -> bytes:
    listed = sorted(_with_receipt(receipt).items())
    return "".join(f"{digest}  {path}\n" for path, digest in listed).encode()


def _hash(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
