"""The `read` command: what is taken from one document."""

from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from assets.intake.questions import check_date
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, labelled, print_json, working
from dagster_project.listing import notes_on
from resources.config import load_config
from resources.documents.folders import Found, ReadDocument, read_documents
from resources.home import Home
from resources.models.readers import Readers
from resources.web.addresses import redacted, web_address
from resources.web.client import Web
from resources.web.reading import read_link
from schemas.intake import Link, SkippedFile
from schemas.stops import BadInput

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
    as_of: options.AsOf = None,
    as_json: options.Json = False,
) -> None:
    """Show the title, date and text that are taken from a document."""
    with clear_errors(as_json), working():
        url = web_address(file)
        day = check_date("as-of", as_of)
        found = [_fetch(url, day or date.today())] if url else _open(file, day)
        if isinstance(first := found[0], SkippedFile) and len(found) == 1:
            name = redacted(url) if url else file
            raise BadInput(f"{name} {first.cause}.", "Give another copy of it, or leave it out.")
    if not isinstance(first, ReadDocument):
        _show_links(found, as_json)
    elif as_json:
        attachments = [_as_json(one) for one in found[1:]]
        print_json(_as_json(first) | ({"attachments": attachments} if attachments else {}))
    else:
        typer.echo("\n\n".join([_in_full(first), *map(_attachment, found[1:])]))


def _as_json(found: Found) -> dict[str, object]:
    if isinstance(found, ReadDocument):
        return (
            {name: getattr(found.document, name) for name in SHOWN}
            | found.document.model_dump(mode="json", include=SHOWN)
            | {"text": found.text}
        )
    return found.model_dump(mode="json")


def _attachment(found: Found) -> str:
    if isinstance(found, ReadDocument):
        return f"[attachment {found.document.name}]\n{_in_full(found)}"
    return f"[attachment {found.url if isinstance(found, Link) else f'{found.name} {found.cause}'}]"


def _open(file: str, as_of: date | None) -> list[Found]:
    path = Path(file).expanduser()
    if not path.is_file():
        cause = "is a folder" if path.is_dir() else "does not exist"
        raise BadInput(f"{file} {cause}.", "Give the path of one file.")
    if not as_of:
        return list(read_documents([str(path)]))
    (home := Home(load_config().home)).create()
    found = read_documents([str(path)], store=home.store)
    return [_as_of(as_of, one, home) if isinstance(one, ReadDocument) else one for one in found]


def _as_of(day: date, found: ReadDocument, home: Home) -> Found:
    from assets.as_of.cutting import as_it_stood

    document = as_it_stood(day, found.document, Readers(home.store))
    if document.is_later_than(day):
        return SkippedFile(name=document.name, cause=f"was written or revised after {day}")
    return ReadDocument(document, home.store.text(document.sha256))


def _fetch(url: str, as_of: date) -> Found:
    config = load_config()
    Home(config.home).create()
    web = Web(config)
    reading = read_link(Link(url=url), as_of, web)
    if not reading.document:
        return SkippedFile(name=url, cause=str(reading.receipt.cause))
    return ReadDocument(reading.document, web.store.text(reading.document.sha256))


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
