"""Numbers as people type them, and the deadline that a question names."""

import calendar
import re
from datetime import date

from resources.documents.dates import day_in, parse_date
from resources.text.numerals import DIGITS, SCALE_WORDS, SHORT_SCALES, value_of
from schemas.intake import Question
from schemas.quantities import Quantity
from schemas.stops import BadInput

LARGEST = 1e18
_SCALE_WORD = rf"(?P<word>{'|'.join(SCALE_WORDS)})s?\b"
_SCALE_LETTERS = rf"(?P<letters>{'|'.join(SHORT_SCALES)}|t)\b"
_AMOUNT = re.compile(rf"(?P<digits>{DIGITS}|\.\d+)(?:\s?{_SCALE_LETTERS}|\s?{_SCALE_WORD})?", re.I)
_TYPED = re.compile(
    rf"(?P<sign>[-−+]?)[$€£¥]?\s?{_AMOUNT.pattern}(?P<power>e[-+]?\d\d?)?[^\d,.]*", re.I
)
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


def quantity_for(text: str, question: Question, unit: str | None = None) -> Quantity:
    """Where the question counts in billions, "2.5bn" is 2.5."""
    if question.kind == "date":
        try:
            return parse_date(text)
        except ValueError as error:
            raise BadInput(f"The date {text!r} {error}.", "Write it as YYYY-MM-DD.") from None
    typed = _TYPED.fullmatch(text.strip())
    size = _amount(typed) * float(f"1{typed['power'] or ''}") if typed else LARGEST
    if not typed or size >= LARGEST:
        raise BadInput(f"{text!r} is not a number.", "Write it as in 1234.5, with a point.")
    unit = unit or question.unit or ""
    counted_in = re.search(rf"(?:^\W*|many |\bin ){_SCALE_WORD}", f"{unit} {question.text}", re.I)
    if typed["letters"] and typed["letters"].casefold() == unit.casefold():  # metres or tonnes
        size = value_of(typed["digits"])
    elif counted_in and (typed["letters"] or typed["word"]):
        size = float(f"{size / value_of('1', counted_in['word']):.15g}")
    return -size if typed["sign"] in ("-", "−") else size


def amounts_in(text: str) -> set[float]:
    """Without its dates. $64,000 and 64k are one amount."""
    return set(map(_amount, _AMOUNT.finditer(without_dates(text))))


def with_plain_amounts(text: str) -> str:
    return _AMOUNT.sub(lambda found: f"{_amount(found):.15g}", text)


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


def _amount(found: re.Match[str]) -> float:
    return value_of(found["digits"], found["letters"] or found["word"])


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
