"""Reads a file's bytes, detects their encoding and normalises the text."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MAX_BYTES = 50_000_000
TOO_LARGE = "is larger than the limit of 50 MB"


class Unreadable(Exception):
    """A file cannot be read. The message completes a sentence that starts with its name."""


@contextmanager
def catch_parser_errors() -> Iterator[None]:
    """Turns any parser's exception into Unreadable, so one bad file does not stop the rest."""
    try:
        yield
    except (Unreadable, ImportError):
        raise
    except Exception:
        raise Unreadable("is damaged or cut off") from None


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Unreadable(TOO_LARGE)
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened ({error.strerror})") from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path))[0]


def decode(data: bytes) -> tuple[str, str | None]:
    """Returns the normalised text and its encoding, or None for the encoding if it is UTF-8."""
    import chardet

    detected = chardet.detect(data, max_bytes=MAX_BYTES, prefer_superset=True)
    if not (encoding := detected["encoding"]):
        raise Unreadable("is not text")
    text = data.decode(encoding, errors="replace")
    if not (normalised := normalise_text(text)).strip():
        raise Unreadable("is empty")
    return normalised, None if data.endswith(text.encode()) else encoding


def normalise_text(text: str) -> str:
    text = re.sub("[\ufeff\ud800-\udfff]", "", text).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", re.sub("[\x00-\x08\x0e-\x1f]", " ", text))
