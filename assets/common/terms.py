"""A text's words and figures in one form, so that two wordings of a fact can be compared."""

import re
import unicodedata

from assets.common.numbers import SPELT, with_plain_amounts
from resources.text.dates import MONTH_NAMES, MONTH_NUMBERS
from resources.text.words import is_common, stem

_SPELT = {word: str(number) for word, number in SPELT.items() if number > 1}
_MONTHS = {name: MONTH_NAMES[number - 1][:3].lower() for name, number in MONTH_NUMBERS.items()}
_TOKEN = re.compile(r"\d+(?:\.\d+)?|(?=([\u3040-\u9fff]{2}))|[^\W\d_\u3040-\u9fff]{2,}")
STEM_LETTERS = 6


def terms_of(text: str) -> frozenset[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    words = [found[0] or found[1] for found in _TOKEN.finditer(with_plain_amounts(bare).lower())]
    known = [_SPELT.get(word) or _MONTHS.get(word, word) for word in words]
    return frozenset(
        w if is_figure(w) else stem(w)[:STEM_LETTERS] for w in known if not is_common(w)
    )


def is_figure(term: str) -> bool:
    return term[0].isdigit()
