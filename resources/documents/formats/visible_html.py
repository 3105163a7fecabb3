"""Parses HTML, removes what is hidden or struck out, and rewrites tables as labelled rows."""

import re
from contextlib import suppress
from typing import Any

from resources.documents.formats.extract import SUPERSCRIPT_DIGITS
from resources.text.tables import Cells, table_lines

MAX_CELL_SPAN = 100
_NOT_SHOWN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)
_TOO_FAINT = re.compile(r"(font-size|opacity)\s*:\s*0(px|pt|em)?\s*(;|$)")
_SUPERSCRIPTS = "//sup | //span[contains(translate(@style, ' ', ''), 'vertical-align:super')]"
_DATA_TABLES = "//table[not(.//table | .//h1 | .//h2 | .//form)][count(.//tr[*[2]]) > 1]"


def visible_tree(html: str) -> Any:
    from lxml.html import builder, document_fromstring

    tree = document_fromstring(html)
    hidden = {*tree.xpath("//del | //s | //strike | //body//*[@hidden]"), *_hidden_by_css(tree)}
    for node in tree.xpath("//body//*[@style]"):
        style = node.get("style")
        if _NOT_SHOWN.search(style) or (not len(node) and _TOO_FAINT.search(style)):
            hidden.add(node)
    for node in hidden:
        # An element that holds the heading or the article is only waiting for a script to show it.
        if not node.xpath("descendant-or-self::*[self::h1 or self::article or self::body]"):
            node.clear(keep_tail=True)
    for node in tree.xpath(_SUPERSCRIPTS):
        node[:], node.text = [], node.text_content().translate(SUPERSCRIPT_DIGITS)
        node.drop_tag()
    for table in tree.xpath(_DATA_TABLES):
        caption = [node.text_content() for node in table.iter("caption")]
        lines = table_lines(_grid(table), has_header=_has_header(table))
        table.tag, table[:] = "div", [builder.P(line) for line in caption + lines]
    return tree


def _has_header(table: Any) -> bool | None:
    """Whether the table has a header row: False for an infobox, None if unknown."""
    if table.xpath(".//tr[count(th) > 1]"):
        return True
    return False if table.xpath("(.//tr[td])[1][th][count(td) = 1]") else None


def _hidden_by_css(tree: Any) -> list[Any]:
    """Returns the elements that the page's own style sheets hide on every screen."""
    import tinycss2
    from cssselect import SelectorError

    found = []
    for sheet in tree.xpath("//style[not(@media='print')][not(ancestor::noscript)]/text()"):
        for rule in tinycss2.parse_stylesheet(sheet) if _NOT_SHOWN.search(sheet) else ():
            style = tinycss2.serialize(rule.content) if rule.type == "qualified-rule" else ""
            if _NOT_SHOWN.search(style):
                with suppress(SelectorError):
                    found += tree.cssselect(tinycss2.serialize(rule.prelude))
    return found


def cell_grid(rows: list[list[tuple[str, str, str]]]) -> list[Cells]:
    """Expands rows of (text, rowspan, colspan) into a grid, repeating merged cells."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for index, row in enumerate(rows):
        for words, rowspan, colspan in row:
            start = next(n for n in range(len(grid[index]) + 1) if n not in grid[index])
            for covered in grid[index : index + _span(rowspan)]:
                covered |= dict.fromkeys(range(start, start + _span(colspan)), words)
    return [[row.get(n, "") for n in range(max(row, default=-1) + 1)] for row in grid]


def _grid(table: Any) -> list[Cells]:
    for part in table.iter("br", "p", "li", "div"):
        part.tail = f" {part.tail or ''}"
    rows = [row.xpath("td | th") for row in table.iter("tr")]
    return cell_grid(
        [[(c.text_content(), c.get("rowspan", ""), c.get("colspan", "")) for c in r] for r in rows]
    )


def _span(stated: str) -> int:
    return min(max(1, int(stated)), MAX_CELL_SPAN) if stated.isdecimal() else 1
