"""Finds the proper names in a question, and checks whether a text mentions any of them."""

import re

from resources.text.dates import MONTH_NAMES, SHORT_MONTH_NAMES, WEEKDAY_NAMES

_CAPITALISED = r"[A-Z][^\W\d]*(?:\.[A-Z])*\b"
_NAME = re.compile(rf"{_CAPITALISED}(?: (?:of )?{_CAPITALISED})*")
_SENTENCE_OPENER = re.compile(r"(?:^|(?<=[.?!:] ))[A-Z][a-z']*\b")
CALENDAR_WORD = re.compile(rf"\b({'|'.join([*MONTH_NAMES, *SHORT_MONTH_NAMES, *WEEKDAY_NAMES])})\b")


def names_in(question: str) -> list[str]:
    without_other_capitals = CALENDAR_WORD.sub("-", _SENTENCE_OPENER.sub("-", question))
    return [name for name in _NAME.findall(without_other_capitals) if len(name) > 1]


def uses_any(names: list[str], text: str) -> bool:
    return any(_mentions(name, text) for name in names)


def _mentions(name: str, text: str) -> bool:
    """Whether the text has half of the name's words. An acronym may be spelt out or dotted."""
    words = name.rpartition(" of ")[2].split()
    return 2 * sum(bool(re.search(rf"\b(?:{_word_pattern(w)})", text)) for w in words) >= len(words)


def _word_pattern(word: str) -> str:
    if not word.isupper():
        return f"(?i:{re.escape(word)})"
    letters = word.replace(".", "")
    dotted = r"\.?".join(letters) + r"\b"
    spelt_out = r"[a-z]+[ -](?:(?:of|and|for|the) )*".join(letters)
    # Two initials are too easily met by chance among words that are not capitalised.
    return f"{dotted}|{spelt_out}" if len(letters) <= 2 else f"{dotted}|(?i:{spelt_out})"
