"""Parses English names of calendar periods: a day, a month, a quarter, "within 90 days"."""

import re
from collections.abc import Callable, Collection
from datetime import date
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta

from assets.common.numbers import NUMBER_WORDS
from resources.text import dates
from resources.text.date_ranges import DateRange, month_range
from resources.text.dates import DAY, MONTH, WEEKDAY_NAMES, YEAR, YEARS_AHEAD, month_number

RECENT_DAYS = 7
DAYS_IN_A_MONTH = 30.44

Form = Literal["day", "part", "month", "relative", "duration", "year"]


class Mention(NamedTuple):
    start: int
    end: int
    form: Form
    period: DateRange | None  # None if it has two readings, or is no date
    has_year: bool
    is_an_end: bool  # "the end of March"


_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_STEPS = {"last": -1, "next": 1}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_COUNTS = NUMBER_WORDS | {"a": 1, "fourteen": 14, "eighteen": 18, "sixty": 60, "ninety": 90}
_COUNT = rf"(?P<count>\d{{1,4}}|{'|'.join(_COUNTS)})"
_UNIT = r"(?P<unit>day|week|fortnight|month|quarter|year)s?\b"
_CHINESE_UNITS = {"天": "day", "周": "week", "个月": "month"}
_DURATION = re.compile(
    rf"(?<![A-Za-z\d.,])(?ai:{_COUNT})[ -]?(?P<unit>day|week|month|天|周|个月)s?(?![a-z])"
)
_WEEKDAY = "|".join(WEEKDAY_NAMES)
_ANY_YEAR = rf"(?:{YEAR}|'\d\d\b|{'|'.join(YEARS_AHEAD)}|the year\b(?! \d))"
_OF_YEAR = rf"(?:,? ?(?:of |in )?(?P<year>{_ANY_YEAR}))?"
_ON_WEEKDAY = rf"(?:(?P<weekday>{_WEEKDAY}),? )?"
_THE_END = r"(?P<end>\b(?:the )?(?:end|close|last day|rest|remainder)(?: of |[ -]))?"
_PART = (
    r"(?P<part>\bQ[1-4]|\bH[12]|\b[1-4]Q|\b[12]H"
    rf"|\b(?:the )?(?:{'|'.join(_ORDINALS)}|1st|2nd|3rd|4th|final|(?<=the )last)[ -]"
    r"(?:quarter\b|half(?= of)))"
)


def periods_in(text: str, as_of: date) -> list[Mention]:
    """Finds the periods, in order. One with no year is the next that has not yet ended."""
    mentions: list[Mention] = []
    for form, pattern, read in _GRAMMAR:
        for found in pattern.finditer(text):
            try:
                period = read(found, as_of)
            except (ValueError, OverflowError):
                period = None
            has_year = bool(re.search(r"\d{4}|'\d\d|[QH]\d\d", found[0]))
            is_an_end = bool(found["end"] or found.groupdict().get("ending"))
            mentions.append(Mention(*found.span(), form, period, has_year, is_an_end))
        text = pattern.sub(lambda found: "\0" * len(found[0]), text)
    return sorted(mentions, key=lambda mention: mention.start)


def without_known_durations(text: str, days: Collection[int]) -> str:
    """Removes each duration, such as "12 days", that rounds up or down from a known one."""

    def unless_known(found: re.Match[str]) -> str:
        count, unit = found["count"].lower(), _CHINESE_UNITS.get(found["unit"], found["unit"])
        number = int(count) if count.isdigit() else _COUNTS[count]
        size = _DAYS_IN.get(unit) or _MONTHS_IN[unit] * DAYS_IN_A_MONTH
        return "" if any(abs(number * size - length) < size for length in days) else found[0]

    return _DURATION.sub(unless_known, text)


def _numeric_day(found: re.Match[str], as_of: date) -> DateRange:
    day = dates.parse_date(found["digits"])
    return DateRange(day, day)


def _named_day(found: re.Match[str], as_of: date) -> DateRange:
    """Parses a day with its month's name, or a range such as "17-18 September"."""
    days = (found["day"], found["to"] or found["day"])
    first, last = (int(re.sub(r"\D", "", day)) for day in days)
    month = month_number(found["month"])

    def days_in(year: int) -> DateRange:
        return DateRange(date(year, month, first), date(year, month, last))

    period = _in_year(days_in, found["year"], as_of)
    if last < first or (found["weekday"] and _weekday(found) != period.first.weekday()):
        raise ValueError("it contradicts itself")
    a_year_earlier = period.last - relativedelta(years=1)
    if not found["year"] and 0 < (as_of - a_year_earlier).days <= RECENT_DAYS:
        raise ValueError("it could be the day that has just passed")
    return period


def _part_of_year(found: re.Match[str], as_of: date) -> DateRange:
    name = found["part"].lower().removeprefix("the ")
    months = _MONTHS_IN["quarter" if "q" in name else "half"]
    digit = re.search(r"\d", name)
    number = int(digit[0]) if digit else _ORDINALS.get(re.split("[ -]", name)[0], 12 // months)
    year = found["early_year"] or found["short_year"] or found["year"]
    return _in_year(lambda year: month_range(year, months * (number - 1) + 1, months), year, as_of)


def _month(found: re.Match[str], as_of: date) -> DateRange:
    month, which = month_number(found["month"]), (found["which"] or "").lower()
    if (which == "next" and month >= as_of.month) or (which == "this" and month < as_of.month):
        raise ValueError("it could be this year's or next year's")
    if which == "last":
        return month_range(as_of.year - (month >= as_of.month), month, 1)
    year = found["early_year"] or found["year"]
    return _in_year(lambda year: month_range(year, month, 1), year, as_of)


def _calendar_unit(found: re.Match[str], as_of: date) -> DateRange:
    months = _MONTHS_IN[found["unit"].lower()]
    first = date(as_of.year, as_of.month - (as_of.month - 1) % months, 1)
    first += relativedelta(months=months * _STEPS.get((found["which"] or "").lower(), 0))
    return month_range(first.year, first.month, months)


def _year_end(found: re.Match[str], as_of: date) -> DateRange:
    return month_range(_year(found["early_year"] or found["year"] or "this year", as_of), 1, 12)


def _near_day(found: re.Match[str], as_of: date) -> DateRange:
    if not found["weekday"]:
        day = as_of + relativedelta(days=int(found["name"].lower() == "tomorrow"))
    elif found["which"] or _weekday(found) == as_of.weekday():
        raise ValueError("it could be in either of two weeks")
    else:
        day = as_of + relativedelta(weekday=_weekday(found))
    return DateRange(day, day)


def _duration(found: re.Match[str], as_of: date) -> DateRange:
    count, unit = (found["count"] or "one").lower(), found["unit"].lower()
    if not found["count"] and found["lead"].lower() != "within":
        raise ValueError("it could be the calendar's next one")
    number = int(count) if count.isdigit() else _COUNTS[count]
    if unit in _DAYS_IN:
        return DateRange(as_of, as_of + relativedelta(days=number * _DAYS_IN[unit]))
    return DateRange(as_of, as_of + relativedelta(months=number * _MONTHS_IN[unit]))


def _whole_year(found: re.Match[str], as_of: date) -> DateRange:
    year = _year(found["year"], as_of)
    middle = date(year, 6, 30)
    return DateRange(middle, middle) if found["mid"] else month_range(year, 1, 12)


def _in_year(period_of: Callable[[int], DateRange], year: str | None, as_of: date) -> DateRange:
    period = period_of(_year(year or "this year", as_of))
    return period if year or period.last >= as_of else period_of(as_of.year + 1)


def _year(written: str, as_of: date) -> int:
    if digits := re.search(r"\d+", written):
        return int(digits[0]) if len(digits[0]) == 4 else 2000 + int(digits[0])
    return as_of.year + YEARS_AHEAD.get(written.lower(), 0)


def _weekday(found: re.Match[str]) -> int:
    return WEEKDAY_NAMES.index(found["weekday"].title())


# In order of precedence: the words that one rule matches are hidden from the later ones.
_RULES: list[tuple[Form, str, Callable[[re.Match[str], date], DateRange]]] = [
    (
        "day",
        r"\b(?P<digits>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.](?:\d\d?|[a-z]{3})[-/.]\d{4})\b",
        _numeric_day,
    ),
    (
        "day",
        rf"{_ON_WEEKDAY}(?:\bthe )?(?<![\d.,$€£:-])(?P<day>{DAY})(?: ?- ?(?P<to>{DAY}))? (?:of )?"
        rf"(?P<month>{MONTH}){_OF_YEAR}",
        _named_day,
    ),
    (
        "day",
        rf"{_ON_WEEKDAY}\b(?P<month>{MONTH}) (?:the )?(?P<day>{DAY})(?![.,:]\d\d?\d?\b|%)"
        rf"(?: ?- ?(?P<to>{DAY})(?! {MONTH}))?{_OF_YEAR}",
        _named_day,
    ),
    (
        "part",
        rf"(?:(?P<early_year>{YEAR})[ -])?{_PART}"
        rf"(?:(?P<short_year>(?:20)?\d\d|[ /-]\d\d(?![.,]\d|%)|[/-]{YEAR})\b|\b{_OF_YEAR})",
        _part_of_year,
    ),
    (
        "month",
        rf"(?:\b(?P<which>this|next|last) |(?P<early_year>{YEAR}) )?\b(?P<month>{MONTH}){_OF_YEAR}",
        _month,
    ),
    (
        "duration",
        r"\b(?P<lead>within|in|(?:over|during)(?= the (?:next|coming))) (?:the (?:next|coming) "
        rf"|(?!day|week|month|quarter|year))(?:{_COUNT} )?{_UNIT}(?!-)"
        r"(?:'? time| (?:from|of) (?:now|today))?",
        _duration,
    ),
    ("duration", rf"\b{_COUNT} {_UNIT} from (?:now|today)", _duration),
    (
        "relative",
        rf"(?:(?P<early_year>{YEAR}) )?\b(?P<ending>(?:the )?year(?:'s)?[ -]?end|EOY)\b{_OF_YEAR}",
        _year_end,
    ),
    (
        "year",
        rf"(?P<mid>\bmid[ -]|\bthe middle of )?(?:\b(?:the )?(?:calendar year|calendar|year) )?"
        rf"(?P<year>{YEAR}|(?(mid)(?:{_ANY_YEAR}|year\b)|(?!)))",
        _whole_year,
    ),
    (
        "relative",
        r"(?:\b(?P<which>this|next|(?<!the )last|the current) |(?(end)(?:the )?|(?!)))"
        r"(?:calendar )?(?P<unit>month|quarter|year)\b",
        _calendar_unit,
    ),
    (
        "relative",
        rf"\b(?:(?P<name>today|tomorrow)"
        rf"|(?:this |(?P<which>next|last) )?(?P<weekday>{_WEEKDAY}))\b",
        _near_day,
    ),
]
_GRAMMAR = [(form, re.compile(_THE_END + rule, re.I), read) for form, rule, read in _RULES]
