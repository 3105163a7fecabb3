"""The `read` command: what is taken from one document."""

from itertools import pairwise
from typing import Annotated

import typer
from typer import Argument

from assets.operations.questions import check_date
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, labelled, print_json, working
from dagster_project.services import documents
from dagster_project.services.listings import notes_on
from resources.documents.folders import Found, ReadDocument
from schemas.intake import Link, SkippedFile

SHOWN = {
    "title",
    "published",
    "dated_by",
    "author",
    "publisher",
    "url",
    "page_starts",
    "is_private",
    "language",
    "encoding",
    "ocr_pages",
    "later_parts",
}


def read(
    file: Annotated[str, Argument(help="A file, or a web address to fetch.")],
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="Take nothing later.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show the title, date and text that are taken from a document."""
    with clear_errors(as_json), working():
        found = documents.read(file, check_date("as-of", as_of))
    first = found[0]
    if not isinstance(first, ReadDocument):
        _show_links(found, as_json)
    elif as_json:
        attachments = [_as_json(one) for one in found[1:]]
        print_json(_as_json(first) | ({"attachments": attachments} if attachments else {}))
    else:
        typer.echo("\n\n".join([_in_full(first), *map(_attachment, found[1:])]))


def _as_json(found: Found) -> dict[str, object]:
    if isinstance(found, ReadDocument):
        defaults = {name: getattr(found.document, name) for name in SHOWN}  # a dump omits some
        return (
            defaults | found.document.model_dump(mode="json", include=SHOWN) | {"text": found.text}
        )
    return found.model_dump(mode="json")


def _attachment(found: Found) -> str:
    if isinstance(found, ReadDocument):
        return f"[attachment {found.document.name}]\n{_in_full(found)}"
    return f"[attachment {found.url if isinstance(found, Link) else f'{found.name} {found.cause}'}]"


def _show_links(found: list[Found], as_json: bool) -> None:
    urls = [link.url for link in found if isinstance(link, Link)]
    text = "\n".join(
        [*urls, *(f"{bad.name} {bad.cause}" for bad in found if isinstance(bad, SkippedFile))]
    )
    if as_json:
        print_json({"title": None, "published": None, "text": text, "links": urls})
    else:
        typer.echo(f"A list of addresses, which a run would fetch:\n{text}")


def _in_full(found: ReadDocument) -> str:
    document, text = found
    dated = f"{document.published} ({document.dated_by})" if document.published else None
    fields = {
        "Title": document.title,
        "Published": dated or "no date found",
        "Author": document.author,
        "Publisher": document.publisher,
        "Address": document.url,
        "Private": "yes: it stays out of exports" if document.is_private else None,
        "Notes": "; ".join(notes_on(document)),
    }
    pages = enumerate(pairwise([*document.page_starts, len(text)]), start=1)
    paged = "\n\n".join(f"[page {n}]\n{text[start:end].strip()}" for n, (start, end) in pages)
    return "\n".join([*labelled(fields), "", paged or text.rstrip()])
