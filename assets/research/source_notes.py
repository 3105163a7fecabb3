"""The disclosures on how the sources were dated and read."""

from collections.abc import Iterator, Sequence

from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.intake import DatedBy, Document
from schemas.wording import count

MAX_NAMED = 10
WEAK_DATES: dict[DatedBy | None, str] = {
    "assumption": "date_assumed",
    "file name": "date_from_name",
    "e-mail": "date_from_email",
    "last row": "date_from_last_row",
    "file properties": "date_from_file_properties",
    "guess": "date_guessed",
    None: "date_missing",
}


def reading_notes(documents: Sequence[Document]) -> Iterator[Disclosure]:
    for dated_by, code in WEAK_DATES.items():
        if weak := sum(document.dated_by == dated_by for document in documents):
            yield disclosure(code, sources=weak)
    if cut := [document.later_parts for document in documents if document.later_parts]:
        yield disclosure("later_parts_cut", sources=len(cut), parts=sum(cut))
    unread = [
        f"{d.name} ({count(len(d.unread_pages), 'page')})" for d in documents if d.unread_pages
    ]
    if unread:
        yield disclosure("pages_unread", files=_listed(unread))
    if scanned := sum(bool(document.ocr_pages) for document in documents):
        yield disclosure("read_by_ocr", sources=scanned)
    if guessed := [f"{d.name} ({d.encoding})" for d in documents if d.encoding]:
        yield disclosure("encoding_detected", files=_listed(guessed))
    if foreign := sum(document.language not in ("en", "zh") for document in documents):
        yield disclosure("multilingual_models", sources=foreign)


def _listed(names: list[str]) -> str:
    return ", ".join(names[:MAX_NAMED])
