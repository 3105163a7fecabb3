"""How a number is written in digits, with a fraction or a scale after it."""

DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
SCALE_WORDS = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
SHORT_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
CHINESE_SCALES = {"万亿": 1e12, "千万": 1e7, "百万": 1e6, "亿": 1e8, "万": 1e4, "千": 1e3}
_SCALES = SCALE_WORDS | SHORT_SCALES | CHINESE_SCALES | {"t": 1e12}


def value_of(digits: str, scale: str | None = None, fraction: str | None = None) -> float:
    """Rounded, so that 1.1 million and 1,100,000 are the same float."""
    above, _, below = (fraction or "0/1").partition("/")
    size = float(digits.replace(",", "") or 0) + int(above) / (int(below) or 1)
    return float(f"{size * _SCALES.get((scale or '').lower(), 1):.15g}")
