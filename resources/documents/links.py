"""Tells a list of web addresses from a document."""

import re

from resources.documents.decoding import Unreadable, decode
from resources.documents.extraction import TABLES, TEXT
from resources.documents.formats.plain_text import csv_rows
from resources.documents.manifests import dated
from resources.documents.records import Row, named_rows
from resources.web.addresses import web_address
from schemas.intake import Link

_LISTED = re.compile(
    r"(?:[-*+•]|\d+[.)])?\s*(?:\[[^\]]*\]\((\S+)\)|[\"<]?((?:https?://|www\.)[^\s\">]*[^\s\">,;]))"
)
LONGEST_LIST = 2_000_000
LONGEST_LINE = 300
LONGEST_HEADING = 60


def link_from(row: Row) -> Link:
    url = web_address(str(row["url"]).replace(" ", "%20"))
    if not url:
        raise Unreadable("is not a web address that starts with http:// or https://")
    about = {name: row[name] for name in Link.model_fields if name in row}
    return Link.model_validate(
        {n: v if n == "published" else str(v) for n, v in about.items()} | {"url": url}
    )


def listed_links(data: bytes, suffix: str, name: str) -> list[Row]:
    """Empty unless the file is a list of addresses."""
    if len(data) > LONGEST_LIST or b"://" not in data[:4000].replace(b"\0", b""):
        return []
    if suffix in TABLES:
        return _in_table(decode(data)[0], name)
    return _in_text(decode(data)[0]) if suffix and suffix in TEXT else []


def _in_text(text: str) -> list[Row]:
    """Most lines start with an address, and the others are short headings or # comments."""
    lines = [
        line.strip()
        for line in text.split("\n")
        if line.strip(" \t,;") and not line.startswith("#")
    ]
    items = list(map(_LISTED.match, lines))
    others = [line for line, item in zip(lines, items, strict=True) if not item]
    is_prose = any(len(line) > LONGEST_HEADING or line.endswith(".") for line in others)
    if (
        is_prose
        or 2 * len(others) > len(lines)
        or any(len(_LISTED.sub("", line)) > LONGEST_LINE for line in lines)
    ):
        return []
    return [
        {"url": re.sub(r"^www\.", "https://www.", item[1] or item[2])} for item in items if item
    ]


def _in_table(text: str, name: str) -> list[Row]:
    """A table with a url column, and no figures or long texts that would make it data."""
    try:
        rows = named_rows(list(csv_rows(text)), "url")
    except ValueError:
        return _in_text(text)
    others = [
        str(v)
        for row in rows
        for column, v in row.items()
        if column not in (*Link.model_fields, "date", "id")
    ]
    is_data = any(
        len(cell) > LONGEST_LINE or re.fullmatch(r"[-+$]?[\d.,]+%?", cell) for cell in others
    )
    return [] if is_data else dated([row for row in rows if "url" in row], name)
