"""Numbers as people type them, and the deadline that a question names."""

import calendar
import re
from datetime import date

from resources.documents.dates import day_in, parse_date
from schemas.quantities import Quantity
from schemas.stops import BadInput

LARGEST = 1e18
_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"
_AMOUNT = re.compile(
    rf"({_DIGITS})(?:(k|m|bn?|tn?)\b|\s?(thousand|million|billion|trillion)\b)?", re.I
)
_TYPED = re.compile(rf"([-−+]?)[$€£¥]?\s?({_AMOUNT.pattern})\s?[^\d\s,.]*(?: [^\d]+)?", re.I)
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t(?:ember)?)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY, _YEAR = r"\b\d\d?(?:st|nd|rd|th)?\b", r"\b(?:19|20|21)\d\d\b(?![,.]\d)"
_TIME = re.compile(
    rf"(?P<day>{_YEAR}-\d\d-\d\d|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? {_YEAR})?)"
    rf"|(?P<month>\b{_MONTH})(?: of)? (?P<month_year>{_YEAR})"
    rf"|\bQ(?P<quarter>[1-4])(?: of)? (?P<quarter_year>{_YEAR})"
    rf"|(?<=[yn] )(?P<bare_month>{_MONTH})"
    rf"|(?<![$€£¥])(?<!above )(?<!below )(?<!than )(?P<year>{_YEAR})"
)


def parse_quantity(text: str, *, is_date: bool) -> Quantity:
    if is_date:
        try:
            return parse_date(text)
        except ValueError as error:
            raise BadInput(f"The date {text!r} {error}.", "Write it as YYYY-MM-DD.") from None
    typed = _TYPED.fullmatch(text.strip())
    if not typed or (size := _amount(*typed.groups()[2:])) > LARGEST:
        raise BadInput(f"{text!r} is not a number.", "Write it as in 1234.5, with a point.")
    return -size if typed[1] in ("-", "−") else size


def amounts_in(text: str) -> set[float]:
    """Without its dates. $64,000 and 64k are one amount."""
    return {_amount(*found.groups()) for found in _AMOUNT.finditer(without_dates(text))}


def without_dates(text: str) -> str:
    return _TIME.sub(" ", text)


def deadline_in(text: str, as_of: date) -> date | None:
    """The end of the latest period that it names, unless that is past."""
    ends = [_last_day(found, text[: found.start()], as_of) for found in _TIME.finditer(text)]
    return max((end for end in ends if end and end >= as_of), default=None)


def _amount(digits: str, letter: str | None, word: str | None) -> float:
    scale = _SCALES.get((letter or word or "").lower().replace("thousand", "k")[:1], 1)
    return float(f"{float(digits.replace(',', '')) * scale:.15g}")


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
        month = list(calendar.month_abbr).index(name[:3])
        return _months(int(found["month_year"] or as_of.year + (month < as_of.month)), month, month)
    if found["quarter"]:
        last = 3 * int(found["quarter"])
        return _months(int(found["quarter_year"]), last - 2, last)
    return _months(int(found["year"]), 1, 12)


def _months(year: int, first: int, last: int) -> tuple[date, date]:
    return date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1])
