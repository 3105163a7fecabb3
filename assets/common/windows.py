"""Reads the days that a question on a series is about, and the day that it compares them with."""

import re
from datetime import date, timedelta
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta

from assets.common.deadlines import Phrase, time_phrases
from assets.common.periods import periods_in
from resources.text.date_ranges import DateRange
from resources.text.dates import MONTH, YEAR

EARLIER_VALUE = "§"  # stands for the value on an earlier day, as in "higher than today"

# "On 30 June" and "at the end of June" are days, and "in June" is a period. The rest run from now.
Shape = Literal["day", "week ending", "period", "by", "before", "until"]


class Window(NamedTuple):
    shape: Shape
    first: date
    last: date


class Times(NamedTuple):
    rest: str  # the text without its times
    window: Window | None
    compared_with: DateRange | None
    doubt: str | None  # why the window has no one reading


_FROM_NOW = re.compile(
    r"\b(?:between (?:now|today) and|from (?:now|today) (?:to|until|through))\b", re.I
)
_ENDS_A_PERIOD = re.compile(
    r"(?<!\bby )(?<!\bat )(?<!\bthe )(?<!\bbefore )(?<!\buntil )(?<!year[ -])"
    rf"\b(?:end|finish|close)(?:e?s)?(?: out)? (?=(?:the|this|next) (?:year|quarter|month)\b"
    rf"|{YEAR}|{MONTH}|[QH]\d)",
    re.I,
)
_LEVEL = r"(?:closing )?(?:level|value|close|price|rate|reading)"
_NOW = re.compile(
    r"\b(?:(?<=than )(?:(?:it is|they are) )?(?:(?:right )?now|currently|at present)"
    rf"|(?:its|their|the) (?:current|present|latest) {_LEVEL}(?! of))\b",
    re.I,
)
_COMPARED = re.compile(
    r"\b(?<!later )(?<!earlier )(?<!sooner )(?<!or )(?:than|above|below|exceeds?) "
    rf"(?P<words>(?:(?:where )?(?:it|they) \w+ |(?:its|their|the) (?:{_LEVEL} )?)?"
    r"(?P<preposition>(?:on|in|at|of|as of) )?)$",
    re.I,
)
_LEAD_IN = re.compile(r"(?:\b(?:in|for|during|over|of|on|at) )?(?:\bthe )?(?:month of )?$", re.I)
_LEADS: dict[Shape, str] = {
    "week ending": r"week ending",
    "until": r"until|till|through|thru|up to",
    "before": r"before|prior|ahead|within|over|during the (?:next|coming)|in the (?:next|coming)",
}


def read_times(text: str, today: date) -> Times:
    """Takes the times out of a normalised text. `today` is the day that its words count from."""
    text = _ENDS_A_PERIOD.sub("be at the end of ", _FROM_NOW.sub("through", text))
    text, compared_with = _without_comparison(_NOW.sub("today", text), today)
    found = time_phrases(text, today)
    is_ahead = any(phrase.day >= today for phrase in found)
    phrases = [p for p in found if not _only_describes(p, today, is_ahead)]
    unclear = [p for p in phrases if p.role not in ("limit", "setting", "label")]
    windows = {_window(p, text, today) for p in phrases if p not in unclear}
    words = "” and “".join(text[p.start : p.mention.end].strip() for p in phrases)
    for phrase in reversed(phrases):
        after = re.sub(r"^'s", "", text[phrase.mention.end :])
        text = f"{_LEAD_IN.sub('', text[: phrase.start])} {after}"
    if unclear or None in windows or len(windows) > 1:
        return Times(text, None, compared_with, f"“{words}” may be read as more than one period")
    window = windows.pop() if windows else None
    return Times(text, window, compared_with, None)


def _only_describes(phrase: Phrase, today: date, is_ahead: bool) -> bool:
    """Whether it is part of a name, as in "the Russell 2000" or "in January 2020 dollars"."""
    is_past_label = phrase.role == "label" and phrase.day < today
    return is_past_label and (is_ahead or phrase.mention.form == "year")


def _without_comparison(text: str, today: date) -> tuple[str, DateRange | None]:
    mentions = periods_in(text, today)
    for mention in mentions:
        lead, period = _COMPARED.search(text[: mention.start]), mention.period
        if not (lead and period) or (mention.form == "year" and not lead["preposition"]):
            continue
        latest = max((m.period.last for m in mentions if m.period and m != mention), default=today)
        if period.last >= latest and not mention.has_year and mention.form != "relative":
            year = relativedelta(years=1)  # "on 31 March than on 31 December" looks back
            period = DateRange(period.first - year, period.last - year)
        after = re.sub(rf"^(?:'s)? {_LEVEL}\b", "", text[mention.end :])
        return f"{text[: lead.start('words')]}{EARLIER_VALUE}{after}", period
    return text, None


def _window(phrase: Phrase, text: str, today: date) -> Window | None:
    mention, tomorrow = phrase.mention, today + timedelta(days=1)
    words = text[phrase.start : mention.end].strip().lower()
    start = next(iter(periods_in(text[phrase.start : mention.end], today)), mention)
    if not (start.period and mention.period) or re.match(r"(\w+ )?(months|year|quarter) ", words):
        is_year_end = mention.is_an_end and phrase.start == mention.start
        return Window("day", phrase.day, phrase.day) if is_year_end else None
    if start.period != mention.period:
        return _range(start.period.first, phrase.day, start.has_year)
    for shape, lead in _LEADS.items():
        if re.match(rf"(?:{lead})\b", words):
            return Window(shape, tomorrow, phrase.day)
    if phrase.role == "limit":
        return Window("by", tomorrow, phrase.day)
    if re.search(r"\b(rest|remainder) of\b", words):
        return Window("period", tomorrow, phrase.day)
    if mention.form == "duration":
        return Window("day", tomorrow, phrase.day)
    if mention.is_an_end or mention.period.day:
        return Window("day", phrase.day, phrase.day)
    return Window("period", mention.period.first, phrase.day)


def _range(first: date, last: date, has_year: bool) -> Window | None:
    """A start with no year, as in "from March to May 2026", is the latest before the end."""
    if not has_year:
        first += relativedelta(year=last.year)
        first -= relativedelta(years=first > last)
    return Window("period", first, last) if first <= last else None
