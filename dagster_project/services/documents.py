"""Reads one file or page, to show what is taken from it."""

from datetime import date
from pathlib import Path

from assets.common.as_of.cuts import cut_to_as_of
from dagster_project.services.defaults import home_of
from resources.config import Config, load_config
from resources.documents.folders import Found, ReadDocument, read_documents
from resources.encoders import Encoders
from resources.storage.home import Home
from resources.web.addresses import redacted, web_address
from resources.web.client import Web
from resources.web.link_reader import read_link
from schemas.intake import Link, SkippedFile
from schemas.stops import BadInput


def read(file: str, as_of: date | None = None, config: Config | None = None) -> list[Found]:
    """Reads a file or page: the document and its attachments, or the addresses that it lists."""
    url = web_address(file)
    found = (
        [_fetch(url, as_of or date.today(), config or load_config())]
        if url
        else _open(file, as_of, config)
    )
    if isinstance(found[0], SkippedFile) and len(found) == 1:
        name = redacted(url) if url else file
        raise BadInput(f"{name} {found[0].cause}.", "Give another copy of it, or leave it out.")
    return found


def _open(file: str, as_of: date | None, config: Config | None) -> list[Found]:
    path = Path(file).expanduser()
    if not path.is_file():
        cause = "is a folder" if path.is_dir() else "does not exist"
        raise BadInput(f"{file} {cause}.", "Give the path of one file.")
    if not as_of:
        return list(read_documents([str(path)]))
    (home := home_of(config)).create()
    found = read_documents([str(path)], store=home.store)
    return [_as_of(as_of, one, home) if isinstance(one, ReadDocument) else one for one in found]


def _as_of(day: date, found: ReadDocument, home: Home) -> Found:
    document = cut_to_as_of(day, found.document, Encoders(home.store))
    if document.is_later_than(day):
        return SkippedFile(name=document.name, cause=f"was written or revised after {day}")
    return ReadDocument(document, home.store.text(document.sha256))


def _fetch(url: str, as_of: date, config: Config) -> Found:
    Home(config.home).create()
    web = Web(config)
    reading = read_link(Link(url=url), as_of, web)
    if not reading.document:
        return SkippedFile(name=url, cause=str(reading.receipt.cause))
    return ReadDocument(reading.document, web.store.text(reading.document.sha256))
