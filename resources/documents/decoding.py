"""From a file as it was saved to one canonical text."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MAX_BYTES = 50_000_000
TOO_LARGE = "is larger than the limit of 50 MB"


class Unreadable(Exception):
    """Its message is the cause, worded to follow a file's name."""


@contextmanager
def parsing() -> Iterator[None]:
    """Libraries raise whatever their parsers do, and one bad file must not stop the others."""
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
    """The text, and its encoding unless that is UTF-8."""
    import chardet

    found = chardet.detect(data, max_bytes=MAX_BYTES, prefer_superset=True)
    if not (encoding := found["encoding"]):
        raise Unreadable("is not text")
    text = data.decode(encoding, errors="replace")
    if not (tidy := canonical(text)).strip():
        raise Unreadable("is empty")
    return tidy, None if data.endswith(text.encode()) else encoding


def canonical(text: str) -> str:
    text = re.sub("[\ufeff\ud800-\udfff]", "", text).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", re.sub("[\x00-\x08\x0e-\x1f]", " ", text))
