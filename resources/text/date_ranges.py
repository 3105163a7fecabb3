"""Parses a short text, such as a dateline or a table cell, into the range of days it covers."""

import calendar
import re
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

from resources.text.dates import MONTH_NUMBERS, YEAR, try_parse_date

MAX_DATE_CHARS = 60
_QUARTER = re.compile(r"(?:(\d{4})[- ]?)?([QH])([1-4])(?:[- ](\d{4}))?")
_MONTH = re.compile(r"(\d{4}) ?[-/M年] ?(0?[1-9]|1[0-2]) ?月?|(0?[1-9]|1[0-2])/(\d{4})")
_NAMED_MONTH = re.compile(r"([^\W\d]+)\.?(?:,? (\d{4})|-(\d\d|\d{4}))")
_NUMERIC = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?:,? \d\d?:.*)?")
_SHORT_YEAR = re.compile(r"^(\d\d?[- ][A-Za-z]{3})[- ]([0-6]\d)$")
_FIRST_OF_A_RANGE = re.compile(
    r"^\d\d?( [A-Za-z]+)? ?[-–] ?(?=\d\d? [A-Za-z])|(?<=[a-z] )\d\d?[-–](?=\d\d?\b)"
)
_WEEK = re.compile(r"(\d{4})-?W(\d\d)")
_CHINESE = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]")


class DateRange(NamedTuple):
    first: date
    last: date
    is_period: bool = False  # a whole month or year, as opposed to one ambiguous day

    @property
    def day(self) -> date | None:
        return self.first if self.first == self.last else None


@lru_cache(maxsize=4096)
def parse_date_range(
    text: str, day_first: bool | None = None, language: str = "en"
) -> DateRange | None:
    """Parses a text that is only a day, week, month, quarter or year, or returns None."""
    text = re.sub(r"^[(\[](.*)[)\]]$", r"\1", text.strip("*_# ."))
    if len(text) > MAX_DATE_CHARS or not re.search(r"\d\d", text):
        return None
    text = _FIRST_OF_A_RANGE.sub("", _SHORT_YEAR.sub(r"\1-20\2", text))
    with suppress(ValueError):
        if numeric := _NUMERIC.fullmatch(text):
            return _numeric_date(int(numeric[1]), int(numeric[2]), int(numeric[3]), day_first)
        if period := _parse_period(text):
            return period
        day = try_parse_date(_CHINESE.sub(r"\1-\2-\3", text)) or _parse_in_language(text, language)
        return DateRange(day, day) if day else None
    return None


def _numeric_date(one: int, other: int, year: int, day_first: bool | None) -> DateRange | None:
    year = year if year > 99 else datetime.strptime(f"{year:02}", "%y").year
    days = []
    for is_day_first, (month, day) in ((True, (other, one)), (False, (one, other))):
        with suppress(ValueError):
            days += [date(year, month, day)] if day_first in (None, is_day_first) else []
    return DateRange(min(days), max(days)) if days else None


def _parse_period(text: str) -> DateRange | None:
    if re.fullmatch(r"(1[89]|2[01])\d\d", text):
        return month_range(int(text), 1, 12)
    if (part := _QUARTER.fullmatch(text)) and (year := part[1] or part[4]):
        length = 3 if part[2] == "Q" else 6
        return month_range(int(year), length * (int(part[3]) - 1) + 1, length)
    if week := _WEEK.fullmatch(text):
        monday, sunday = (date.fromisocalendar(int(week[1]), int(week[2]), n) for n in (1, 7))
        return DateRange(monday, sunday, is_period=True)
    if month := _MONTH.fullmatch(text):
        return month_range(int(month[1] or month[4]), int(month[2] or month[3]), 1)
    if (named := _NAMED_MONTH.fullmatch(text)) and named[1].lower() in MONTH_NUMBERS:
        year = named[2] or named[3]
        number = datetime.strptime(year, "%Y" if len(year) == 4 else "%y").year
        return month_range(number, MONTH_NUMBERS[named[1].lower()], 1)
    return None


def month_range(year: int, first: int, count: int) -> DateRange:
    last = first + count - 1
    end = date(year, last, calendar.monthrange(year, last)[1])
    return DateRange(date(year, first, 1), end, is_period=True)


def _parse_in_language(text: str, language: str) -> date | None:
    if language == "en" or not re.search(YEAR, text):
        return None
    import dateparser

    strict = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    found = dateparser.parse(text, languages=[language], settings=strict)
    return found.date() if found else None
