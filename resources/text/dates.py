"""Dates as people write them. One that is partial or ambiguous is refused, never guessed."""

import calendar
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t(?:ember)?)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY, _YEAR = r"\b\d\d?(?:st|nd|rd|th)?\b", r"\b(?:19|20|21)\d\d\b(?![,.]\d)"
_TIME = re.compile(
    rf"(?P<day>{_YEAR}-\d\d-\d\d|\b\d\d?/\d\d?/{_YEAR}"
    rf"|(?:{_DAY} (?:of )?(?i:{_MONTH})|\b(?i:{_MONTH}) {_DAY})(?:,? {_YEAR})?)"
    rf"|(?P<month>\b(?i:{_MONTH}))(?: of)?,? (?P<month_year>{_YEAR})"
    rf"|\b(?P<part>Q[1-4]|H[12]|mid|start|beginning)(?: of |[ -])(?P<part_year>{_YEAR})"
    rf"|(?<=[ynef] )(?P<bare_month>{_MONTH})"
    rf"|(?<![$€£¥])(?<!above )(?<!below )(?<!than )(?<!hit )(?<!reach )(?P<year>{_YEAR})"
)
_CHINESE_DATE = re.compile(
    r"(?:(\d{4}) ?年 ?)?(?<!\d)(1[0-2]|[1-9]) ?月(?: ?(\d\d?) ?[日号])?(底?之?前)?"
)
_PARTS = {f"Q{n}": (3 * n - 2, 3 * n) for n in (1, 2, 3, 4)}
_PARTS |= {"H1": (1, 6), "H2": (7, 12), "mid": (6, 6), "start": (1, 1), "beginning": (1, 1)}
_LEADS_TO_A_DEADLINE = re.compile(r"\b(by|before|until|on|through)( the)?( end of)? $", re.I)
_MONTHS = {name[:3]: name for name in calendar.month_name[1:]}
_MONTH_NAME = re.compile(
    rf"\b(?:{'|'.join(_MONTHS.values())}|(?:{'|'.join(_MONTHS)})t?(?=\.? \d))\b"
)


def parse_date(text: str, day_first: bool | None = None) -> date:
    """Raises ValueError, worded to follow the text."""
    text = text.strip()
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    if not re.search(r"\d{4}", text):
        raise ValueError("is not a date with a four-digit year")
    orders = (False, True) if day_first is None else (day_first,)
    readings = {_read(text, order) for order in ((False,) if re.match(r"\d{4}", text) else orders)}
    if len(readings) > 1:
        raise ValueError("could have the day or the month first")
    return readings.pop()


def day_in(text: object) -> date | None:
    """The date that a short text is, if it is one and nothing else."""
    if isinstance(text, str) and len(text) <= 60 and not re.fullmatch(r"\d*\.?\d+", text):
        with suppress(ValueError):
            return parse_date(text.strip("*_# "))
    return None


def usual_order(column: Iterable[str]) -> bool | None:
    """Whether a column puts the day first, if its dates prove one order and not the other."""
    numeric = filter(None, (re.match(r"\s*(\d\d?)[-/.](\d\d?)[-/.]\d{4}", text) for text in column))
    orders = {int(m[1]) > 12 for m in numeric if max(int(m[1]), int(m[2])) > 12}
    return orders.pop() if len(orders) == 1 else None


def without_dates(text: str) -> str:
    return _TIME.sub(" ", text)


def dates_in_english(text: str) -> str:
    """2025年6月30日 becomes "by 30 June 2025" if 前 follows it, and else "in 30 June 2025"."""

    def spelt(found: re.Match[str]) -> str:
        month = calendar.month_name[int(found[2])]
        return (
            f" {' '.join(filter(None, ['by' if found[4] else 'in', found[3], month, found[1]]))} "
        )

    return _CHINESE_DATE.sub(spelt, text)


def deadline_in(text: str, as_of: date) -> date | None:
    """The end of the period that follows "by", else of an exact one, else of a year."""
    text = re.sub(r"(\d{4})年", r" \1 ", dates_in_english(text))
    ends = [
        (bool(_LEADS_TO_A_DEADLINE.search(before)), not found["year"], end)
        for found in _TIME.finditer(text)
        if (end := _last_day(found, before := text[: found.start()], as_of)) and end >= as_of
    ]
    return max(ends)[2] if ends else None


def months_in(text: str) -> set[str]:
    return {_MONTHS[name[:3]] for name in _MONTH_NAME.findall(dates_in_english(text))}


def _read(text: str, day_first: bool) -> date:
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


def _last_day(found: re.Match[str], before: str, as_of: date) -> date | None:
    if not (period := _period(found, as_of)):
        return None
    is_exclusive = before.lower().endswith("before ")
    return date.fromordinal(period[0].toordinal() - 1) if is_exclusive else period[1]


def _period(found: re.Match[str], as_of: date) -> tuple[date, date] | None:
    if found["day"]:
        years = ("", f" {as_of.year}", f" {as_of.year + 1}")
        days = [day for year in years if (day := day_in(found["day"] + year))]
        day = next((day for day in days if day >= as_of or re.search(_YEAR, found["day"])), None)
        return (day, day) if day else None
    if name := found["month"] or found["bare_month"]:
        month = list(calendar.month_abbr).index(name[:3].title())
        return _months(int(found["month_year"] or as_of.year + (month < as_of.month)), month, month)
    if found["part"]:
        return _months(int(found["part_year"]), *_PARTS[found["part"]])
    return _months(int(found["year"]), 1, 12)


def _months(year: int, first: int, last: int) -> tuple[date, date]:
    return date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1])
