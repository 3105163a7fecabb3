"""Works out a document's title, author, date and privacy from its manifest row and content."""

import re
from contextlib import suppress
from datetime import date
from pathlib import PurePosixPath

from resources.documents.decoding import Unreadable
from resources.documents.formats import mail
from resources.documents.formats.extract import Extract
from resources.documents.markings import is_marked_private
from resources.documents.records import Row, normalise_row, parse_yaml
from resources.text import bylines
from resources.text.date_ranges import parse_date_range
from resources.web.addresses import redacted, web_address
from schemas.base import sha256
from schemas.intake import DatedBy, Document

MAX_TITLE_CHARS = 300
MAX_FOOTER_CHARS = 60
_COPIED_FIELDS = {"page_starts", "unread_pages", "ocr_pages", "encoding", "language", "is_table"}
_EMAIL_PATH = re.compile(rf"\{mail.SUFFIX}(/|$)", re.IGNORECASE)


def describe(
    name: str, extract: Extract, row: Row, assume_date: date | None = None, seen: date = date.max
) -> Document:
    """Builds the Document. Dates after `seen`, when the text already existed, are ignored."""
    head = bylines.head_of(extract.text)
    stated = extract.model_dump(include={"title", "author", "publisher", "url"}, exclude_none=True)
    own_fields = bylines.labelled_fields(head) | _front_matter(extract.text) | stated
    fields = {field: _as_text(value) for field, value in (own_fields | row).items()}
    declared = _as_text(own_fields.get("published") or own_fields.get("date") or "")
    in_text = bylines.days_in([declared, *head, *extract.headers], extract.language)
    # A file may be saved long after its text was written, so `assume_date` beats a later save.
    saved = extract.saved if (extract.saved or seen) <= (assume_date or seen) else None
    dates: dict[DatedBy, list[date | None]] = {  # most trusted first
        "manifest": [row.get("published")],
        "text": [extract.published, *in_text],
        "file name": list(bylines.days_in_name(name)),
        "e-mail": [row.get("sent")],
        "file properties": [saved],
        "assumption": [assume_date and min(assume_date, seen)],
        "guess": [extract.guessed],
    }
    period = parse_date_range(declared, language=extract.language) or bylines.year_in(declared)
    period = period if period and not period.day and period.first <= seen else None
    possible = [(by, day) for by, days in dates.items() for day in days if day and day <= seen]
    if period:  # it names only a month or a year, and just the manifest may contradict that
        within = [(by, d) for by, d in possible if period.first <= d <= period.last]
        possible = [(by, d) for by, d in possible if by == "manifest"]
        possible += [(by, d) for by, d in within if by != "assumption"]
    dated_by, published = possible[0] if possible else (None, None)
    revisions = [extract.revised, *bylines.revisions(extract.text, own_fields, extract.language)]
    revised = max((day for day in revisions if day and day <= seen), default=None)
    visibility = fields.get("visibility", "").casefold()
    is_marked = is_marked_private(name, [fields.get("title", ""), *_marking_lines(extract, head)])
    is_mail = "url" not in row and bool(_EMAIL_PATH.search(name))
    url = web_address(fields.get("url", "").replace(" ", "%20"))
    return Document(
        name=name,
        sha256=sha256(extract.text.encode()),
        title=fields.get("title", "")[:MAX_TITLE_CHARS] or PurePosixPath(name).stem,
        url=url and redacted(url),
        publisher=fields.get("publisher"),
        author=fields.get("author"),
        published=published,
        dated_by=dated_by,
        written_between=(period.first, period.last) if period and not published else None,
        revised=None if dated_by == "manifest" else revised,
        is_private=visibility != "public" if visibility else is_marked or is_mail,
        is_declared_public=visibility == "public",
        **extract.model_dump(include=_COPIED_FIELDS),
    )


def _marking_lines(extract: Extract, head: list[str]) -> list[str]:
    """Returns the lines that may hold a privacy marking. A short last line is a footer."""
    last = extract.text.rstrip().rpartition("\n")[2]
    return [*head, *extract.headers, *extract.stamps, last if len(last) <= MAX_FOOTER_CHARS else ""]


def _front_matter(text: str) -> Row:
    if block := bylines.FRONT_MATTER.match(text):
        try:
            with suppress(ValueError, AttributeError):  # two horizontal rules, and no YAML
                return normalise_row(parse_yaml(block[1]))
        except RecursionError:
            raise Unreadable("has front matter that is nested too deeply; remove it") from None
    return {}


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return _as_text(value.get("name", ""))
    if isinstance(value, list):
        return "; ".join(map(_as_text, value))
    return " ".join(str(value).split())
