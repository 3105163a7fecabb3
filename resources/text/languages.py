"""Which language a text is in, and the words of a Chinese one."""

import re
from functools import cache, lru_cache
from typing import Any

from schemas.intake import Language

HAN = r"\u3400-\u9fff"
SURE = 0.9
SAMPLE = 1_500
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile(r"[A-Za-z]+")


def has_chinese(*texts: str) -> bool:
    return any(map(_HAN.search, texts))


def language_of(text: str) -> Language:
    """Of the two that a report is written in. A name or two in the other script change nothing."""
    lower_case = [word for word in _LATIN_WORD.findall(text) if word.islower()]
    return "zh" if len(_HAN.findall(text)) > 2 * len(lower_case) else "en"


def spaced(text: str) -> str:
    """With a space between Chinese words, as English has."""
    if not has_chinese(text):
        return text
    import rjieba

    return re.sub(f"[{HAN}]+", lambda run: f" {' '.join(rjieba.cut(run[0]))} ", text)


def language_code(text: str) -> str:
    """Of any language. It is English unless the identifier is sure that it is not."""
    middle = max(0, len(text) - SAMPLE) // 2
    return _identify(text[middle : middle + SAMPLE])


def is_english(*texts: str) -> bool:
    return not has_chinese(*texts) and all(language_code(text) == "en" for text in texts)


@lru_cache(maxsize=8192)
def _identify(sample: str) -> str:
    words = " ".join(dict.fromkeys(re.findall(r"[^\W\d_]+", sample)))  # a table repeats its labels
    code, probability = _identifier().classify(words)
    return str(code) if probability >= SURE else "zh" if language_of(sample) == "zh" else "en"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
