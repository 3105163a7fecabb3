"""Checks the analyst's own text against their documents, statement by statement."""

from pathlib import Path

from assets.research.drafts.sentence_index import SentenceIndex
from assets.research.drafts.statement_check import check_statements, statements_in
from dagster_project.services.defaults import home_of
from resources.config import Config
from resources.documents.folders import ReadDocument, read_documents
from resources.encoders import Encoders
from resources.storage.home import Home
from schemas.base import Record
from schemas.draft_audit import AuditedStatement
from schemas.intake import Link
from schemas.stops import BadInput


class DraftAudit(Record):
    statements: list[AuditedStatement]
    unread: list[str]


def audit(draft: Path | str, docs: list[str], config: Config | None = None) -> DraftAudit:
    """Checks each statement of a draft against the documents, with the local encoders alone."""
    with (home := home_of(config)).in_use():
        statements, unread = _audit(Path(draft), docs, home)
    return DraftAudit(statements=statements, unread=unread)


def _audit(draft: Path, docs: list[str], home: Home) -> tuple[list[AuditedStatement], list[str]]:
    own = next(read_documents([str(draft)], as_evidence=False), None) if draft.is_file() else None
    if not isinstance(own, ReadDocument):
        cause = getattr(own, "cause", "is not a file of text")
        raise BadInput(f"The draft {draft} {cause}.", "Give the path of your memo.")
    if not (statements := list(statements_in(own.text))):
        raise BadInput(f"{draft} makes no statement.", "Give a text with whole sentences.")
    documents, unread = [], []
    for found in read_documents(docs, store=home.store):
        if isinstance(found, Link):
            unread.append(f"{found.url} is an address, which an audit does not fetch")
        elif not isinstance(found, ReadDocument):
            unread.append(f"{found.name} {found.cause}")
        elif found.text != own.text or not _is_among(draft, docs):  # it cannot support itself
            documents.append(found)
    if not documents:
        raise BadInput("No document besides the draft can be read.", "Correct `docs`.")
    return check_statements(statements, SentenceIndex(documents), Encoders(home.store)), unread


def _is_among(draft: Path, docs: list[str]) -> bool:
    return any(draft.resolve().is_relative_to(Path(path).expanduser().resolve()) for path in docs)
