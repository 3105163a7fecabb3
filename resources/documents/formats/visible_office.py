"""Rewrites an office file to hold only what a person sees, as anydoc ignores most formatting.

Hidden text is removed, superscript digits and Symbol-font signs become Unicode characters, and
headers and footers are returned apart, because they may hold a date or a privacy marking.
"""

import io
import math
import re
import zipfile
from collections.abc import Collection
from typing import Any, NamedTuple

from lxml import etree

from resources.documents import decoding
from resources.documents.decoding import Unreadable
from resources.documents.formats.extract import MAX_STAMP_CHARS, SUPERSCRIPT_DIGITS

# In RTF and DOC, hidden becomes struck out and superscript replaces italic, since anydoc
# reports those. Word's codes are sprmCFVanish, sprmCFItalic and sprmCIss, each with its "on".
_FORMAT_SWAPS = {
    "rtf": {
        rb"(?<!\\)\\v(?=0?\b)": rb"\\strike",
        rb"(?<!\\)\\i(?=0?\b)": rb"\\scaps",
        rb"(?<!\\)\\super\b": rb"\\i",
        rb"(?<!\\)\\nosupersub\b": rb"\\i0",
    },
    "doc": {
        rb"\x3c(?=\x08[\x01\x81])": b"\x37",
        rb"\x36(?=\x08[\x01\x81])": b"\x3a",
        rb"\x48\x2a(?=\x01)": b"\x36\x08",
    },
}
_SYMBOLS = dict(zip(b"-\xb1\xb3\xa3\xb4\xb8\xb9\xbb\xb0\xad\xafDm", "−±≥≤×÷≠≈°↑↓Δμ", strict=True))
_UNSAVED_FORMULA = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>)?</c>')
_ONLY_RED = re.compile(r"^[^;]*;\[Red\](?![^;]*[-−(])", re.IGNORECASE)  # for a negative number
_SHEET_MARGIN = re.compile(rb"<(?:odd|even|first)(?:Header|Footer)>([^<]*)")

_OOXML = {"w": "wordprocessing", "x": "spreadsheet", "p": "presentation", "a": "drawing"}
_NAMESPACES = {p: f"http://schemas.openxmlformats.org/{n}ml/2006/main" for p, n in _OOXML.items()}
for _name in ("office", "style", "table", "text"):
    _NAMESPACES[_name] = f"urn:oasis:names:tc:opendocument:xmlns:{_name}:1.0"
_ON = "[not(@*[local-name()='val'][.='0' or .='false'])]"
_STYLED = "styled(w:rPr/w:rStyle/@w:val | ../w:pPr/w:pStyle/@w:val | @*[local-name()='style-name'])"
_HIDDEN_STYLES = f"""//w:style[w:rPr/w:vanish{_ON}]/@w:styleId
    | //style:style[*/@*[local-name()='display' or local-name()='visibility']
        [.='none' or .='false' or .='hidden']]/@style:name"""
_HIDDEN = f"""//w:r[w:rPr/w:vanish{_ON} or not(w:rPr/w:vanish) and {_STYLED}]
    | //w:body/w:p[not(w:pPr/w:shd | w:pPr/w:pStyle)][not(/*/w:background)]
        /w:r[w:rPr[w:color/@w:val='FFFFFF'][not(w:shd | w:highlight)]]
    | /p:sld//p:spTree/p:sp[p:spPr/a:xfrm[a:off/@x >= $width or a:off/@x + a:ext/@cx <= 0]]
    | /p:sld[@show='0']//p:spTree/* | //p:sp[*/p:cNvPr/@hidden='1']
    | //x:r[x:rPr/x:strike{_ON}] | //x:c[styled(@s)]/*
    | //office:body//*[{_STYLED} or @text:display='none' or self::text:page-number]
    | //table:table-row[@table:visibility!='visible']"""
_SUPERSCRIPT_STYLES = """//w:style[w:rPr/w:vertAlign/@w:val='superscript']/@w:styleId
    | //style:style[*/@style:text-position[starts-with(., 'super')
        or substring-before(., '%') > 0]]/@style:name"""
_SUPERSCRIPTS = f"""//w:r[w:rPr/w:vertAlign/@w:val='superscript' or w:rPr/w:position/@w:val > 3
    or {_STYLED}]/w:t
    | //a:r[a:rPr/@baseline > 0]/a:t | //x:r[x:rPr/x:vertAlign/@val='superscript']/x:t
    | //text:span[{_STYLED}]"""
_HEADERS = "/w:hdr//w:p | //style:header//text:p"
_MARGINS = """/w:ftr//w:p | /w:hdr//@string | //style:footer//text:p
    | /p:sldMaster//a:p | /p:sldLayout//a:p | //p:sp[.//p:ph/@type='ftr']"""


class VisibleContent(NamedTuple):
    data: bytes
    margins: list[str]
    headers: tuple[str, ...] = ()
    title: str | None = None
    italic_is_superscript: bool = False


def visible_content(data: bytes, kind: str) -> VisibleContent:
    if data.startswith(b"PK"):
        return OfficeArchive(data).visible_content(kind)
    # The older formats have no parts to look in, so any short string may be a margin's.
    strings = set(re.findall(rb"[ -\[\]-z]{8,}", data.replace(b"\0", b"")))
    margins = sorted(_text(s.decode()) for s in strings if len(s) <= MAX_STAMP_CHARS)
    for formatting, instead in _FORMAT_SWAPS.get(kind, {}).items():
        data = re.sub(formatting, instead, data)
    return VisibleContent(data, margins, italic_is_superscript=kind in _FORMAT_SWAPS)


class OfficeArchive:
    """The XML parts of a zipped Office Open XML or OpenDocument file."""

    def __init__(self, data: bytes) -> None:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > decoding.MAX_BYTES:
            raise Unreadable(f"{decoding.TOO_LARGE} once unpacked")
        self._parts = parts = {name: archive.read(name) for name in archive.namelist()}
        self._sheets = {name: part for name, part in parts.items() if "/worksheets/" in name}
        if any(map(_UNSAVED_FORMULA.search, self._sheets.values())):
            raise Unreadable("has formulas with no saved values; open and save it in a spreadsheet")
        slide = re.search(rb'<p:sldSz[^>]* cx="(\d+)', parts.get("ppt/presentation.xml", b""))
        self._width = int(slide[1]) if slide else math.inf
        has_strikes = b"<strike" in parts.get("xl/styles.xml", b"")  # else a sheet needs no change
        self._trees = {
            name: etree.fromstring(part, etree.XMLParser(resolve_entities=False))
            for name, part in parts.items()
            if name.endswith(".xml") and part and (has_strikes or name not in self._sheets)
        }

    def visible_content(self, kind: str) -> VisibleContent:
        self._clear_hidden()
        self._convert_to_unicode()
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as written:
            for name, part in self._parts.items():
                tree = self._trees.get(name)
                written.writestr(name, part if tree is None else etree.tostring(tree))
        in_sheets = (m.decode() for s in self._sheets.values() for m in _SHEET_MARGIN.findall(s))
        margins = list(map(_text, [*self._select(_MARGINS), *in_sheets]))
        titles = self._select("/*/*[local-name()='title']/text()") if kind == "docx" else []
        headers = tuple(map(_text, self._select(_HEADERS)))
        return VisibleContent(copy.getvalue(), margins, headers, next(map(str, titles), None))

    def _clear_hidden(self) -> None:
        for name in (name for name, tree in self._trees.items() if tree.get("show") == "0"):
            self._parts.pop(name.replace("/slides/", "/slides/_rels/") + ".rels", None)  # its notes
        for column in self._select("//table:table-column[@table:visibility!='visible']"):
            _clear_column(column)
        fonts = self._select("//x:fonts/x:font")
        struck_fonts = set(self._select(f"//x:fonts/x:font[x:strike{_ON}]"))
        cell_fonts = enumerate(self._select("//x:cellXfs/x:xf/@fontId"))
        struck = [str(style) for style, font in cell_fonts if fonts[int(font)] in struck_fonts]
        for node in self._select(_HIDDEN, {*self._select(_HIDDEN_STYLES), *struck}):
            node.clear(keep_tail=True)

    def _convert_to_unicode(self) -> None:
        for node in self._select(_SUPERSCRIPTS, set(self._select(_SUPERSCRIPT_STYLES))):
            node.text = (node.text or "").translate(SUPERSCRIPT_DIGITS)
        for node in self._select("//w:sym"):
            code = int(node.get(_tag("w", "char")), 16) % 256
            sign = _SYMBOLS.get(code, chr(code) if code < ord("@") else "□")
            is_symbol = node.get(_tag("w", "font")) == "Symbol"
            node.tag, node.text = _tag("w", "t"), sign if is_symbol else "□"
        for node in self._select("//w:noBreakHyphen"):
            node.tag, node.text = _tag("w", "t"), "-"
        for node in self._select("//x:numFmt[@formatCode]"):
            node.set("formatCode", _ONLY_RED.sub(r"\g<0>-", node.get("formatCode")))
        for day in self._select("//table:table-cell[text:p]/@office:date-value"):
            day.getparent()[-1].text = day.removesuffix("T00:00:00")  # as shown, it may be 3/4/24

    def _select(self, path: str, styles: Collection[str] = ()) -> list[Any]:
        styled = {(None, "styled"): lambda _, names: any(name in styles for name in names)}
        select = etree.XPath(path, namespaces=_NAMESPACES, extensions=styled)
        return [node for tree in self._trees.values() for node in select(tree, width=self._width)]


def _clear_column(column: Any) -> None:
    def width(node: Any) -> int:
        return int(node.get(_tag("table", "number-columns-repeated"), 1))

    table = next(column.iterancestors(_tag("table", "table")))
    columns = list(table.iter(column.tag))
    start = sum(map(width, columns[: columns.index(column)]))
    for row in table.iter(_tag("table", "table-row")):
        place = 0
        for cell in row:
            if start <= place < start + width(column):
                cell[:] = []
                etree.strip_attributes(cell, _tag("office", "*"))
            place += width(cell)


def _tag(prefix: str, name: str) -> str:
    return f"{{{_NAMESPACES[prefix]}}}{name}"


def _text(node: Any) -> str:
    """Returns a node's text, without Excel's codes for a header's position and font."""
    text = str(node) if isinstance(node, str) else "".join(node.itertext())
    return re.sub(r'&(amp;)?("[^"]*"|\d+|[A-Z])', " ", text).strip()
