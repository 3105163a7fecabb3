"""Reads the report whose method the plan is to borrow."""

from pathlib import Path

from resources.documents.folders import ReadDocument, read_documents
from resources.store import Store
from schemas.intake import Exemplar, SkippedFile
from schemas.stops import BadInput

FEWEST_WORDS = 30


def read_exemplar(path: str | None, store: Store | None = None) -> Exemplar:
    """One that cannot be read is reported: its method is never guessed from its name."""
    if path is None:
        return Exemplar()
    is_file = Path(path).is_file()
    found = list(read_documents([path], store=store, as_evidence=False)) if is_file else []
    match found:
        case [ReadDocument(document, text)] if len(text.split()) >= FEWEST_WORDS:
            return Exemplar(title=document.title, text=document.sha256)
        case [SkippedFile(cause=cause)]:
            pass
        case _:
            cause = "has too little text to show a method" if found else "is not a file"
    raise BadInput(
        f"The exemplar {path} {cause}.", "Give a copy that can be read, or --exemplar '' for none."
    )
