"""Rewrites an office file as its reader sees it, since anydoc takes no note of most formatting.

Hidden text goes, raised digits and Symbol-font signs become the characters that they show, and
the margins are kept aside, because a marking or a date may stand there.
"""

import io
import re
import zipfile
from typing import Any, NamedTuple

from lxml import etree

from resources.documents import decoding
from resources.documents.decoding import Unreadable
from resources.documents.formats.extract import LONGEST_STAMP, RAISED

_SWAPS = {
    "rtf": [
        (rb"(?<!\\)\\v(?=0?\b)", rb"\\strike"),
        (rb"(?<!\\)\\i(?=0?\b)", rb"\\scaps"),
        (rb"(?<!\\)\\super\b", rb"\\i"),
        (rb"(?<!\\)\\nosupersub\b", rb"\\i0"),
    ],
    # The codes are sprmCFVanish, sprmCFItalic and sprmCIss, each with its "on".
    "doc": [
        (rb"\x3c(?=\x08[\x01\x81])", b"\x37"),
        (rb"\x36(?=\x08[\x01\x81])", b"\x3a"),
        (rb"\x48\x2a(?=\x01)", b"\x36\x08"),
    ],
}
_SYMBOLS = dict(
    zip(b"-\xb1\xb3\xa3\xb4\xb8\xb9\xbb\xb0\xae\xad\xafDm", "−±≥≤×÷≠≈°→↑↓Δμ", strict=True)
)
_UNSAVED_FORMULA = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>)?</c>')
_ON = "[not(@w:val='0' or @w:val='false')]"
_ODF_STYLE = "@*[local-name()='style-name']"
_STYLED = "(w:rPr/w:rStyle | ../w:pPr/w:pStyle)/@w:val"
# Each pair selects the styles that have a look, and then the elements that have it, given those.
_HIDDEN = (
    f"//w:style[w:rPr/w:vanish{_ON}]/@w:styleId | //style:style[*/@*[local-name()='display']"
    "[.='none' or .='false'] or */@*[local-name()='visibility']='hidden']/@style:name",
    f"//w:r[w:rPr/w:vanish{_ON} or styled({_STYLED}) and not(w:rPr/w:vanish)]"
    " | /p:sld[@show='0']//p:spTree/* | //p:sp[*/p:cNvPr/@hidden='1']"
    f" | //x:r[x:rPr/x:strike[not(@val='0' or @val='false')]] | //x:c[styled(@s)]/*"
    f" | //office:body//*[styled({_ODF_STYLE}) or @text:display='none']"
    " | //table:table-row[@table:visibility!='visible'] | //text:page-number",
)
_SUPERSCRIPT = (
    "//w:style[w:rPr/w:vertAlign/@w:val='superscript']/@w:styleId"
    " | //style:style[*/@style:text-position[starts-with(., 'super') or "
    "substring-before(., '%') > 0]]/@style:name",
    f"//w:r[w:rPr/w:vertAlign/@w:val='superscript' or styled({_STYLED})]/w:t"
    " | //a:r[a:rPr/@baseline > 0]/a:t | //x:r[x:rPr/x:vertAlign/@val='superscript']/x:t"
    f" | //text:span[styled({_ODF_STYLE})]",
)
_HEADERS = "/w:hdr//w:p | //style:header//text:p"
_MARGINS = (
    "/w:ftr//w:p | /w:hdr//@string | //style:footer//text:p | //x:headerFooter/*"
    " | /p:sldMaster//a:p | /p:sldLayout//a:p | //p:sp[.//p:ph/@type='ftr']"
)
_OOXML = "http://schemas.openxmlformats.org/{}ml/2006/main"
_NAMESPACES = {
    prefix: _OOXML.format(name)
    for prefix, name in zip(
        "wxpa", ("wordprocessing", "spreadsheet", "presentation", "drawing"), strict=True
    )
} | {
    name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
    for name in ("office", "style", "table", "text")
}


class Visible(NamedTuple):
    data: bytes
    margins: tuple[str, ...]
    headers: tuple[str, ...] = ()
    title: str | None = None
    italic_is_raised: bool = False


def visible_part(data: bytes, kind: str) -> Visible:
    if data.startswith(b"PK"):
        return _of_package(zipfile.ZipFile(io.BytesIO(data)))
    # The older formats have no parts to look in, so any short string may be a margin's.
    strings = re.findall(rb"[ -\[\]-z]{8,}", data.replace(b"\0", b""))
    margins = tuple({_text(s.decode()): None for s in strings if len(s) <= LONGEST_STAMP})
    # Hidden becomes struck out, and raised takes the place of italic, since anydoc reports those.
    for formatting, instead in _SWAPS.get(kind, ()):
        data = re.sub(formatting, instead, data)
    return Visible(data, margins, italic_is_raised=kind in _SWAPS)


def _of_package(package: zipfile.ZipFile) -> Visible:
    if sum(part.file_size for part in package.infolist()) > decoding.MAX_BYTES:
        raise Unreadable(f"{decoding.TOO_LARGE} once unpacked")
    parts = {name: package.read(name) for name in package.namelist()}
    if any(_UNSAVED_FORMULA.search(part) for name, part in parts.items() if "/worksheets/" in name):
        raise Unreadable("has formulas with no saved values; open and save it in a spreadsheet")
    parser = etree.XMLParser(resolve_entities=False)
    trees = {
        name: etree.fromstring(part, parser)
        for name, part in parts.items()
        if name.endswith(".xml") and part
    }

    def everywhere(path: str, styles: frozenset[str] = frozenset()) -> list[Any]:
        styled = {(None, "styled"): lambda _, names: not styles.isdisjoint(names)}
        path = path if styles else re.sub(r"styled\((\([^)]*\)|[^()]|\(\))*\)", "false()", path)
        select = etree.XPath(path, namespaces=_NAMESPACES, extensions=styled)
        return [node for tree in trees.values() for node in select(tree)]

    for name in (name for name, tree in trees.items() if tree.get("show") == "0"):
        parts.pop(name.replace("/slides/", "/slides/_rels/") + ".rels", None)  # a slide's notes
    _edit(everywhere)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as written:
        for name, part in parts.items():
            written.writestr(name, etree.tostring(trees[name]) if name in trees else part)
    margins, headers = (tuple(map(_text, everywhere(path))) for path in (_MARGINS, _HEADERS))
    titles = everywhere("/*/*[local-name()='title']/text()") if "word/document.xml" in parts else []
    return Visible(copy.getvalue(), margins, headers, next(map(str, titles), None))


def _edit(everywhere: Any) -> None:
    fonts = [
        bool(len(f.xpath("*[local-name()='strike'][not(@val='0' or @val='false')]")))
        for f in everywhere("//x:fonts/x:font")
    ]
    struck = [
        str(n) for n, font in enumerate(everywhere("//x:cellXfs/x:xf/@fontId")) if fonts[int(font)]
    ]
    for column in everywhere("//table:table-column[@table:visibility!='visible']"):
        _blank_column(column)
    for node in everywhere(_HIDDEN[1], frozenset([*everywhere(_HIDDEN[0]), *struck])):
        node.clear(keep_tail=True)
    for node in everywhere(_SUPERSCRIPT[1], frozenset(everywhere(_SUPERSCRIPT[0]))):
        node.text = (node.text or "").translate(RAISED)
    for node in everywhere("//w:sym"):
        font, code = (node.get(f"{{{_NAMESPACES['w']}}}{name}") for name in ("font", "char"))
        sign = int(code, 16) % 256
        node.tag = f"{{{_NAMESPACES['w']}}}t"
        node.text = _SYMBOLS.get(sign, chr(sign) if sign < 64 else "□") if font == "Symbol" else "□"
    for day in everywhere("//table:table-cell[text:p]/@office:date-value"):
        day.getparent()[-1].text = day.removesuffix("T00:00:00")  # as shown, it may be 3/4/24


def _blank_column(column: Any) -> None:
    def width(node: Any) -> int:
        return int(node.get(f"{{{_NAMESPACES['table']}}}number-columns-repeated", 1))

    (table,) = column.xpath("ancestor::table:table[1]", namespaces=_NAMESPACES)
    columns = list(table.iter(column.tag))
    start = sum(map(width, columns[: columns.index(column)]))
    for row in table.iter("{*}table-row"):
        place = 0
        for cell in row:
            if start <= place < start + width(column):
                cell[:] = []
                etree.strip_attributes(cell, f"{{{_NAMESPACES['office']}}}*")
            place += width(cell)


def _text(node: Any) -> str:
    """Without Excel's codes for a header's place and font."""
    text = str(node) if isinstance(node, str) else "".join(node.itertext())
    return re.sub(r'&("[^"]*"|\d+|[A-Z])', " ", text).strip()
