"""Finds and reads the documents under the paths given with --docs."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from resources.documents import extraction, history, own_exports
from resources.documents.decoding import Unreadable, read_bytes
from resources.documents.describe import describe
from resources.documents.formats import mail
from resources.documents.links import link_from, listed_links
from resources.documents.manifests import MANIFESTS, manifest_rows, normal_name
from resources.documents.records import Row, tidy_row
from resources.runtime.progress import track
from resources.storage.store import Store
from resources.web.addresses import redacted, web_address
from schemas import pack
from schemas.base import sha256
from schemas.intake import Document, Link, SkippedFile
from schemas.stops import BadInput

MAX_DOCUMENTS = 5_000
CLUTTER = {"thumbs.db", "desktop.ini", "icon\r", "__macosx"}


class ReadDocument(NamedTuple):
    document: Document
    text: str


Found = ReadDocument | Link | SkippedFile


def read_documents(
    paths: Sequence[str],
    assume_date: date | None = None,
    store: Store | None = None,
    *,
    as_evidence: bool = True,
) -> Iterator[Found]:
    """A path may also be a web address. With a store, no file is parsed twice.

    Our own exports are skipped `as_evidence`, but may serve as a draft or an exemplar.
    """
    yield from _links({"url": path} for path in paths if web_address(path))
    listings = [(Path(path), _files_under(Path(path))) for path in paths if not web_address(path)]
    check_count(sum(len(files) for _, files in listings))
    for path, files in listings:
        yield from Reader(assume_date, store, as_evidence).listing(path, files)


def check_count(documents: int) -> None:
    if documents > MAX_DOCUMENTS:
        raise BadInput(
            f"There are more than the limit of {MAX_DOCUMENTS:,} documents for one question.",
            "Give `docs` a smaller folder or a shorter list.",
        )


@dataclass(frozen=True)
class Reader:
    assume_date: date | None
    store: Store | None
    as_evidence: bool

    def listing(self, path: Path, files: list[Path]) -> Iterator[Found]:
        root = path if path.is_dir() else path.parent
        listed, links = manifest_rows(root, files)
        for file in track(files, "Reading documents", len(files)):
            name = normal_name(file.relative_to(root).as_posix())
            yield from self._read(name, partial(_content, file), listed.pop(name.casefold(), {}))
        if path.is_dir():
            yield from _links(links)
            for row in listed.values():
                name = Path(normal_name(str(row["file"]))).name
                yield SkippedFile(name=name, cause="is in the manifest but not in the folder")

    def _read(self, name: str, content: Callable[[], bytes], listed: Row) -> Iterator[Found]:
        try:
            data, suffix = content(), extraction.suffix_of(name)
            if not (extraction.is_known_suffix(suffix) or data.startswith(b"%PDF-")):
                raise Unreadable(extraction.OTHER_FORMAT)
            if rows := listed_links(data, suffix, name):
                yield from _links(rows)
                return
            yield (found := self._document(name, data, listed))
        except Unreadable as error:
            yield SkippedFile(name=name, cause=str(error))
            return
        inherited = {"sent": found.document.published, "visibility": listed.get("visibility")}
        for attached, part in mail.attachments(data) if suffix == mail.SUFFIX else ():
            yield from self._read(f"{name}/{attached}", partial(bytes, part), tidy_row(inherited))

    def _document(self, name: str, data: bytes, listed: Row) -> ReadDocument:
        suffix = extraction.suffix_of(name)
        url = web_address(str(listed.get("url"))) if suffix in extraction.PAGES else None
        found = extraction.extract(data, hints := extraction.Hints(suffix, url), self.store)
        if self.as_evidence and own_exports.is_own_export(found):
            raise Unreadable(own_exports.CAUSE)
        text = sha256(found.text.encode())
        others = history.other_texts(data, hints, text, self.store) if self.store else ()
        seen = history.first_seen([text, *others], self.store) if self.store else date.today()
        document = describe(name, found, listed, self.assume_date, seen)
        return ReadDocument(document.model_copy(update={"other_texts": others}), found.text)


def _content(file: Path) -> bytes:
    if file.is_dir():  # only a pack's folder is listed
        raise Unreadable(own_exports.CAUSE)
    return read_bytes(file)


def _links(rows: Iterable[Row]) -> Iterator[Link | SkippedFile]:
    for row in rows:
        try:
            yield link_from(row)
        except Unreadable as error:
            yield SkippedFile(name=redacted(str(row["url"]))[:100], cause=str(error))


def _files_under(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise BadInput(
            f"The documents folder {path} does not exist.", "Give `docs` an existing folder."
        )
    return sorted(_walk(path))


def _walk(root: Path) -> Iterator[Path]:
    """Enters no pack or home, or a report's simulated posts could come back as evidence."""
    for folder, subfolders, names in os.walk(root):
        # A browser saves a page's scripts and frames in a folder beside it.
        page_parts = {
            f"{Path(n).stem}_files" for n in names if extraction.suffix_of(n) in extraction.PAGES
        }
        subfolders[:] = [
            name for name in subfolders if _is_visible(name) and name not in page_parts
        ]
        if {"keys", "staging"} <= set(subfolders) or Path(folder, pack.RECEIPT).exists():
            subfolders.clear()
            if Path(folder, pack.RECEIPT).exists():
                yield Path(folder)
            continue
        visible = (name for name in names if _is_visible(name) and name.lower() not in MANIFESTS)
        yield from filter(Path.is_file, (Path(folder, name) for name in visible))


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$")) and name.lower() not in CLUTTER
