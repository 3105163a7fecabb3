"""Reduces a text to stemmed words and plain figures, to compare two wordings of a fact."""

import re
import unicodedata

from assets.common.numbers import NUMBER_WORDS, with_plain_amounts
from resources.text.dates import MONTH_NAMES, MONTH_NUMBERS
from resources.text.words import is_stop_word, stem

_SPELT = {word: str(number) for word, number in NUMBER_WORDS.items() if number > 1}
_MONTHS = {name: MONTH_NAMES[number - 1][:3].lower() for name, number in MONTH_NUMBERS.items()}
_TOKEN = re.compile(r"\d+(?:\.\d+)?|(?=([\u3040-\u9fff]{2}))|[^\W\d_\u3040-\u9fff]{2,}")
STEM_LETTERS = 6


def terms_of(text: str) -> frozenset[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    words = [found[0] or found[1] for found in _TOKEN.finditer(with_plain_amounts(bare).lower())]
    known = [_SPELT.get(word) or _MONTHS.get(word, word) for word in words]
    content = (word for word in known if not is_stop_word(word))
    return frozenset(word if is_figure(word) else stem(word)[:STEM_LETTERS] for word in content)


def is_figure(term: str) -> bool:
    return term[0].isdigit()
