"""Recognises a text or CSV file that is a list of URLs, and reads its links."""

import re

from resources.documents.decoding import Unreadable, decode
from resources.documents.extraction import TABLE_SUFFIXES, TEXT_SUFFIXES
from resources.documents.formats.plain_text import csv_rows
from resources.documents.manifests import with_published_dates
from resources.documents.records import Row, named_rows
from resources.web.addresses import web_address
from schemas.intake import Link

_LINK_LINE = re.compile(
    r"(?:[-*+•]|\d+[.)])?\s*(?:\[[^\]]*\]\((\S+)\)|[\"<]?((?:https?://|www\.)[^\s\">]*[^\s\">,;]))"
)
MAX_LIST_BYTES = 2_000_000
MAX_LINE_CHARS = 300
MAX_HEADING_CHARS = 60


def link_from(row: Row) -> Link:
    url = web_address(str(row["url"]).replace(" ", "%20"))
    if not url:
        raise Unreadable("is not a web address that starts with http:// or https://")
    given = {n: v if n == "published" else str(v) for n, v in row.items() if n in Link.model_fields}
    return Link.model_validate(given | {"url": url})


def listed_links(data: bytes, suffix: str, name: str) -> list[Row]:
    """Returns a row for each link, or nothing if the file is not a list of URLs."""
    if len(data) > MAX_LIST_BYTES or b"://" not in data[:4000].replace(b"\0", b""):
        return []
    if suffix in TABLE_SUFFIXES:
        return _links_in_table(decode(data)[0], name)
    return _links_in_text(decode(data)[0]) if suffix and suffix in TEXT_SUFFIXES else []


def _links_in_text(text: str) -> list[Row]:
    """Reads a list in which most lines start with a URL, and the rest are headings."""
    lines = [ln.strip() for ln in text.split("\n") if ln.strip(" \t,;") and not ln.startswith("#")]
    urls = [link[1] or link[2] for link in map(_LINK_LINE.match, lines) if link]
    others = [line for line in lines if not _LINK_LINE.match(line)]
    is_prose = any(len(line) > MAX_HEADING_CHARS or line.endswith(".") for line in others)
    has_long_line = any(len(_LINK_LINE.sub("", line)) > MAX_LINE_CHARS for line in lines)
    if is_prose or has_long_line or len(others) > len(urls):
        return []
    return [{"url": re.sub(r"^www\.", "https://www.", url)} for url in urls]


def _links_in_table(text: str, name: str) -> list[Row]:
    """Reads a table with a url column, unless figures or long texts show that it is data."""
    try:
        rows = named_rows(list(csv_rows(text)), "url")
    except ValueError:
        return _links_in_text(text)
    link_columns = (*Link.model_fields, "date", "id")
    cells = [str(v) for row in rows for column, v in row.items() if column not in link_columns]
    is_data = any(len(c) > MAX_LINE_CHARS or re.fullmatch(r"[-+$]?[\d.,]+%?", c) for c in cells)
    return [] if is_data else with_published_dates([row for row in rows if "url" in row], name)
