"""Numbers as people type them, and the numbers in a text by their value."""

import re

from resources.text.dates import dates_in_english, months_in, parse_date, without_dates
from schemas.intake import Question
from schemas.quantities import Quantity
from schemas.stops import BadInput

DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
SCALE_WORDS = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
SHORT_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
CHINESE_SCALES = {"万亿": 1e12, "千万": 1e7, "百万": 1e6, "亿": 1e8, "万": 1e4, "千": 1e3}
_SCALES = SCALE_WORDS | SHORT_SCALES | CHINESE_SCALES | {"t": 1e12}
LARGEST = 1e18
_SCALE_WORD = rf"(?P<word>{'|'.join(SCALE_WORDS)})s?\b"
_SCALE_LETTERS = rf"(?P<letters>{'|'.join(SHORT_SCALES)}|t)\b"
_AMOUNT = re.compile(rf"(?P<digits>{DIGITS}|\.\d+)(?:\s?{_SCALE_LETTERS}|\s?{_SCALE_WORD})?", re.I)
_TYPED = re.compile(
    rf"(?P<sign>[-−+]?)[$€£¥]?\s?{_AMOUNT.pattern}(?P<power>e[-+]?\d\d?)?[^\d,.]*", re.I
)
_NUMBER = re.compile(
    rf"(?P<digits>{DIGITS})(?:[- ‑](?P<fraction>\d/[1-9])\b)?"
    rf"(?:[ -]?(?P<scale>{'|'.join([*SCALE_WORDS, *CHINESE_SCALES])}|bn))?"
)
_UNITS = "one two three four five six seven eight nine ten eleven twelve"
_SPELT = dict(zip(_UNITS.split(), range(1, 13), strict=True))
_SPELT |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "hundred": 100}
_NUMERALS = dict(zip("一二三四五六七八九十", range(1, 11), strict=True)) | {"两": 2}
_SPELT_NUMBER = re.compile(rf"(?<!the )\b({'|'.join(_SPELT)})\b", re.IGNORECASE)
_NUMERAL = re.compile(
    r"[一二三四五六七八九两]?[十百][一二三四五六七八九十百零]*(?=[万亿个名人年周天])"
)
_SHORT_SCALE = re.compile(r"([$€£][\d.,]+) ?([bB]n?|[mM])\b")
_CURRENCIES = {
    "dollars": r"\$|dollar|美元",
    "euros": r"€|\beuros?\b|欧元",
    "pounds": r"£|\bpounds?\b|英镑",
    "yuan": r"yuan|renminbi|人民币|[\d万亿]元",
}


def value_of(digits: str, scale: str | None = None, fraction: str | None = None) -> float:
    """Rounded, so that 1.1 million and 1,100,000 are the same float."""
    above, _, below = (fraction or "0/1").partition("/")
    size = float(digits.replace(",", "") or 0) + int(above) / (int(below) or 1)
    return float(f"{size * _SCALES.get((scale or '').lower(), 1):.15g}")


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


def figures_in(text: str) -> set[float]:
    """Those that it asserts. "One" is too often a pronoun."""
    text = _NUMERAL.sub(_in_digits, _SHORT_SCALE.sub(_in_words, dates_in_english(text)))
    spelt = {float(_SPELT[word.lower()]) for word in _SPELT_NUMBER.findall(text)} - {1}
    return spelt | {value_of(**found.groupdict()) for found in _NUMBER.finditer(text)}


def figures_allowed_by(text: str) -> set[float]:
    """Also those that it only spells, as a text that rests on it might give them in digits."""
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
    return value_of(found["digits"], found["letters"] or found["word"])


def _in_words(found: re.Match[str]) -> str:
    return f"{found[1]} {'million' if found[2] in 'mM' else 'billion'}"


def _in_digits(found: re.Match[str]) -> str:
    parts = re.findall(r"([^十百零]?)([十百]?)", found[0].replace("零", ""))
    places = {"十": 10, "百": 100, "": 1}
    return str(sum(_NUMERALS.get(digit, 1) * places[at] for digit, at in parts if digit or at))
