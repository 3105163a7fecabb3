"""A document's title, author and date: from the manifest, else from the file itself."""

import re
from contextlib import suppress
from datetime import date
from itertools import takewhile
from pathlib import PurePosixPath

from resources.documents.addresses import redacted, web_address
from resources.documents.decoding import Unreadable
from resources.documents.formats.extract import Extract
from resources.documents.markings import is_marked_private
from resources.documents.tables import Row, parse_yaml, tidy_row
from resources.text.dates import day_in
from schemas.base import sha256
from schemas.intake import DatedBy, Document

HEAD_LINES = 8
LONGEST_TITLE = 300
LONGEST_FOOTER = 60
MOST_HEADINGS = 1_000
_FRONT_MATTER = re.compile(r"---\n(.*?)\n---$", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)
_UPDATE_FIELDS = ("updated", "modified", "lastmod", "last_modified", "last_updated", "revised")
_LABELLED = re.compile(
    r"[*_]*(title|author|publisher|published|date|url|visibility)[*_]*:[*_]*\s*(.+)", re.I
)
_DATE_WORDS = re.compile(
    r"^(last |first )?(published|posted|updated|revised|modified|issued|released)( on)?:?\s*", re.I
)
_DATE_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_./]?(\d\d)[-_./]?(\d\d)(?!\d)")


def describe(
    name: str,
    found: Extract,
    listed: Row,
    assume_date: date | None = None,
    *,
    is_witnessed: bool = False,
) -> Document:
    """A witnessed text is known to be early enough, so an unclear date in it does no harm."""
    head = [line.strip() for line in found.text[:3000].split("\n") if line.strip()][:HEAD_LINES]
    head = (
        list(takewhile(lambda line: " = " not in line and not day_in(line.partition(":")[0]), head))
        if found.is_table
        else head
    )
    stated = found.model_dump(include={"title", "author", "publisher", "url"}, exclude_none=True)
    own = _own_fields(found.text, head) | stated
    fields = {field: _as_text(value) for field, value in (own | listed).items()}
    declared = own.get("published") or own.get("date")
    in_text = _days([declared, *_byline_parts([*head, *found.headers])])
    in_name = _days_in_name(PurePosixPath(name).name) or _days_in_name(name)
    dates: dict[DatedBy, date | None] = {
        "manifest": listed.get("published"),
        "text": found.published or next(iter(in_text), None),
        "file name": max(in_name, default=None),
        # A file may be saved long after its text was written, so the user's word beats that.
        "file properties": found.saved
        if found.saved and found.saved <= (assume_date or date.max)
        else None,
        "assumption": assume_date,
        "guess": found.guessed,
    }
    if declared and not (is_witnessed or dates["manifest"] or found.published or day_in(declared)):
        raise Unreadable(
            f"gives its date as “{_as_text(declared)[:40]}”, which is not one clear day"
        )
    dated_by = next((by for by, day in dates.items() if day), None)
    updates = _days([*map(own.get, _UPDATE_FIELDS), *_HEADING.findall(found.text)[:MOST_HEADINGS]])
    latest = max(filter(None, [found.revised, *in_text, *updates]), default=None)
    visibility = fields.get("visibility", "").casefold()
    is_marked = is_marked_private(name, [fields.get("title", ""), *_margins(found, head)])
    return Document(
        name=name,
        sha256=sha256(found.text.encode()),
        title=fields.get("title", "")[:LONGEST_TITLE] or PurePosixPath(name).stem,
        url=redacted(url)
        if (url := web_address(fields.get("url", "").replace(" ", "%20")))
        else None,
        publisher=fields.get("publisher"),
        author=fields.get("author"),
        published=dates[dated_by] if dated_by else None,
        dated_by=dated_by,
        revised=None if dated_by == "manifest" else latest,
        is_private=visibility != "public" if visibility else is_marked,
        is_declared_public=visibility == "public",
        page_starts=found.page_starts,
        unread_pages=found.unread_pages,
    )


def _margins(found: Extract, head: list[str]) -> list[str]:
    """Where a marking would stand. A plain text's footer is a short last line."""
    last = found.text.rstrip().rpartition("\n")[2]
    return [*head, *found.headers, *found.stamps, last if len(last) <= LONGEST_FOOTER else ""]


def _own_fields(text: str, head: list[str]) -> Row:
    fields = {m[1].lower(): m[2] for line in head if (m := _LABELLED.fullmatch(line))}
    if heading := next((_HEADING.match(line) for line in head if line.startswith("# ")), None):
        fields.setdefault("title", heading[1])
    if front_matter := _FRONT_MATTER.match(text):
        with suppress(ValueError, AttributeError):  # then it was only a pair of rules
            fields |= tidy_row(parse_yaml(front_matter[1]))
    return fields


def _byline_parts(head: list[str]) -> list[str]:
    """Each short line whole, and the pieces of ones such as "By Ann Lee | Published 4 May 2025"."""
    pieces = [
        piece
        for line in head
        if len(line) <= 120
        for piece in re.split(r" [|/·•—–-] | (?=[A-Z][a-z]+day, )", line)
    ]
    return [_DATE_WORDS.sub("", piece.strip("*_# ")) for piece in pieces]


def _days(candidates: list[object]) -> list[date]:
    """Only a line that is nothing but a date counts: one in a sentence may be any date at all."""
    return list(filter(None, map(day_in, candidates)))


def _days_in_name(name: str) -> list[date]:
    return _days(["-".join(parts) for parts in _DATE_IN_NAME.findall(name)])


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return _as_text(value.get("name", ""))
    return (
        "; ".join(map(_as_text, value)) if isinstance(value, list) else " ".join(str(value).split())
    )
