"""Reads the exemplar: an example report whose method the research plan borrows."""

from datetime import date
from pathlib import Path

from assets.common.as_of.cuts import cut_to_as_of
from resources.documents.folders import ReadDocument, read_documents
from resources.encoders import Encoders
from resources.storage.store import Store
from schemas.disclosures import disclosure
from schemas.intake import Document, Exemplar, SkippedFile
from schemas.stops import BadInput

MIN_WORDS = 30


def store_exemplar(path: str | None, as_of: date, store: Store) -> Exemplar:
    """Stores it as it stood on the as-of date, since a later plan could give the outcome away."""
    if path is None:
        return Exemplar()
    document = cut_to_as_of(as_of, read_exemplar(path, store), Encoders(store))
    if document.is_later_than(as_of):
        return Exemplar(disclosures=(disclosure("exemplar_too_late"),))
    return Exemplar(title=document.title, text=document.sha256)


def read_exemplar(path: str, store: Store | None = None) -> Document:
    """Reads the file, or raises BadInput with the cause."""
    is_file = Path(path).is_file()
    found = list(read_documents([path], store=store, as_evidence=False)) if is_file else []
    match found:
        case [ReadDocument(document, text)] if len(text.split()) >= MIN_WORDS:
            return document
        case [SkippedFile(cause=cause)]:
            pass
        case _:
            cause = "has too little text to show a method" if found else "is not a file"
    raise BadInput(
        f"The exemplar {path} {cause}.", "Give a copy that can be read, or `exemplar=''` for none."
    )
