"""Detects a document's format, extracts its text and caches the result by content."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path, PurePosixPath

import anydoc

from resources.documents import decoding
from resources.documents.decoding import Unreadable, decode, normalise_text
from resources.documents.formats import mail, ocr, office, pdf, plain_text, web_page, wikitext
from resources.documents.formats.extract import Extract
from resources.storage.store import Store
from resources.text import paragraph_flow, tables
from resources.text.languages import language_code
from schemas.base import digest_of, sha256

TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".markdown"}
HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
TABLE_SUFFIXES = {".csv", ".tsv"}
IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"}
LIBRARIES = ("firecrawl-anydoc", "liteparse", "trafilatura", "chardet")
OTHER_FORMAT = "is not a PDF, office document, e-mail, picture, HTML, Markdown, text or CSV file"
_HTML_START = re.compile(
    r"\s*(<\?xml.*?>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body|table)\b", re.I | re.S
)


@dataclass(frozen=True)
class Hints:
    """Clues to a file's format, from its name or from the server that sent it."""

    suffix: str
    url: str | None = None


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def is_known_suffix(suffix: str) -> bool:
    own = {*TEXT_SUFFIXES, *HTML_SUFFIXES, *TABLE_SUFFIXES, *IMAGE_SUFFIXES, mail.SUFFIX}
    return suffix in own or bool(anydoc.format_from_extension(suffix))


def extract(data: bytes, hints: Hints, store: Store | None = None) -> Extract:
    """Extracts the text. With a store, the result or the failure is cached."""
    if store is None:
        return _extract(data, hints)
    cache_key = [_extractor_version(), ocr.is_installed(), sha256(data), vars(hints)]
    cached = store.recall("extractions", cache_key) or {}
    if "cause" in cached:
        raise Unreadable(cached["cause"])
    if cached and store.has(cached["text"]):
        return Extract.model_validate(cached | {"text": store.text(cached["text"])})
    try:
        result = _extract(data, hints)
    except Unreadable as error:
        store.remember("extractions", cache_key, {"cause": str(error)}, durable=False)
        raise
    entry = result.model_dump(mode="json") | {"text": store.put(result.text.encode())}
    store.remember("extractions", cache_key, entry, durable=False)
    return result


def _extract(data: bytes, hints: Hints) -> Extract:
    if not data.strip():
        raise Unreadable("is empty")
    with decoding.catch_parser_errors():
        found = _read_by_format(data, hints)
    if not found.text.strip():
        raise Unreadable("has no text")
    if len(found.text.encode()) > decoding.MAX_BYTES:
        raise Unreadable(f"{decoding.TOO_LARGE} once unpacked")
    text = normalise_text(found.text)
    return found.model_copy(update={"text": text, "language": language_code(text)})


def _read_by_format(data: bytes, hints: Hints) -> Extract:
    if hints.suffix == mail.SUFFIX:
        return mail.read(data)
    if found := anydoc.format_from_bytes(data):
        return pdf.read(data) if found == "pdf" else office.OfficeFile(data).extract()
    if hints.suffix in IMAGE_SUFFIXES:
        return pdf.read_image(data)
    may_be_text = hints.suffix in (".xls", ".doc")
    if anydoc.format_from_extension(hints.suffix) not in (None, "csv") and not may_be_text:
        mismatch = f"is not the {hints.suffix[1:].upper()} file that its name says"
        raise Unreadable(f"{mismatch}, or is damaged or has a password")
    text, encoding = web_page.decode(data) if hints.suffix in HTML_SUFFIXES else decode(data)
    return _read_text_format(text, hints).model_copy(update={"encoding": encoding})


def _read_text_format(text: str, hints: Hints) -> Extract:
    """Picks a reader for decoded text. Many sites serve HTML or CSV under an .xls name."""
    if hints.suffix == wikitext.SUFFIX:
        return wikitext.read(text)
    if hints.suffix in HTML_SUFFIXES or _HTML_START.match(text[:2_000]):
        return web_page.read(text, hints.url)
    is_table = hints.suffix in (*TABLE_SUFFIXES, ".xls")
    return plain_text.read_csv(text) if is_table else plain_text.read_markdown(text)


@cache
def _extractor_version() -> str:
    here = Path(__file__)
    files = [here, *sorted(here.parent.glob("formats/*.py"))]
    files += [Path(str(module.__file__)) for module in (decoding, paragraph_flow, tables)]
    return digest_of([*(sha256(file.read_bytes()) for file in files), *map(version, LIBRARIES)])
