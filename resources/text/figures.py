"""The numbers in a text by their value, so that two wordings or languages can be compared."""

import calendar
import re

from resources.text.amounts import dates_in_english
from resources.text.numerals import CHINESE_SCALES, DIGITS, SCALE_WORDS, value_of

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
_MONTHS = {name[:3]: name for name in calendar.month_name[1:]}
_MONTH = re.compile(rf"\b(?:{'|'.join(_MONTHS.values())}|(?:{'|'.join(_MONTHS)})t?(?=\.? \d))\b")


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


def months_in(text: str) -> set[str]:
    return {_MONTHS[name[:3]] for name in _MONTH.findall(dates_in_english(text))}


def currencies_in(text: str) -> set[str]:
    return {name for name, signs in _CURRENCIES.items() if re.search(signs, text, re.IGNORECASE)}


def _in_words(found: re.Match[str]) -> str:
    return f"{found[1]} {'million' if found[2] in 'mM' else 'billion'}"


def _in_digits(found: re.Match[str]) -> str:
    parts = re.findall(r"([^十百零]?)([十百]?)", found[0].replace("零", ""))
    places = {"十": 10, "百": 100, "": 1}
    return str(sum(_NUMERALS.get(digit, 1) * places[at] for digit, at in parts if digit or at))
