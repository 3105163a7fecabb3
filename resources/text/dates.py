"""Parses dates as people write them. A partial or ambiguous date is refused, never guessed."""

import calendar
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime
from typing import Literal, NamedTuple

MONTH_NAMES = tuple(calendar.month_name[1:])
SHORT_MONTH_NAMES = ("Sept", *(name[:3] for name in MONTH_NAMES if len(name) > 3))
MONTH_NUMBERS = {
    spelling.lower(): number
    for number, name in enumerate(MONTH_NAMES, start=1)
    for spelling in (name, *SHORT_MONTH_NAMES)
    if name.startswith(spelling)
}
WEEKDAY_NAMES = tuple(calendar.day_name)
SPREADSHEET_EPOCH = date(1899, 12, 30)
YEARS_AHEAD = {"last year": -1, "this year": 0, "next year": 1}

# Patterns for others to build on. They capture nothing, and expect a month to have its capital.
_FULL_MONTH, _SHORT_MONTH = "|".join(MONTH_NAMES), "|".join(SHORT_MONTH_NAMES)
MONTH = rf"(?:(?:{_FULL_MONTH})\b|(?:{_SHORT_MONTH})\b\.?)"
DAY = r"\b\d\d?(?:st|nd|rd|th)?\b"
YEAR = r"\b(?:19|20|21)\d\d\b(?![,.]\d)"
BEFORE_A_NUMBER = ("above", "below", "than", "hit", "reach", "exceed", "over", "under", "at")

_CLEAR_MONTH = rf"(?:{_FULL_MONTH})\b|(?:{_SHORT_MONTH})\b\.?(?= \d)"  # a lone Jan is a person
_NO_NUMBER = "(?<![$€£¥])" + "".join(rf"(?<!\b{word} )" for word in BEFORE_A_NUMBER)
_ANY_DATE = re.compile(
    rf"{YEAR}-\d\d-\d\d|\b\d\d?[/.]\d\d?[/.]{YEAR}"
    rf"|(?:{DAY} (?:of )?(?i:{MONTH})|\b(?i:{MONTH}) {DAY})(?:,? {YEAR})?"
    rf"|\b(?i:{MONTH})(?: of)?,? {YEAR}|\b(?:Q[1-4]|H[12]|mid|start|beginning)(?: of |[ -]){YEAR}"
    rf"|(?<=[ynef] ){MONTH}|{_NO_NUMBER}{YEAR}"
)
_CHINESE_DATE = re.compile(
    r"(?:(\d{4}) ?年 ?)?(?<!\d)(1[0-2]|[1-9]) ?月(?: ?(\d\d?) ?[日号])?(底?之?前)?"
)
_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b")
_DATE_IN_PROSE = re.compile(
    rf"(?:\b(?P<follows>[^\W\d]+) )?(?:(?P<early>{DAY}) )?"
    rf"\b(?P<month>{_CLEAR_MONTH})(?: (?P<late>{DAY})(?:[-–]\d\d?\b)?)?"
    rf"(?:,? (?:of )?(?P<year>{YEAR}|{'|'.join(YEARS_AHEAD)}))?"
)
_BEFORE_A_MONTH = {"in", "by", "since", "until", "of", "the", "our", "its", "early", "late"}
_FUTURE_TENSE = re.compile(
    r"\b(will|would|next|until|due|deadline|expect\w*|plans?|scheduled|upcoming|by)\b"
)
_PAST_TENSE = re.compile(r"\b(was|were|had|last|since|\w{3,}ed)\b")


class DateMention(NamedTuple):
    day: date
    precision: Literal["day", "month"]
    follows: str


def parse_date(text: str, day_first: bool | None = None) -> date:
    """Parses a complete date. Its ValueError's message continues "The date X ..."."""
    text = text.strip()
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    if not re.search(r"\d{4}", text):
        raise ValueError("is not a date with a four-digit year")
    orders = (False, True) if day_first is None else (day_first,)
    if re.match(r"\d{4}", text):  # after the year comes the month
        orders = (False,)
    readings = {_parse_complete(text, order) for order in orders}
    if len(readings) > 1:
        raise ValueError("could have the day or the month first")
    return readings.pop()


def try_parse_date(text: object) -> date | None:
    """Returns the date if the whole of a short text is one, and otherwise None."""
    if isinstance(text, str) and len(text) <= 60 and not re.fullmatch(r"\d*\.?\d+", text):
        with suppress(ValueError):
            return parse_date(text.strip("*_# "))
    return None


def infer_day_first(column: Iterable[str]) -> bool | None:
    """Whether a column puts the day first, if its dates prove one order and not the other."""
    numeric = filter(None, (re.match(r"\s*(\d\d?)[-/.](\d\d?)[-/.]\d\d", text) for text in column))
    orders = {int(m[1]) > 12 for m in numeric if max(int(m[1]), int(m[2])) > 12}
    return orders.pop() if len(orders) == 1 else None


def without_dates(text: str) -> str:
    return _ANY_DATE.sub(" ", text)


def dates_in_english(text: str) -> str:
    """Translates Chinese dates: 2025年6月30日 is "in 30 June 2025", or "by ..." before 前."""

    def spelt(found: re.Match[str]) -> str:
        words = ["by" if found[4] else "in", found[3], MONTH_NAMES[int(found[2]) - 1], found[1]]
        return f" {' '.join(filter(None, words))} "

    return _CHINESE_DATE.sub(spelt, text)


def month_number(name: str) -> int:
    return MONTH_NUMBERS[name.lower().rstrip(".")]


def months_in(text: str) -> set[str]:
    names = re.findall(rf"\b(?:{_CLEAR_MONTH})", dates_in_english(text))
    return {MONTH_NAMES[month_number(name) - 1] for name in names}


def dates_in(text: str, written: date | None) -> Iterator[DateMention]:
    """Yields the days and months that a text names, except those of an uncertain year."""
    spelt = _ISO_DATE.sub(lambda iso: f"{iso[3]} {MONTH_NAMES[int(iso[2]) - 1]} {iso[1]}", text)
    spelt = dates_in_english(spelt)
    for match in _DATE_IN_PROSE.finditer(spelt):
        day, follows = match["early"] or match["late"], (match["follows"] or "").lower()
        if day or match["year"] or follows in _BEFORE_A_MONTH:  # alone, it may be someone's name
            with suppress(ValueError):
                month = month_number(match["month"])
                year = _infer_year(match["year"], month, spelt, written)
                number = int(re.sub(r"\D", "", day or "1"))
                yield DateMention(date(year, month, number), "day" if day else "month", follows)


def _parse_complete(text: str, day_first: bool) -> date:
    from dateutil import parser

    try:
        # The parser fills a missing part from its default, which two defaults expose.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
    except (ValueError, OverflowError):
        raise ValueError("is not a date") from None
    if one != other:
        raise ValueError("lacks a day or a month")
    if re.match(r"\d{4}\D(1[3-9]|[23]\d)\D", text):  # the parser would swap month and day
        raise ValueError("is not a date")
    return one


def _infer_year(stated: str | None, month: int, text: str, written: date | None) -> int:
    """Picks the nearest year, or the tense's if the month is far off. Raises ValueError."""
    if stated and stated.isdigit():
        return int(stated)
    if written is None or (not stated and re.search(rf"{YEAR}|(last|next) year", text)):
        raise ValueError("it may belong to another year")
    if stated:
        return written.year + YEARS_AHEAD[stated]
    months = {written.year + step: 12 * step + month - written.month for step in (-1, 0, 1)}
    nearest = min(months, key=lambda year: abs(months[year]))
    is_future, is_past = bool(_FUTURE_TENSE.search(text)), bool(_PAST_TENSE.search(text))
    if abs(months[nearest]) <= 2:
        return nearest
    if is_future == is_past:
        raise ValueError("it could be either year")
    years = [year for year in months if (months[year] > 0) == is_future]
    return min(years, key=lambda year: abs(months[year]))
