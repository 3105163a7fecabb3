"""The numbers in a text by their value, so that two wordings or languages can be compared."""

import calendar
import re

from resources.text.amounts import dates_in_english

_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SCALES |= {"bn": 1e9, "千": 1e3, "万": 1e4, "百万": 1e6, "千万": 1e7, "亿": 1e8, "万亿": 1e12}
_NUMBER = re.compile(
    r"(?P<whole>\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?)"
    r"(?:[- ‑](?P<above>\d)/(?P<below>[1-9])\b)?"
    rf"(?:[ -]?(?P<scale>{'|'.join(sorted(_SCALES, key=len, reverse=True))}))?"
)
_UNITS = "one two three four five six seven eight nine ten eleven twelve"
_SPELT = dict(zip(_UNITS.split(), range(1, 13), strict=True))
_SPELT |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "hundred": 100}
_NUMERALS = dict(zip("一二三四五六七八九十", range(1, 11), strict=True)) | {"两": 2}
_SPELT_NUMBER = re.compile(rf"\b({'|'.join(_SPELT)})\b", re.IGNORECASE)
_MONTH = re.compile(rf"\b({'|'.join(calendar.month_name[1:])})\b")


def figures_in(text: str) -> set[float]:
    """Those that it asserts. "One" is too often a pronoun."""
    text = dates_in_english(text)
    spelt = {float(_SPELT[word.lower()]) for word in _SPELT_NUMBER.findall(text)} - {1}
    return spelt | set(map(_value, _NUMBER.finditer(text)))


def figures_allowed_by(text: str) -> set[float]:
    """Also those that it only spells, as a text that rests on it might give them in digits."""
    ones = {1.0} if re.search(r"\b(one|a|an|first)\b", text, re.IGNORECASE) else set()
    return figures_in(text) | ones | {float(n) for sign, n in _NUMERALS.items() if sign in text}


def have_same_figures(one: str, other: str) -> bool:
    return (
        figures_in(one) <= figures_allowed_by(other)
        and figures_in(other) <= figures_allowed_by(one)
        and months_in(one) == months_in(other)
    )


def months_in(text: str) -> set[str]:
    return set(_MONTH.findall(dates_in_english(text)))


def _value(found: re.Match[str]) -> float:
    part = int(found["above"]) / int(found["below"]) if found["above"] else 0
    value = (float(found["whole"].replace(",", "")) + part) * _SCALES.get(found["scale"], 1)
    return float(f"{value:.12g}")
