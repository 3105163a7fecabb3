"""PDFs: the lines of each page with their places, which `layout` and `flow` turn into prose."""

import cmath
import re
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from ctypes import c_double
from datetime import date, datetime
from statistics import median
from typing import Any

from resources.documents.decoding import Unreadable, canonical
from resources.documents.formats import flow, layout
from resources.documents.formats.extract import LONGEST_STAMP, Extract
from resources.documents.formats.layout import Line

MIN_CHARACTERS_A_PAGE = 10
MAX_SLANT = 0.2  # radians; more is a watermark
MARGIN = 0.11  # of the page
TITLE_HEIGHT = 1.25
_PLACEHOLDER = re.compile(r"(?i)untitled|microsoft |\.\w{2,4}$|^\S*$")
# \x02 and \ufffe are PDFium's marks for a hyphen that ends a line.
_SPELLINGS = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"} | dict.fromkeys("\x02\ufffe\xad", "-")
)
# A run of digits is placed by itself, since it may be a footnote's raised number.
_WORD = re.compile(r"\d+|[^\s\d\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_pdfium = threading.Lock()  # it is not safe for threads


def read(data: bytes) -> Extract:
    import pypdfium2

    # PDFium would show what it can of half a file, as if that were all.
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
        raise Unreadable("is a PDF that was cut off")
    try:
        with _pdfium, closing(pypdfium2.PdfDocument(data)) as document:
            pages = [_lines(page) for page in document]
            first_page = _all_text(document[0]) if pages else ""
            properties = document.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        has_password = "password" in str(error).lower()
        raise Unreadable(
            f"is a PDF that {'has a password' if has_password else 'is damaged'}"
        ) from None
    if sum(len(line.text) for page in pages for line in page) < MIN_CHARACTERS_A_PAGE * max(
        1, sum(map(bool, pages))
    ):
        raise Unreadable("is a scanned PDF with no text layer; run OCR on it first")
    bodies, headers = layout.without_margins(pages)
    text, page_starts = flow.join_pages([layout.in_reading_order(body) for body in bodies])
    return Extract(
        text=text,
        title=_title(properties["Title"].strip(), bodies[0]),
        saved=_saved(properties["ModDate"] or properties["CreationDate"]),
        headers=tuple(headers),
        stamps=_stamps(first_page, pages[0]),
        page_starts=tuple(page_starts),
        unread_pages=tuple(number for number, body in enumerate(bodies, start=1) if not body),
    )


def _all_text(page: Any) -> str:
    with closing(page), closing(page.get_textpage()) as characters:
        return str(characters.get_text_range())


def _stamps(all_text: str, lines: list[Line]) -> tuple[str, ...]:
    """A page's lines in the margins, and those that `_lines` left out, such as a watermark."""
    upright = "".join("".join(line.text.split()) for line in lines)
    turned = [text for text in all_text.splitlines() if "".join(text.split()) not in upright]
    stamps = [*(line.text for line in lines if line.in_margin), *turned]
    return tuple(canonical(text) for text in stamps if len(text) <= LONGEST_STAMP)


def _lines(page: Any) -> list[Line]:
    """Words that run another way than most, such as a stamp in the margin, are left out."""
    with closing(page), closing(page.get_textpage()) as characters:
        words = list(_words(characters, page.get_bbox()))
    usual = Counter(turns for turns, _ in words).most_common(1)
    lines: list[Line] = []
    for word in (word for turns, word in words if turns == usual[0][0]):
        if lines and lines[-1].is_followed_by(word):
            lines[-1] = lines[-1].joined(word)
        else:
            lines.append(word)
    return lines


def _words(characters: Any, bounds: tuple[float, ...]) -> Iterator[tuple[int, Line]]:
    """Each word with the quarter turns that it is rotated by, and its box once turned upright."""
    from pypdfium2 import raw

    # One at a time, since the page's whole text does not keep to the characters' numbers.
    codes = (raw.FPDFText_GetUnicode(characters, n) for n in range(characters.count_chars()))
    text = "".join(chr(code) if 0 < code <= sys.maxunicode else " " for code in codes)
    for word in (part for whole in _WORD.finditer(text) for part in _parts(whole, characters)):
        origin, upward = _placement(characters, word.start())
        turns = round(cmath.phase(upward / 1j) / (cmath.pi / 2))
        upright = 1j**-turns
        spelt = canonical(word[0].translate(_SPELLINGS)).strip()
        if spelt and upward and abs(cmath.phase(upward * upright / 1j)) < MAX_SLANT:
            boxes = [characters.get_charbox(n, loose=True) for n in (word.start(), word.end() - 1)]
            xs = [(complex(*box[n : n + 2]) * upright).real for box in boxes for n in (0, 2)]
            base = -(origin * upright).imag
            spaced = text[word.start() - 1 : word.start()].isspace()
            top, foot = sorted(-(complex(*bounds[n : n + 2]) * upright).imag for n in (0, 2))
            in_margin = min(base - top, foot - base) < MARGIN * (foot - top)
            yield (
                turns % 4,
                Line(spelt, min(xs), max(xs), base - abs(upward), base, spaced, in_margin),
            )


def _parts(word: re.Match[str], characters: Any) -> list[re.Match[str]]:
    """Digits that change size, as a figure and its footnote's number do, are two words."""
    start, end = word.span()
    sizes = (
        [abs(_placement(characters, n)[1]) for n in range(start, end)] if word[0].isdigit() else []
    )
    cut = next((start + n for n, size in enumerate(sizes) if size < 0.85 * sizes[0]), end)
    return [*_WORD.finditer(word.string, start, cut), *_WORD.finditer(word.string, cut, end)]


def _placement(characters: Any, index: int) -> tuple[complex, complex]:
    """Where a character stands, and a vector as long as its font size that points up it."""
    from pypdfium2 import raw

    x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(characters, index, x, y)
    raw.FPDFText_GetMatrix(characters, index, matrix)
    size = raw.FPDFText_GetFontSize(characters, index) * abs(complex(matrix.c, matrix.d))
    along = cmath.rect(1, cmath.phase(complex(matrix.a, matrix.b)))
    return complex(x.value, y.value), size * along * 1j


def _title(stated: str, first_page: list[Line]) -> str | None:
    """The file's own, unless its program made one up; else the largest print, if it stands out."""
    if not _PLACEHOLDER.search(stated):
        return stated
    worded = [line for line in first_page if re.search(r"[^\W\d]{2}", line.text)]
    largest = max((line.height for line in worded), default=0)
    if not worded or largest < TITLE_HEIGHT * median(line.height for line in worded):
        return None
    return " ".join(line.text for line in worded if line.height > 0.98 * largest)[:200]


def _saved(stamp: str) -> date | None:
    with suppress(ValueError):
        day = datetime.strptime(stamp.removeprefix("D:")[:8], "%Y%m%d").date()
        return day if day > date(2000, 1, 1) else None  # reproducible builds stamp an epoch
    return None
