"""The result that the reader of every format returns."""

from collections.abc import Iterable
from datetime import date

from pydantic import Field

from schemas.base import Stored

MAX_STAMP_CHARS = 120
SUPERSCRIPT_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")  # or 4.2¹ would read as 4.21


class Extract(Stored):
    """A document's text, with the metadata and page margins found beside it."""

    text: str
    title: str | None = None
    author: str | None = None
    publisher: str | None = None
    url: str | None = None
    published: date | None = None
    revised: date | None = None
    guessed: date | None = Field(default=None, description="A date that is merely on the page")
    saved: date | None = Field(default=None, description="When its program wrote the file")
    headers: tuple[str, ...] = Field(default=(), description="Running heads, which may date it")
    stamps: tuple[str, ...] = Field(default=(), description="Footers, banners and watermarks")
    page_starts: tuple[int, ...] = ()
    unread_pages: tuple[int, ...] = ()
    ocr_pages: tuple[int, ...] = ()
    encoding: str | None = None
    language: str = "en"
    is_table: bool = False


def paragraphs(lines: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, lines))) + "\n"
