"""Reads a text's own metadata: the labelled fields at its top, and its publication dates."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import takewhile
from pathlib import PurePosixPath

from resources.text.date_ranges import DateRange, parse_date_range
from resources.text.dates import YEAR, try_parse_date
from resources.text.tables import is_row

HEAD_LINES = 8
MAX_BYLINE_CHARS = 120
FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---$", re.DOTALL | re.MULTILINE)
_DATE_LABELS = ("sent", "datum", "fecha", "日期", "日付", "发布时间")
FIELD = re.compile(
    rf"[*_]*(title|author|publisher|published|date|url|visibility|{'|'.join(_DATE_LABELS)})"
    r"[*_]* ?[:：][*_]*\s*(.{1,300})$",
    re.IGNORECASE | re.MULTILINE,
)
_REVISION_FIELDS = ("updated", "modified", "lastmod", "last_modified", "last_updated", "revised")
_REVISION = re.compile(
    r"(?:^|[|·•(\[,;—–-] ?)[*_]*(?:last )?(?:updated|revised|modified|edited)(?: on)?[*_]*:?[*_]* "
    r"([^|·•)\]\n]{6,60}?)[.*_]*(?=[|·•)\]]*[*_]*$| [|·•])",
    re.IGNORECASE | re.MULTILINE,
)
_DATE_WORDS = re.compile(
    r"^(last |first )?(published|posted|updated|revised|modified|issued|released)( on)?:?\s*", re.I
)
_DATE_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_./]?(\d\d)[-_./]?(\d\d)(?!\d)")


def head_of(text: str) -> list[str]:
    """Returns the first non-empty lines, stopping at a table."""
    lines = filter(None, map(str.strip, text[:3000].split("\n")))
    return list(takewhile(lambda line: not is_row(line), lines))[:HEAD_LINES]


def labelled_fields(head: list[str]) -> dict[str, str]:
    found = {field[1].lower(): field[2] for field in map(FIELD.fullmatch, reversed(head)) if field}
    fields = {"date" if name in _DATE_LABELS else name: value for name, value in found.items()}
    titles = [line for n, line in enumerate(head) if re.match("# " if n else "#{1,6} ", line)]
    titles = [title.lstrip("# ") for title in titles if not parse_date_range(title)]
    return {"title": titles[0]} | fields if titles else fields


def days_in(lines: Iterable[str], language: str) -> list[date]:
    """Finds dates that stand alone or in a byline ("By Ann Lee | Published 4 May 2025").

    A date inside a sentence is ignored, since it may be about anything.
    """
    pieces = (
        _DATE_WORDS.sub("", piece.strip("*_# "))
        for line in lines
        if len(line) <= MAX_BYLINE_CHARS and not line.startswith(("- ", "* "))
        for piece in re.split(r" [|/·•—–-] | (?=[A-Z][a-z]+day, )", line)
    )
    ranges = (parse_date_range(piece, language=language) for piece in pieces)
    return [days.first for days in ranges if days and days.day]


def days_in_name(name: str) -> list[date]:
    """Returns the latest date in the file's name, or else in its folders' names."""
    for part in (PurePosixPath(name).name, name):
        if days := list(
            filter(None, (try_parse_date("-".join(d)) for d in _DATE_IN_NAME.findall(part)))
        ):
            return [max(days)]
    return []


def year_in(text: str) -> DateRange | None:
    """Returns the whole year of a vague date such as "spring 2025"."""
    years = re.findall(YEAR, text)
    return parse_date_range(max(years)) if years else None


def revisions(text: str, fields: Mapping[str, object], language: str) -> list[date]:
    """Returns the revision dates in stamps such as "(Updated 4 May 2025)"."""
    stamps = [*_REVISION.findall(f"{text[:3000]}\n{text[-500:]}")]
    stamps += [str(fields[name]) for name in _REVISION_FIELDS if name in fields]
    ranges = (parse_date_range(stamp, language=language) for stamp in stamps)
    spanned = (days_in([line], language)[1:] for line in head_of(text))  # as in "1 May - 9 June"
    stamped = [days.first if days.is_period else days.last for days in ranges if days]
    return stamped + [day for later in spanned for day in later]
