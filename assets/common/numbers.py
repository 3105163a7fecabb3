"""Parses amounts as people write them, so that a text's figures can be compared by value."""

import re

from resources.text.dates import dates_in_english, months_in, without_dates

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
_NUMERAL = re.compile(
    r"[一二三四五六七八九两]?[十百][一二三四五六七八九十百零]*(?=[万亿个名人年周天])"
)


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
