"""Writes one export, whole or not at all."""

import io
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from assets.publication.exports import extracts
from assets.publication.exports.client import client_files
from assets.publication.exports.pdf import pdf_of
from assets.publication.exports.table import csv_of
from assets.publication.layout.editions import Edition, editions_of
from assets.publication.verification import open_verified
from schemas import pack
from schemas.forecast import Forecast
from schemas.intake import LANGUAGES, Language
from schemas.stops import BadInput

SUFFIXES = {
    "pdf": ".pdf",
    "brief": "-brief.pdf",
    "digest": "-digest.md",
    "csv": ".csv",
    "client": "-client",
}
SUITED = {
    "pdf": (".pdf",),
    "brief": (".pdf", ".md", ".txt"),
    "digest": (".md", ".txt", ".pdf"),
    "csv": (".csv", ".txt"),
    "client": (".zip",),
}
MISLEADING = {".pdf", ".md", ".txt", ".csv", ".zip", ".html", ".docx", ".xlsx", ".gz", ".tar"}


def export_pack(folder: Path, form: str, out: str | None, language: Language | None) -> Path:
    if form not in SUFFIXES:
        raise BadInput(f"There is no format {form!r}.", f"Give one of {', '.join(SUFFIXES)}.")
    files, receipt = open_verified(folder)
    editions = editions_of(files)
    if language and language not in editions:
        raise BadInput(
            f"This pack has no report in {LANGUAGES[language]}.",
            f"Run `forecastle run {receipt.key} --translate`.",
        )
    edition = editions[language or next(iter(editions))]
    name = f"{receipt.key}-r{receipt.revision}{f'-{language}' if language else ''}{SUFFIXES[form]}"
    is_a_place = not out or (out.endswith("/") and form != "client")
    target = _checked(Path(out or "", name if is_a_place else ""), name, is_folder=form == "client")
    if (suffix := target.suffix.lower()) in MISLEADING - set(SUITED[form]):
        raise BadInput(
            f"The format {form} cannot be a {suffix} file.", f"End --out in {SUITED[form][0]}."
        )
    if form == "client":
        contents = client_files(files, receipt)
        _write(target, _zipped(contents) if target.suffix.lower() == ".zip" else contents)
    elif form == "csv":
        _write(target, csv_of(files.one("forecast.json", Forecast), receipt.key))
    else:
        _write(target, _document(form, target, edition, receipt.seal))
    return target


def _document(form: str, target: Path, edition: Edition, seal: str) -> bytes:
    if form == "pdf":
        return pdf_of(edition.markdown, edition, seal)
    if form == "brief" and target.suffix.lower() not in (".md", ".txt"):
        return extracts.brief_pdf(edition, seal)
    markdown = (extracts.brief_markdown if form == "brief" else extracts.digest_markdown)(edition)
    if target.suffix.lower() == ".pdf":
        return pdf_of(markdown, edition, seal, is_brief=True)
    text = extracts.with_numbered_sources(markdown, edition, seal)
    return (extracts.as_plain_text(text) if target.suffix.lower() == ".txt" else text).encode()


def _checked(out: Path, usual_name: str, *, is_folder: bool) -> Path:
    """A folder that is there already is where the export goes, unless it is empty and wanted."""
    target = out.expanduser().resolve()
    if sealed := next((p for p in (target, *target.parents) if (p / pack.RECEIPT).exists()), None):
        raise BadInput(f"{sealed} is a sealed pack, which is never changed.", "Give another --out.")
    if target.is_dir() and not (is_folder and not any(target.iterdir())):
        return _checked(target / usual_name, usual_name, is_folder=is_folder)
    if is_folder and target.is_file() and target.suffix.lower() != ".zip":
        raise BadInput(
            f"{target} is a file.", "Give --out a new folder, or a name that ends in .zip."
        )
    return target


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return data.getvalue()


def _write(target: Path, content: bytes | dict[str, bytes]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".forecastle-") as scratch:
        draft = Path(scratch, "draft")
        for path, data in ({"": content} if isinstance(content, bytes) else content).items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(data)
        draft.replace(target)
