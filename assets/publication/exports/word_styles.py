"""A blank Word document with the brief's page and styles.

All formatting is in named styles, so that a firm can restyle the brief or paste it into its own.
"""

from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from assets.publication.layout.palette import BLUE, INK, QUIET, RULE
from schemas.intake import Language

LATIN_FONT, CHINESE_FONT = "Calibri", "Microsoft YaHei"  # both come with Word
PAGE_WIDTH, PAGE_HEIGHT, MARGIN = Mm(210), Mm(297), Mm(22)
TEXT_WIDTH = PAGE_WIDTH - 2 * MARGIN
TABLE_STYLE = "Forecast Table"
# Each style's size, colour, and space before and after, in points.
PARAGRAPH_STYLES = {
    "Normal": (10.5, INK, 0, 6),
    "Title": (19, INK, 0, 8),
    "Heading 1": (13, BLUE, 14, 4),
    "Heading 2": (11.5, BLUE, 10, 3),
    "Heading 3": (10.5, INK, 8, 3),
    "Quote": (10.5, INK, 6, 3),
    "Quote Credit": (9, QUIET, 0, 8),
    "Table Text": (10, INK, 2, 2),
    "Source": (9, INK, 0, 4),
    "Small Print": (8.5, QUIET, 6, 4),
    "Footer": (7.5, QUIET, 0, 0),
}
_TABLE = f"""<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ForecastTable">
  <w:name w:val="{TABLE_STYLE}"/><w:basedOn w:val="TableNormal"/>
  <w:tblPr><w:tblBorders>
    <w:bottom w:val="single" w:sz="4" w:color="{RULE[1:]}"/>
    <w:insideH w:val="single" w:sz="4" w:color="{RULE[1:]}"/>
  </w:tblBorders><w:tblCellMar><w:left w:w="0" w:type="dxa"/></w:tblCellMar></w:tblPr>
  <w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr></w:tblStylePr>
</w:style>"""


def blank_document(language: Language) -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = PAGE_WIDTH, PAGE_HEIGHT
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = MARGIN
    _set_fonts(document.styles.element, language)
    _add_styles(document.styles)
    _remove_library_traces(document)
    return document


def element(tag: str, **attributes: object) -> Any:
    """A WordprocessingML element, for what python-docx has no method for."""
    return OxmlElement(f"w:{tag}", {qn(f"w:{n}"): str(value) for n, value in attributes.items()})


def _set_fonts(styles: Any, language: Language) -> None:
    """Names the fonts once, as the defaults, in place of the theme's fonts in each style."""
    for fonts in styles.xpath("w:style//w:rFonts[@w:asciiTheme]"):
        fonts.getparent().remove(fonts)
    fonts = element("rFonts", ascii=LATIN_FONT, hAnsi=LATIN_FONT, eastAsia=CHINESE_FONT)
    if language == "zh":  # or its quotation marks would be the narrow Latin ones
        fonts.set(qn("w:hint"), "eastAsia")
    [defaults] = styles.xpath("w:docDefaults/w:rPrDefault/w:rPr")
    defaults[:] = [fonts, element("lang", val="en-GB", eastAsia="zh-CN")]


def _add_styles(styles: Any) -> None:
    for name in ("Quote", "Title", "Footer"):  # the library's have borders, italics and tabs
        styles[name].element._remove_pPr()
        styles[name].element._remove_rPr()
    for name, (size, colour, before, after) in PARAGRAPH_STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        style = styles[name]
        style.font.size, style.font.color.rgb = Pt(size), RGBColor.from_string(colour[1:])
        style.paragraph_format.space_before = Pt(before)
        style.paragraph_format.space_after = Pt(after)
    styles["Normal"].paragraph_format.line_spacing = 1.08
    styles["Normal"].paragraph_format.widow_control = True
    styles["Title"].font.bold = True
    for name in ("Quote", "Quote Credit"):
        styles[name].paragraph_format.left_indent = Mm(4)
        border = element("pBdr")
        border.append(element("left", val="single", sz=12, space=8, color=BLUE[1:]))
        styles[name].element.pPr.insert(0, border)
    styles["Source"].paragraph_format.left_indent = Mm(8)
    styles["Source"].paragraph_format.first_line_indent = Mm(-8)
    styles["Footer"].paragraph_format.tab_stops.add_tab_stop(TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    for name in ("Hyperlink", "Citation"):
        marked = styles.add_style(name, WD_STYLE_TYPE.CHARACTER, builtin=name == "Hyperlink")
        marked.font.color.rgb = RGBColor.from_string(BLUE[1:])
    styles["Citation"].font.size = Pt(8.5)
    for spacing in styles.element.xpath("w:style/w:pPr/w:contextualSpacing"):
        spacing.getparent().remove(spacing)  # a list's items are whole sentences, and need room
    styles.element.append(parse_xml(_TABLE))


def _remove_library_traces(document: Document) -> None:
    """Removes the template's properties, thumbnail, old styles and "Compatibility Mode"."""
    package = document.part.package
    for name, relation in list(package.rels.items()):
        if relation.reltype != RELATIONSHIP_TYPE.OFFICE_DOCUMENT:
            del package.rels[name]
    for name, relation in list(document.part.rels.items()):
        if relation.reltype.endswith("/stylesWithEffects"):  # Word 2010 would prefer it to ours
            del document.part.rels[name]
    for mode in document.settings.element.xpath("//*[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")
