"""Parses amounts as people write them, so that a text's figures can be compared by value."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from resources.text.dates import DAY, MONTH, YEAR, dates_in_english, months_in, without_dates

LARGEST = 1e18
_SCALE_WORDS = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SCALE_WORDS |= {"lakh": 1e5, "crore": 1e7}
_SHORT_SCALES = {"mn": 1e6, "mln": 1e6, "bn": 1e9, "bln": 1e9, "tn": 1e12, "trn": 1e12}
_CHINESE_SCALES = {"万亿": 1e12, "千亿": 1e11, "百亿": 1e10, "十亿": 1e9, "千万": 1e7, "百万": 1e6}
_CHINESE_SCALES |= {"亿": 1e8, "万": 1e4, "千": 1e3}
_SCALE_LETTERS = {"k": 1e3, "mm": 1e6, "m": 1e6, "b": 1e9, "t": 1e12}  # or else metres or tonnes
_SCALES = _SCALE_WORDS | _SHORT_SCALES | _CHINESE_SCALES | _SCALE_LETTERS
_SMALL = "one two three four five six seven eight nine ten eleven twelve"
NUMBER_WORDS = dict(zip(_SMALL.split(), range(1, 13), strict=True))
NUMBER_WORDS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
NUMBER_WORDS["hundred"] = 100
_NUMERALS = dict(zip("一二三四五六七八九十", range(1, 11), strict=True)) | {"两": 2}
CURRENCY_SIGNS = {"$": "dollars", "£": "pounds", "€": "euros", "¥": "yen"}
_CURRENCIES = {
    "dollars": r"\$|dollar|美元",
    "euros": r"€|\beuros?\b|欧元",
    "pounds": r"£|\bpounds?\b|英镑",
    "yuan": r"yuan|renminbi|人民币|[\d万亿]元",
}

# Patterns for others to build on. They capture nothing.
DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
MONEY = r"(?:[A-Z]{1,2}(?=\$))?[$£€¥]"
_LATIN_SCALES = "|".join([*_SCALE_WORDS, *_SHORT_SCALES])
SCALE = rf"(?i:(?:{_LATIN_SCALES})s?(?![a-z])|{'|'.join(_CHINESE_SCALES)})"
SCALE_LETTER = rf"(?i:(?:{'|'.join(_SCALE_LETTERS)})(?![a-z\d]))"

AMOUNT = re.compile(
    rf"(?P<currency>{MONEY})?(?P<digits>{DIGITS}|(?<![\w.])\.\d+)(?:[- ‑](?P<fraction>\d/[1-9])\b)?"
    rf"(?:[\s-]?(?P<scale>{SCALE})|\s?(?P<letter>{SCALE_LETTER}))?"
)
_SPELT_NUMBER = re.compile(rf"(?<!the )\b({'|'.join(NUMBER_WORDS)})\b", re.IGNORECASE)
_SPELT_AMOUNT = re.compile(rf"\b((?ai:{'|'.join(NUMBER_WORDS)}))(?= (?:{SCALE}|per ?cent))")
_NUMERAL = re.compile(
    r"[一二三四五六七八九两]?[十百][一二三四五六七八九十百零]*(?=[万亿个名人年周天])"
)
_DATE_PART = re.compile(rf"{YEAR}|{DAY}(?=(?:[-–]\d\d?)? {MONTH})|{MONTH} {DAY}(?:[-–]\d\d?\b)?")
_REST_OF_RANGE = re.compile(rf"(?:\s?[-–]\s?| to | and )(?:{MONEY})?{DIGITS}\s?({SCALE})")
_DASH_IN_RANGE = re.compile(r"(?:(?<=\.\d)|(?<=\.\d\d))[–-](?=\d)")
_BASIS_POINTS = re.compile(r"[\s-]?(?:basis[\s-]points?|bps?\b|个?基点)")
_FRACTION = re.compile(r"(?<![\d/ ‑-])(?:^| )(\d)/([1-9])(?![\d/])")


class Figure(NamedTuple):
    """A figure in a text. It has several values if it can be restated, as 25bp can be as 0.25."""

    written: str
    value: float
    other_values: tuple[float, ...] = ()
    is_date: bool = False
    is_small_word: bool = False


def value_of(digits: str, scale: str | None = None, fraction: str | None = None) -> float:
    """Returns an amount's value, rounded so that 1.1 million and 1,100,000 are equal."""
    above, _, below = (fraction or "0/1").partition("/")
    size = float(digits.replace(",", "") or 0) + int(above) / (int(below) or 1)
    return float(f"{size * _SCALES.get((scale or '').casefold().removesuffix('s'), 1):.15g}")


def value_of_numeral(numeral: str) -> int:
    """Returns the value of a Chinese numeral below a thousand, such as 二十五."""
    parts = re.findall(r"([^十百零]?)([十百]?)", numeral.replace("零", ""))
    places = {"十": 10, "百": 100, "": 1}
    return sum(_NUMERALS.get(digit, 1) * places[at] for digit, at in parts if digit or at)


def amounts_in(text: str) -> set[float]:
    """Returns the amounts in a text, ignoring dates. $64,000 and 64k are one amount."""
    return set(map(_amount, AMOUNT.finditer(without_dates(text))))


def with_plain_amounts(text: str) -> str:
    return AMOUNT.sub(lambda found: f"{found['currency'] or ''}{_amount(found):.15g}", text)


def figures_in(text: str) -> set[float]:
    """Returns the figures that a text states, except "one", which is often a pronoun."""
    text = _NUMERAL.sub(lambda found: str(value_of_numeral(found[0])), dates_in_english(text))
    spelt = {float(NUMBER_WORDS.get(word.lower(), 1)) for word in _SPELT_NUMBER.findall(text)} - {1}
    return spelt | set(map(_figure, AMOUNT.finditer(text)))


def figures_allowed_by(text: str) -> set[float]:
    """Returns the figures that a paraphrase may use, including "a" or "first" as 1."""
    ones = {1.0} if re.search(r"\b(one|a|an|first)\b", text, re.IGNORECASE) else set()
    spelt = figures_in(re.sub(r"(?i)\bthe ", "", text))
    return spelt | ones | {float(n) for sign, n in _NUMERALS.items() if sign in text}


def unmatched_figures(text: str, source: str) -> list[Figure]:
    """Returns the text's figures whose values the source does not state in any form."""
    if not (stated := list(_figures(text))):
        return []  # the source may be long, and need not be parsed
    allowed = figures_allowed_by(source)
    allowed |= {value for found in _figures(source) for value in (found.value, *found.other_values)}
    return [f for f in stated if allowed.isdisjoint((f.value, *f.other_values))]


def with_figures_as_in(text: str, source: str) -> str:
    """Spells each figure as the source does, since an NLI model cannot tell that 5.25 is 5-1/4."""
    spellings = {(_amount(found), found["currency"]): found[0] for found in AMOUNT.finditer(source)}

    def respelt(found: re.Match[str]) -> str:
        is_there = found[0] in (other[0] for other in AMOUNT.finditer(source))
        return (
            found[0] if is_there else spellings.get((_amount(found), found["currency"]), found[0])
        )

    return AMOUNT.sub(respelt, _DASH_IN_RANGE.sub(" to ", text))


def _figures(text: str) -> Iterator[Figure]:
    text = _NUMERAL.sub(lambda found: str(value_of_numeral(found[0])), dates_in_english(text))
    text = _FRACTION.sub(lambda found: f" {int(found[1]) / int(found[2]):g}", text)
    text = _SPELT_AMOUNT.sub(lambda found: str(NUMBER_WORDS[found[1].lower()]), text)
    dates = [range(*found.span()) for found in _DATE_PART.finditer(text)]
    for found in AMOUNT.finditer(text):
        value, others = _figure(found), []
        if shared_scale := _REST_OF_RANGE.match(text, found.end()):  # as in "10 to 12 million"
            others.append(value_of(found["digits"], shared_scale[1]))
        if found["letter"]:  # 17m may be 17 million
            others.append(_amount(found))
        if _BASIS_POINTS.match(text, found.end()):
            others.append(value / 100)
        is_date = any(found.start() in span for span in dates)
        yield Figure(found[0], value, tuple(others), is_date)
    for word in _SPELT_NUMBER.findall(text):
        if (value := NUMBER_WORDS.get(word.lower(), 1)) > 1:
            yield Figure(word, value, is_small_word=True)


def have_same_figures(one: str, other: str) -> bool:
    return (
        figures_in(one) <= figures_allowed_by(other)
        and figures_in(other) <= figures_allowed_by(one)
        and months_in(one) == months_in(other)
    )


def currencies_in(text: str) -> set[str]:
    return {name for name, signs in _CURRENCIES.items() if re.search(signs, text, re.IGNORECASE)}


def _amount(found: re.Match[str]) -> float:
    return value_of(found["digits"], found["scale"] or found["letter"], found["fraction"])


def _figure(found: re.Match[str]) -> float:
    """Returns a figure's value. In prose, a lone letter is a scale only for money."""
    letter = found["letter"] if found["currency"] else None
    return value_of(found["digits"], found["scale"] or letter, found["fraction"])
