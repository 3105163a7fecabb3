"""The `audit` command: a user's own text against their documents."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten
from typing import Annotated

import typer
from typer import Argument, Option

from assets.research.drafts.checking import check_statement, statements_in
from assets.research.drafts.library import Library
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, working
from resources.config import load_config
from resources.documents.folders import ReadDocument, read_documents
from resources.home import Home
from resources.models.readers import Readers
from resources.progress import track
from schemas.draft_audit import AuditedStatement
from schemas.intake import Link
from schemas.stops import BadInput, Refusal


def audit(
    draft: Annotated[Path, Argument(help="Your memo, in any format that --docs takes.")],
    docs: Annotated[list[str], Option(metavar="PATH", help="What it should rest on. Repeats.")],
    strict: Annotated[bool, Option("--strict", help="Exit 3 unless all is supported.")] = False,
    as_json: options.Json = False,
) -> None:
    """Check your own text statement by statement, with local models, and list what to revise."""
    with clear_errors(as_json), working():
        home = Home(load_config().home)
        home.create()
        with home.in_use():
            statements, unread = _audit(draft, docs, home)
    tally = Counter(statement.verdict for statement in statements)
    if as_json:
        rows = [statement.model_dump() for statement in statements]
        print_json({"statements": rows, "counts": tally, "unread": unread})
    else:
        counts = ", ".join(f"{number} {verdict}" for verdict, number in tally.most_common())
        typer.echo(
            "\n".join([*_to_revise(statements), *(f"Not read: {u}" for u in unread), counts])
        )
    raise typer.Exit(Refusal.exit_code if strict and tally.keys() != {"supported"} else 0)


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
        raise BadInput("No document besides the draft can be read.", "Correct --docs.")
    library, readers = Library(documents), Readers(home.store)
    checking = track(statements, "Checking statements", len(statements))
    return [check_statement(text, library, readers) for text in checking], unread


def _is_among(draft: Path, docs: list[str]) -> bool:
    return any(draft.resolve().is_relative_to(Path(path).expanduser().resolve()) for path in docs)


def _to_revise(statements: list[AuditedStatement]) -> Iterator[str]:
    for number, statement in enumerate(statements, start=1):
        if statement.advice:
            yield f"{number}. {statement.verdict.title()}: {statement.text}"
            if statement.verdict == "partial":
                yield from (f"   Not found: {part}" for part in statement.unsupported_parts)
            for passage in statement.passages[:1]:
                quote = shorten(passage.quote, 300, placeholder="…")
                yield f"   Nearest, in {passage.source}: “{quote}”"
            yield f"   {statement.advice}\n"
