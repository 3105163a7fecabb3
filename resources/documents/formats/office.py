"""Word documents and Excel workbooks."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from resources.documents import decoding
from resources.documents.decoding import Unreadable
from resources.documents.formats import sheets
from resources.documents.formats.extract import RAISED, Extract

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WATERMARK = "{urn:schemas-microsoft-com:vml}textpath"
_BREAKS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}noBreakHyphen": "-"}
# Struck-out words, a phonetic guide, a paragraph's tab stops, and a text box's second copy.
_UNREAD = {f"{_W}{name}" for name in ("del", "moveFrom", "rt", "pPr")} | {
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
}


def read(data: bytes) -> Extract:
    parts = parts_of(data)
    if any(name.startswith("word/") for name in parts):
        return _read_word(data)
    if any(name.startswith("xl/") for name in parts):
        return sheets.read_tables(sheets.workbook_rows(data))
    raise Unreadable("is an archive, but not a DOCX or XLSX file")


def parts_of(data: bytes) -> list[str]:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if sum(part.file_size for part in parts) > decoding.MAX_BYTES:
        raise Unreadable(f"{decoding.TOO_LARGE} once unpacked")
    return [part.filename for part in parts]


def _read_word(data: bytes) -> Extract:
    """Its author and dates are not taken: they are usually those of a template."""
    import docx

    document = docx.Document(io.BytesIO(data))
    marks = {style.style_id: _mark(style.name or "") for style in document.styles}
    parts = document.part.rels.values()
    heads, feet = (
        [part.target_part.element for part in parts if part.reltype.endswith(kind)]
        for kind in ("header", "footer")
    )
    watermarks = [mark.get("string", "") for head in heads for mark in head.iter(_WATERMARK)]
    return Extract(
        text=sheets.paragraphs(_blocks(document.element.body, marks)),
        title=document.core_properties.title or None,
        headers=tuple(line for head in heads for line in _blocks(head, {})),
        stamps=(*watermarks, *(line for foot in feet for line in _blocks(foot, {}))),
    )


def _mark(style: str) -> str:
    kind, _, level = style.lower().partition(" ")
    if kind == "heading" and level.isdigit():
        return "#" * min(int(level), 6) + " "
    return {"title": "# ", "list": "- ", "quote": "> ", "toc": "| "}.get(kind, "")


def _blocks(parent: Any, marks: dict[str, str]) -> Iterator[str]:
    for element in parent:
        if element.tag == f"{_W}tbl":
            yield from sheets.table_lines(map(_cells, element.iterchildren(f"{_W}tr")))
        elif element.tag != f"{_W}p":
            yield from _blocks(element, marks)
        elif words := _words(element).strip():
            yield marks.get(element.style, "") + words


def _cells(row: Any) -> list[str]:
    cells = row.iterchildren(f"{_W}tc")
    return [text for cell in cells for text in [_words(cell), *[""] * (cell.grid_span - 1)]]


def _words(element: Any) -> str:
    """Unlike python-docx's own text, it has tracked insertions, form fields and text boxes."""
    if element.tag == f"{_W}t":
        return element.text or ""
    inner = "".join(_words(child) for child in element if child.tag not in _UNREAD)
    if element.tag == f"{_W}r" and element.rPr is not None:
        is_struck = any(
            mark is not None and mark.val for mark in (element.rPr.strike, element.rPr.vanish)
        )
        return "" if is_struck else inner.translate(RAISED) if element.rPr.superscript else inner
    return f"\n{inner}\n" if element.tag == f"{_W}p" else _BREAKS.get(element.tag, inner)
