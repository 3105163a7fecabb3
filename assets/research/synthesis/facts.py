"""Extracts the dates and figures from the accepted claims, by code so that none is invented."""

import re
from collections.abc import Iterator
from datetime import date
from functools import partial

from assets.common.numbers import CURRENCY_SIGNS, DIGITS, MONEY, SCALE, SCALE_LETTER, value_of
from resources.text.dates import YEAR, dates_in
from resources.text.sentences import sentences_of
from schemas.ledgers import Research
from schemas.research import Claim
from schemas.synthesis import Event, Facts, Quantity

_FIGURE = rf"\d+[- ]\d/\d|{DIGITS}|\d/\d"
_UNITS = (
    r"percentage points?|per ?cent|%|basis points?|bps?|dollars|euros|pounds|yen|yuan"
    r"|(?:hour|day|week|month|year)s?"
    r"|tonnes|tons|barrels|km|kilomet\w+s|miles|[kMGT]Wh?"
    r"|degrees|people|jobs|votes|seats|cases|deaths|units|users"
)
_QUANTITY = re.compile(
    rf"(?<![\w.,/$£€¥-])(?P<minus>[-−])?(?P<currency>{MONEY})?(?!{YEAR} to)(?P<low>{_FIGURE})"
    rf"(?:(?: to |–|-(?!\d/))(?P<high>{_FIGURE}))?"
    rf"(?: ?(?P<scale>{SCALE}|(?(currency){SCALE_LETTER}|(?!))))?"
    rf"(?: ?(?P<unit>{_UNITS}))?(?!\w|[.,]\d)"
)


def gather_facts(research: Research) -> Facts:
    claims = research.on_the_question
    events = {(e.day, e.words): e for claim in reversed(claims) for e in _events(claim)}
    contested: dict[str, tuple[str, ...]] = {}
    for contradiction in research.standing_contradictions:
        for claim_id in contradiction.claim_ids:
            contested[claim_id] = (*contested.get(claim_id, ()), contradiction.contradiction_id)
    return Facts(
        timeline=tuple(events[key] for key in sorted(events)),
        quantities=tuple(quantity for claim in claims for quantity in quantities_in(claim)),
        contested=contested,
        figures=research.figures,
        unanswered=research.evidence.unanswered,
    )


def quantities_in(claim: Claim) -> Iterator[Quantity]:
    """The figures that have a unit. A bare number could be a year, a rank or part of a name."""
    for sentence in sentences_of(claim.text):
        for match in _QUANTITY.finditer(sentence):
            currency = match["currency"] or ""
            if unit := CURRENCY_SIGNS.get(currency, currency) or match["unit"]:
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
    """The value and any upper bound. A range is one quantity, and "from 12 to 8" is two."""
    low = _number(match["low"], match["scale"]) * (-1 if match["minus"] else 1)
    high = _number(match["high"], match["scale"]) if match["high"] else None
    if high is not None and (is_change or high < low):
        return [(low, None), (high, None)]
    return [(low, high)]


def _events(claim: Claim) -> Iterator[Event]:
    for sentence in sentences_of(claim.text):
        event = partial(Event, words=sentence, claim_id=claim.claim_id)
        for day, precision, _ in dates_in(sentence, claim.published):
            yield event(day=day, precision=precision, is_ahead=day > (claim.published or date.max))


def _number(written: str, scale: str | None) -> float:
    digits, fraction = re.fullmatch(r"(.*?)[- ]?(\d/\d)?", written).groups()  # type: ignore[union-attr]
    return value_of(digits, scale, fraction)
