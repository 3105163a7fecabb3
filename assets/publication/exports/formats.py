"""Makes an export's bytes. Each format is given a client's pack, and never the whole one."""

import io
import zipfile
from dataclasses import dataclass

from assets.publication.client.files import seal_for_client
from assets.publication.exports import extracts
from assets.publication.exports.destination import Content
from assets.publication.exports.pdf import pdf_of
from assets.publication.exports.table import csv_of
from assets.publication.layout.editions import Edition, editions_of
from resources.storage.pack_files import PackFiles
from schemas.forecast import Forecast
from schemas.intake import LANGUAGES, Language
from schemas.publication import FreezeReceipt
from schemas.stops import BadInput


@dataclass(frozen=True)
class Export:
    content: Content
    markdown: str  # all of the report that it shows
    files: tuple[str, ...] = ()  # of a client's pack


def make_export(
    files: PackFiles, receipt: FreezeReceipt, form: str, suffix: str, language: Language | None
) -> Export:
    editions = editions_of(files)
    if language and language not in editions:
        raise BadInput(
            f"This pack has no report in {LANGUAGES[language]}.",
            f"Use `run({receipt.key}, translate=true)`.",
        )
    if form == "client":
        sealed = seal_for_client(files, receipt)
        markdown = "".join(edition.markdown for edition in editions.values())
        return Export(_zipped(sealed) if suffix == ".zip" else sealed, markdown, tuple(sealed))
    if form == "csv":
        return Export(csv_of(files.one("forecast.json", Forecast), receipt.key), "")
    return _document(form, suffix, editions[language or next(iter(editions))], receipt.seal)


def _document(form: str, suffix: str, edition: Edition, seal: str) -> Export:
    if form == "pdf":
        return Export(pdf_of(edition.markdown, edition, seal), edition.markdown)
    if form == "brief" and suffix not in (".md", ".txt"):
        return Export(*extracts.brief_pdf(edition, seal))
    markdown = (extracts.brief_markdown if form == "brief" else extracts.digest_markdown)(edition)
    if suffix == ".pdf":
        return Export(pdf_of(markdown, edition, seal, is_brief=True), markdown)
    text = extracts.with_numbered_sources(markdown, edition, seal)
    return Export((extracts.as_plain_text(text) if suffix == ".txt" else text).encode(), markdown)


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return data.getvalue()
