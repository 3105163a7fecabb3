"""The dates and figures in the accepted claims. Code reads them, so none can be invented."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Literal, NamedTuple

from resources.text.dates import dates_in_english
from resources.text.numbers import DIGITS, SCALE_WORDS, SHORT_SCALES, value_of
from resources.text.sentences import sentences_of
from schemas.ledgers import Research
from schemas.research import Claim
from schemas.synthesis import Event, Facts, Quantity

_MONTHS = {name[:3]: number for number, name in enumerate(calendar.month_name) if name}
_MONTH = "|".join([*calendar.month_name[1:], *(rf"{short}t?\.(?= \d)" for short in _MONTHS)])
_YEAR = r"(?:19|20)\d\d\b"
_DATE = re.compile(
    r"(?:\b(?P<follows>[^\W\d]+) )?(?:\b(?P<early>\d\d?)(?:st|nd|rd|th)? )?"
    rf"\b(?P<month>{_MONTH})(?!\w)(?: (?P<late>\d\d?)(?:st|nd|rd|th)?(?:[-–]\d\d?)?\b)?"
    rf"(?:,? (?:of )?(?P<year>{_YEAR}|(?:last|next|this) year))?"
)
_BEFORE_A_MONTH = {"in", "by", "since", "until", "of", "the", "our", "its", "early", "late"}
_ISO_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
_YEARS_ON = {"last year": -1, "this year": 0, "next year": 1}
_AHEAD = re.compile(
    r"\b(will|would|next|until|due|deadline|expect\w*|plans?|scheduled|upcoming|by)\b"
)
_BEHIND = re.compile(r"\b(was|were|had|last|since|\w{3,}ed)\b")
_FIGURE = rf"\d+[- ]\d/\d|{DIGITS}|\d/\d"
_CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros", "¥": "yen"}
_UNITS = (
    r"percentage points?|per ?cent|%|basis points?|bps?|dollars|euros|pounds|yen|yuan"
    r"|(?:hour|day|week|month|year)s?"
    r"|tonnes|tons|barrels|km|kilomet\w+s|miles|[kMGT]Wh?"
    r"|degrees|people|jobs|votes|seats|cases|deaths|units|users"
)
_MONEY = r"(?:[A-Z]{1,2}(?=\$))?[$£€¥]"
_QUANTITY = re.compile(
    rf"(?<![\w.,/$£€¥-])(?P<minus>[-−])?(?P<currency>{_MONEY})?(?!{_YEAR} to)(?P<low>{_FIGURE})"
    rf"(?:(?: to |–|-(?!\d/))(?P<high>{_FIGURE}))?"
    rf"(?: ?(?P<scale>{'|'.join(SCALE_WORDS)}|(?(currency)(?i:{'|'.join(SHORT_SCALES)})|bn))\b)?"
    rf"(?: ?(?P<unit>{_UNITS}))?(?!\w|[.,]\d)"
)


class Dated(NamedTuple):
    day: date
    precision: Literal["day", "month"]
    follows: str


def gather_facts(research: Research) -> Facts:
    claims = research.on_the_question
    events = {(e.day, e.words): e for claim in reversed(claims) for e in _events(claim)}
    contested: dict[str, tuple[str, ...]] = {}
    for found in research.standing_contradictions:
        for claim_id in found.claim_ids:
            contested[claim_id] = (*contested.get(claim_id, ()), found.contradiction_id)
    return Facts(
        timeline=tuple(events[key] for key in sorted(events)),
        quantities=tuple(quantity for claim in claims for quantity in quantities_in(claim)),
        contested=contested,
    )


def dates_in(text: str, written: date | None) -> Iterator[Dated]:
    spelt = _ISO_DATE.sub(
        lambda iso: f"{iso[3]} {calendar.month_name[min(int(iso[2]), 12)]} {iso[1]}", text
    )
    spelt = dates_in_english(spelt)
    for match in _DATE.finditer(spelt):
        day, follows = match["early"] or match["late"], (match["follows"] or "").lower()
        if day or match["year"] or follows in _BEFORE_A_MONTH:  # alone, it may be someone's name
            with suppress(ValueError):
                month = _MONTHS[match["month"][:3]]
                year = _year_meant(match["year"], month, spelt, written)
                yield Dated(date(year, month, int(day or 1)), "day" if day else "month", follows)


def quantities_in(claim: Claim) -> Iterator[Quantity]:
    """A number with no unit is left out: it could be a year, a rank or a part of a name."""
    for sentence in sentences_of(claim.text):
        for match in _QUANTITY.finditer(sentence):
            currency = match["currency"] or ""
            if unit := _CURRENCIES.get(currency, currency) or match["unit"]:
                is_change = sentence[: match.start()].endswith("from ")
                for value, upper in _values(match, is_change):
                    yield Quantity(
                        value=value,
                        upper=upper,
                        unit="percent" if unit in ("%", "per cent") else unit,
                        written=match[0],
                        words=sentence,
                        as_of=claim.published,
                        claim_id=claim.claim_id,
                    )


def _values(match: re.Match[str], is_change: bool) -> list[tuple[float, float | None]]:
    """A range is one quantity, and "from 12 to 8" is two."""
    low = _number(match["low"], match["scale"]) * (-1 if match["minus"] else 1)
    high = _number(match["high"], match["scale"]) if match["high"] else None
    return (
        [(low, None), (high, None)]
        if high is not None and (is_change or high < low)
        else [(low, high)]
    )


def _events(claim: Claim) -> Iterator[Event]:
    for sentence in sentences_of(claim.text):
        for day, precision, _ in dates_in(sentence, claim.published):
            is_ahead = bool(claim.published and day > claim.published)
            yield Event(
                day=day,
                precision=precision,
                words=sentence,
                is_ahead=is_ahead,
                claim_id=claim.claim_id,
            )


def _year_meant(stated: str | None, month: int, text: str, written: date | None) -> int:
    """The nearest such date, unless it is far off and the tense says which way. May raise."""
    if stated and stated.isdigit():
        return int(stated)
    if written is None or (not stated and re.search(rf"\b{_YEAR}|(last|next) year", text)):
        raise ValueError("it may belong to another year")
    if stated:
        return written.year + _YEARS_ON[stated]
    months = {written.year + step: 12 * step + month - written.month for step in (-1, 0, 1)}
    nearest = min(months, key=lambda year: abs(months[year]))
    is_ahead, is_behind = bool(_AHEAD.search(text)), bool(_BEHIND.search(text))
    if abs(months[nearest]) <= 2:
        return nearest
    if is_ahead == is_behind:
        raise ValueError("it could be either year")
    return min(
        (y for y in months if (months[y] > 0) == is_ahead), key=lambda year: abs(months[year])
    )


def _number(written: str, scale: str | None) -> float:
    digits, fraction = re.fullmatch(r"(.*?)[- ]?(\d/\d)?", written).groups()  # type: ignore[union-attr]
    return value_of(digits, scale, fraction)
