"""Which of the two languages a text is in, and the words of a Chinese one."""

import re

from schemas.intake import Language

HAN = r"\u3400-\u9fff"
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile(r"[A-Za-z]+")


def has_chinese(*texts: str) -> bool:
    return any(map(_HAN.search, texts))


def language_of(text: str) -> Language:
    """A Chinese word has about two characters. A name or two in the other script change nothing."""
    lower_case = [word for word in _LATIN_WORD.findall(text) if word.islower()]
    return "zh" if len(_HAN.findall(text)) > 2 * len(lower_case) else "en"


def spaced(text: str) -> str:
    """With a space between Chinese words, as English has."""
    if not has_chinese(text):
        return text
    import rjieba

    return re.sub(f"[{HAN}]+", lambda run: f" {' '.join(rjieba.cut(run[0]))} ", text)
