"""A document's title, author and date: from the manifest, else from the file itself."""

import re
from contextlib import suppress
from datetime import date
from pathlib import PurePosixPath

from resources.documents.decoding import Unreadable
from resources.documents.formats import mail
from resources.documents.formats.extract import Extract
from resources.documents.markings import is_marked_private
from resources.documents.records import Row, parse_yaml, tidy_row
from resources.text import bylines
from resources.text.datelines import days_meant
from resources.web.addresses import redacted, web_address
from schemas.base import sha256
from schemas.intake import DatedBy, Document

LONGEST_TITLE = 300
LONGEST_FOOTER = 60
_AS_READ = {"page_starts", "unread_pages", "ocr_pages", "encoding", "language", "is_table"}
_IN_A_MESSAGE = re.compile(rf"\{mail.SUFFIX}(/|$)", re.IGNORECASE)


def describe(
    name: str, found: Extract, listed: Row, assume_date: date | None = None, seen: date = date.max
) -> Document:
    """`seen` is when the text is known to have existed, so a later date is not its own."""
    head = bylines.head_of(found.text)
    stated = found.model_dump(include={"title", "author", "publisher", "url"}, exclude_none=True)
    own = bylines.labelled_fields(head) | _front_matter(found.text) | stated
    fields = {field: _as_text(value) for field, value in (own | listed).items()}
    declared = _as_text(own.get("published") or own.get("date") or "")
    in_text = bylines.days_in([declared, *head, *found.headers], found.language)
    dates: dict[DatedBy, list[date | None]] = {
        "manifest": [listed.get("published")],
        "text": [found.published, *in_text],
        "file name": list(bylines.days_in_name(name)),
        "e-mail": [listed.get("sent")],
        # A file may be saved long after its text was written, so the user's word beats that.
        "file properties": [
            found.saved if (found.saved or seen) <= (assume_date or seen) else None
        ],
        "assumption": [assume_date and min(assume_date, seen)],
        "guess": [found.guessed],
    }
    vague = days_meant(declared, language=found.language) or bylines.year_in(declared)
    vague = vague if vague and not vague.day and vague.first <= seen else None
    possible = (
        (by, day)
        for by, days in dates.items()
        for day in days
        if day and day <= seen
        if not vague
        or by == "manifest"
        or (vague.first <= day <= vague.last and by != "assumption")
    )
    dated_by, published = next(possible, (None, None))
    revisions = [found.revised, *bylines.revisions(found.text, own, found.language)]
    revised = max((day for day in revisions if day and day <= seen), default=None)
    visibility = fields.get("visibility", "").casefold()
    is_marked = is_marked_private(name, [fields.get("title", ""), *_margins(found, head)])
    url = web_address(fields.get("url", "").replace(" ", "%20"))
    return Document(
        name=name,
        sha256=sha256(found.text.encode()),
        title=fields.get("title", "")[:LONGEST_TITLE] or PurePosixPath(name).stem,
        url=url and redacted(url),
        publisher=fields.get("publisher"),
        author=fields.get("author"),
        published=published,
        dated_by=dated_by,
        written_between=(vague.first, vague.last) if vague and not published else None,
        revised=None if dated_by == "manifest" else revised,
        is_private=visibility != "public" if visibility else is_marked or _is_mail(name, listed),
        is_declared_public=visibility == "public",
        **found.model_dump(include=_AS_READ),
    )


def _is_mail(name: str, listed: Row) -> bool:
    return "url" not in listed and bool(_IN_A_MESSAGE.search(name))


def _margins(found: Extract, head: list[str]) -> list[str]:
    """Where a marking would stand. A plain text's footer is a short last line."""
    last = found.text.rstrip().rpartition("\n")[2]
    return [*head, *found.headers, *found.stamps, last if len(last) <= LONGEST_FOOTER else ""]


def _front_matter(text: str) -> Row:
    if block := bylines.FRONT_MATTER.match(text):
        try:
            with suppress(ValueError, AttributeError):  # then it was only a pair of rules
                return tidy_row(parse_yaml(block[1]))
        except RecursionError:
            raise Unreadable("has front matter that is nested too deeply; remove it") from None
    return {}


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return _as_text(value.get("name", ""))
    return (
        "; ".join(map(_as_text, value)) if isinstance(value, list) else " ".join(str(value).split())
    )
