"""Finds and reads the documents under the paths given with --docs."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

from resources.documents import extraction, own_exports
from resources.documents.addresses import redacted, web_address
from resources.documents.decoding import Unreadable, read_bytes, to_text
from resources.documents.describe import describe
from resources.documents.links import link_from, links_in_table, links_in_text
from resources.documents.manifests import MANIFESTS, manifest_rows, normal_name
from resources.documents.tables import Row
from resources.progress import track
from resources.store import Store
from schemas import pack
from schemas.intake import Document, Link, SkippedFile
from schemas.stops import BadInput

MAX_DOCUMENTS = 5_000
LONGEST_LIST = 2_000_000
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
            "Give --docs a smaller folder or a shorter list.",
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
            try:
                yield from self._file(file, name, listed.pop(name.casefold(), {}))
            except Unreadable as error:
                yield SkippedFile(name=name, cause=str(error))
        if path.is_dir():
            yield from _links(links)
            for row in listed.values():
                name = Path(normal_name(str(row["file"]))).name
                yield SkippedFile(name=name, cause="is in the manifest but not in the folder")

    def _file(self, file: Path, name: str, listed: Row) -> Iterable[Found]:
        if file.is_dir():  # only a pack's folder is listed
            raise Unreadable(own_exports.CAUSE)
        suffix = extraction.suffix_of(name)
        if suffix not in extraction.SUFFIXES and not _starts_as_pdf(file):
            raise Unreadable(extraction.OTHER_FORMAT)
        data = read_bytes(file)
        if rows := _listed_links(data, suffix, name):
            return _links(rows)
        url = web_address(str(listed.get("url"))) if suffix in extraction.PAGES else None
        found = extraction.extract(data, extraction.Hints(suffix, url=url), self.store)
        if self.as_evidence and own_exports.is_own_export(found):
            raise Unreadable(own_exports.CAUSE)
        return [ReadDocument(describe(name, found, listed, self.assume_date), found.text)]


def _listed_links(data: bytes, suffix: str, name: str) -> list[Row]:
    if len(data) > LONGEST_LIST or b"://" not in data[:4000].replace(b"\0", b""):
        return []
    if suffix in extraction.TABLES:
        return links_in_table(to_text(data), name)
    return links_in_text(to_text(data)) if suffix and suffix in extraction.TEXT else []


def _links(rows: Iterable[Row]) -> Iterator[Link | SkippedFile]:
    for row in rows:
        try:
            yield link_from(row)
        except Unreadable as error:
            yield SkippedFile(name=redacted(str(row["url"]))[:100], cause=str(error))


def _starts_as_pdf(file: Path) -> bool:
    """A download is often named by its address, as 2401.01234 is."""
    try:
        with file.open("rb") as opened:
            return opened.read(5) == b"%PDF-"
    except OSError:
        return False


def _files_under(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise BadInput(
            f"The documents folder {path} does not exist.", "Give --docs an existing folder."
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
