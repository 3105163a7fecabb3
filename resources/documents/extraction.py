"""Takes the text from a document's bytes, whatever they are called, and stores the result."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path, PurePosixPath

import anydoc

from resources.documents import decoding
from resources.documents.decoding import Unreadable, canonical, decode
from resources.documents.formats import mail, ocr, office, pages, pdf, plain_text, wikitext
from resources.documents.formats.extract import Extract
from resources.storage.store import Store
from resources.text import flow, tables
from resources.text.languages import language_code
from schemas.base import digest_of, sha256

TEXT = {"", ".txt", ".text", ".md", ".markdown"}
PAGES = {".html", ".htm", ".xhtml"}
TABLES = {".csv", ".tsv"}
IMAGES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"}
LIBRARIES = ("firecrawl-anydoc", "liteparse", "trafilatura", "chardet")
OTHER_FORMAT = "is not a PDF, office document, e-mail, picture, HTML, Markdown, text or CSV file"
_PAGE = re.compile(
    r"\s*(<\?xml.*?>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body|table)\b", re.I | re.S
)


@dataclass(frozen=True)
class Hints:
    """What a file's name, or its server, says that it is."""

    suffix: str
    url: str | None = None


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def is_known_suffix(suffix: str) -> bool:
    return suffix in {*TEXT, *PAGES, *TABLES, *IMAGES, mail.SUFFIX} or bool(
        anydoc.format_from_extension(suffix)
    )


def extract(data: bytes, hints: Hints, store: Store | None = None) -> Extract:
    """With a store, the same bytes are parsed only once, even if they prove unreadable."""
    if store is None:
        return _extract(data, hints)
    identity = [_version(), ocr.is_installed(), sha256(data), vars(hints)]
    known = store.recall("extractions", identity) or {}
    if "cause" in known:
        raise Unreadable(known["cause"])
    if known and store.has(known["text"]):
        return Extract.model_validate(known | {"text": store.text(known["text"])})
    try:
        found = _extract(data, hints)
    except Unreadable as error:
        store.remember("extractions", identity, {"cause": str(error)}, durable=False)
        raise
    kept = found.model_dump(mode="json") | {"text": store.put(found.text.encode())}
    store.remember("extractions", identity, kept, durable=False)
    return found


def _extract(data: bytes, hints: Hints) -> Extract:
    if not data.strip():
        raise Unreadable("is empty")
    with decoding.parsing():
        found = _by_format(data, hints)
    if not found.text.strip():
        raise Unreadable("has no text")
    if len(found.text.encode()) > decoding.MAX_BYTES:
        raise Unreadable(f"{decoding.TOO_LARGE} once unpacked")
    text = canonical(found.text)
    return found.model_copy(update={"text": text, "language": language_code(text)})


def _by_format(data: bytes, hints: Hints) -> Extract:
    if hints.suffix == mail.SUFFIX:
        return mail.read(data)
    if found := anydoc.format_from_bytes(data):
        return pdf.read(data) if found == "pdf" else office.OfficeFile(data).extract()
    if hints.suffix in IMAGES:
        return pdf.read_image(data)
    if anydoc.format_from_extension(hints.suffix) not in (None, "csv") and hints.suffix not in (
        ".xls",
        ".doc",
    ):
        kind = hints.suffix[1:].upper()
        raise Unreadable(
            f"is not the {kind} file that its name says, or is damaged or has a password"
        )
    text, encoding = pages.decode(data) if hints.suffix in PAGES else decode(data)
    return _of_text(text, hints).model_copy(update={"encoding": encoding})


def _of_text(text: str, hints: Hints) -> Extract:
    """Many sites give a page or a CSV file the name of an Excel workbook."""
    if hints.suffix == wikitext.SUFFIX:
        return wikitext.read(text)
    if hints.suffix in PAGES or _PAGE.match(text[:2_000]):
        return pages.read(text, hints.url)
    is_table = hints.suffix in (*TABLES, ".xls")
    return plain_text.read_csv(text) if is_table else plain_text.read_markdown(text)


@cache
def _version() -> str:
    here = Path(__file__)
    files = [here, *sorted(here.parent.glob("formats/*.py"))]
    files += [Path(str(module.__file__)) for module in (decoding, flow, tables)]
    return digest_of([*(sha256(file.read_bytes()) for file in files), *map(version, LIBRARIES)])
