"""What a text says of itself: the fields at its top, its date, and when it was revised."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import takewhile
from pathlib import PurePosixPath

from resources.text.datelines import Days, days_meant
from resources.text.dates import YEAR, day_in
from resources.text.tables import is_row

HEAD_LINES = 8
LONGEST_BYLINE = 120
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
    """Its first lines, above any table."""
    lines = filter(None, map(str.strip, text[:3000].split("\n")))
    return list(takewhile(lambda line: not is_row(line), lines))[:HEAD_LINES]


def labelled_fields(head: list[str]) -> dict[str, str]:
    found = {field[1].lower(): field[2] for field in map(FIELD.fullmatch, reversed(head)) if field}
    fields = {"date" if name in _DATE_LABELS else name: value for name, value in found.items()}
    titles = [line for n, line in enumerate(head) if re.match("# " if n else "#{1,6} ", line)]
    titles = [title.lstrip("# ") for title in titles if not days_meant(title)]
    return {"title": titles[0]} | fields if titles else fields


def days_in(lines: Iterable[str], language: str) -> list[date]:
    """Those that stand alone, or in a line such as "By Ann Lee | Published 4 May 2025".

    A date in a sentence may be any date at all.
    """
    pieces = (
        _DATE_WORDS.sub("", piece.strip("*_# "))
        for line in lines
        if len(line) <= LONGEST_BYLINE and not line.startswith(("- ", "* "))
        for piece in re.split(r" [|/·•—–-] | (?=[A-Z][a-z]+day, )", line)
    )
    meant = (days_meant(piece, language=language) for piece in pieces)
    return [days.first for days in meant if days and days.day]


def days_in_name(name: str) -> list[date]:
    """The latest date in the file's own name, or else in its folders'."""
    for part in (PurePosixPath(name).name, name):
        if days := list(filter(None, (day_in("-".join(d)) for d in _DATE_IN_NAME.findall(part)))):
            return [max(days)]
    return []


def year_in(text: str) -> Days | None:
    """For a date such as "spring 2025"."""
    years = re.findall(YEAR, text)
    return days_meant(max(years)) if years else None


def revisions(text: str, fields: Mapping[str, object], language: str) -> list[date]:
    """The days of stamps such as "(Updated 4 May 2025)", which do not say what was changed."""
    stamps = [*_REVISION.findall(f"{text[:3000]}\n{text[-500:]}")]
    stamps += [str(fields[name]) for name in _REVISION_FIELDS if name in fields]
    meant = (days_meant(stamp, language=language) for stamp in stamps)
    spanned = (days_in([line], language)[1:] for line in head_of(text))  # as in "1 May - 9 June"
    stamped = [days.first if days.is_period else days.last for days in meant if days]
    return stamped + [day for later in spanned for day in later]
