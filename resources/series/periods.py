"""Reads a column of dates as periods: their frequency, and the day on which each one ends."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise
from statistics import median_low

from resources.series.numbers import FOOTNOTE
from resources.text.date_ranges import DateRange, month_range, parse_date_range
from resources.text.dates import infer_day_first
from schemas.series import Frequency
from schemas.stops import BadInput

RECENT_GAPS = 60
DAYS_APART: dict[Frequency, range] = {
    "daily": range(1, 5),
    "weekly": range(5, 10),
    "monthly": range(26, 36),
    "quarterly": range(84, 99),
    "yearly": range(350, 381),
}
LATE_IN_MONTH = 22
# Publishers' spellings, each with one that `parse_date_range` reads.
_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), standard)
    for pattern, standard in (
        (r"^'|(?<=\d{4}) ?[pre]$", ""),
        (r"^(\d{4})[-/:. ]*[QT] ?0?([1-4])$", r"\1-Q\2"),
        (r"^(?:[QT]([1-4])|([1-4])Q)[-/ ]*(\d{4})$", r"\3-Q\1\2"),
        (r"^(?:Q([1-4])|([1-4])Q)[-/ ']*([0-6]\d)$", r"20\3-Q\1\2"),
        (r"^(\d{4})[- ]?M(\d\d?)$", r"\1-\2"),
        (r"^(\d{4})[- ]?W(\d\d)$", r"\1-W\2"),
        (r"^(\d{4})[- ]?([a-z]{3,9})$", r"\2 \1"),
        (r"^(0[1-9]|1[0-2])[-.](\d{4})$", r"\1/\2"),
        (r"^((?:19|20)\d\d)([01]\d)([0-3]\d)$", r"\1-\2-\3"),
        (r"^((?:19|20)\d\d)(0[1-9]|1[0-2])$", r"\1-\2"),
        (r"^(\d{4})\.0$", r"\1"),
        (r"^(\d\d?[- ][a-z]{3})[- ]([7-9]\d)$", r"\1-19\2"),
    )
]
_DAY_AND_MONTH = re.compile(r"'?\d\d?\W+\d")
_STARTS = re.compile(r"(?i)start|begin|commenc|week[ _]of\b|\bw/c\b")


@lru_cache(maxsize=50_000)
def range_of(label: str, day_first: bool | None = None) -> DateRange | None:
    """The days that a cell names. With the order unknown, 01/02/2024 spans both readings."""
    with suppress(ValueError):  # the usual form, read ten times as fast
        if label[4:8:3] == "--":
            return DateRange(day := date.fromisoformat(label), day)
    text = FOOTNOTE.sub("", label)
    for spelling, standard in _SPELLINGS:
        text = spelling.sub(standard, text)
    if re.fullmatch(r"1[5-7]\d\d", text):
        return month_range(int(text), 1, 12)
    return None if re.fullmatch(r"-?\d*[.,]\d+", text) else parse_date_range(text, day_first)


def is_known(label: str, as_of: date) -> bool:
    """Whether the label is a date, and no later than the as-of date however it is read."""
    return bool((days := range_of(label)) and days.last <= as_of)


def period_ends(
    labels: Sequence[str], heading: str, as_of: date
) -> tuple[Frequency, dict[str, date]]:
    """The frequency, and the last day of each label's period if it had ended by the as-of date.

    Totals of longer periods, such as years among months, are left out.
    """
    day_first = _day_order([label for label in labels if is_known(label, as_of)])
    read = {label: range_of(label) for label in labels}
    read |= {label: range_of(label, day_first) for label in filter(_DAY_AND_MONTH.match, labels)}
    known = {label: days for label, days in read.items() if days and days.last <= as_of}
    lengths = Counter(map(_length_of, known.values()))
    usual = max(lengths, key=lengths.__getitem__, default=None)
    frequency = _frequency(sorted({d.first for d in known.values() if _length_of(d) == usual}))
    ends = {
        label: _end_of(days, frequency, bool(_STARTS.search(heading)))
        for label, days in known.items()
        if (days.last - days.first).days < DAYS_APART[frequency].stop
    }
    # No week ends on a Monday, so its figure may cover the six days that follow.
    is_mondays = frequency == "weekly" and median_low(d.weekday() for d in ends.values()) == 0
    wait = 6 if is_mondays else 0
    return frequency, {label: end for label, end in ends.items() if (as_of - end).days >= wait}


def _length_of(days: DateRange) -> Frequency | None:
    length = (days.last - days.first).days + 1
    return next((name for name, usual in DAYS_APART.items() if length in usual), None)


def _day_order(labels: Sequence[str]) -> bool | None:
    """Whether the day comes first: as some date proves, or else as makes the dates regular."""
    numeric = filter(_DAY_AND_MONTH.match, labels)
    unclear = [label for label in numeric if range_of(label, True) != range_of(label, False)]
    both = [label for label in unclear if range_of(label, True) and range_of(label, False)]
    if (proven := infer_day_first(labels)) is not None or not unclear:
        return proven
    if both == unclear:
        as_day, as_month = _irregularity(labels, True), _irregularity(labels, False)
        if max(as_day, as_month) > 5 * min(as_day, as_month):
            return as_day < as_month
    raise BadInput(
        f"has dates such as {(both or unclear)[0]}, which could have the day or the month first.",
        "Write them as YYYY-MM-DD.",
    )


def _irregularity(labels: Sequence[str], day_first: bool) -> float:
    """The longest gap between the dates, over the usual one."""
    days = sorted({found.first for label in labels if (found := range_of(label, day_first))})
    gaps = [(later - earlier).days for earlier, later in pairwise(days)] or [1]
    return max(gaps) / median_low(gaps)


def _frequency(days: Sequence[date]) -> Frequency:
    if len(days) < 2:
        raise BadInput(
            "has fewer than two periods that had ended by the as-of date.",
            "Give a longer history, or a later `as_of`.",
        )
    gap = median_low((b - a).days for a, b in pairwise(days[-RECENT_GAPS - 1 :]))
    for frequency, usual in DAYS_APART.items():
        if gap in usual:
            return frequency
    raise BadInput(
        f"has dates that are typically {gap} days apart.",
        "Give a value for each day, week, month, quarter or year.",
    )


def _end_of(days: DateRange, frequency: Frequency, is_start: bool) -> date:
    """A period may be dated by any of its days. One dated late in a month ends with that month."""
    day = days.first
    if frequency == "daily" or _length_of(days) == frequency:
        return days.last
    if frequency == "weekly":
        return day + timedelta(6 if is_start else 0)
    months = {"monthly": 1, "quarterly": 3, "yearly": 12}[frequency]
    if is_start:
        year, month = divmod(12 * day.year + day.month - 1 + months, 12)
        return date(year, month + 1, 1) - timedelta(1)
    if day.day >= LATE_IN_MONTH or (frequency == "yearly" and days.is_period and day.month > 1):
        return month_range(day.year, day.month, 1).last
    return month_range(day.year, day.month - (day.month - 1) % months, months).last
