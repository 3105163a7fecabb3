"""The blocks of a PDF's page, as liteparse orders them, without words that cannot be seen."""

import re
from collections.abc import Iterator
from itertools import groupby

from liteparse import ParsedPage, TextItem
from liteparse.types import AnnotationRect, LayoutBlock, WordBox

from resources.text.flow import Block, BlockKind, joined
from resources.text.placed_words import (
    Word,
    by_column,
    grid_of,
    line_numbers,
    lines_of,
    paragraphs_in,
    text_of,
)
from resources.text.plain import plain
from resources.text.tables import Cells

_WHITE = "ffffffff"
_KINDS: dict[str, BlockKind] = {"heading": "heading", "list_item": "item"}
_TWO_ROWS = re.compile(r"\d[\d,.]*%? -?\d[\d,.]*%?")


def blocks_of(page: ParsedPage, has_pictures: bool, is_recognised: bool = False) -> list[Block]:
    """liteparse has only a stand-in for the words of a page that was read by OCR."""
    items = [item for item in page.text_items if not item.rotation]
    words = [word for item in items for word in _words(item)]
    unseen = {*_struck(words, page), *(() if has_pictures else _white(items, page))}
    if numbers := line_numbers(words):
        lines = lines_of([word for word in words if word not in numbers | unseen])
        return [_block("line", text_of(line), line[0], page) for line in lines]
    runs, blocks = [_placed(item, item) for item in items], []
    regions = [
        (b, b.bbox) for b in page.blocks or () if b.bbox and b.kind not in ("rule", "figure")
    ]
    for is_table, group in groupby(regions, lambda pair: pair[0].kind == "table"):
        found = list(group)
        if is_table and any(_has_merged_rows(region) for region, _ in found):
            own = [word for _, box in found for word in _within(box, words) if word not in unseen]
            blocks.append(_block("table", "", own[0], page)._replace(rows=grid_of(lines_of(own))))
            continue
        for region, box in found:
            is_rebuilt = is_recognised or bool(_within(box, list(unseen)))
            own = _within(
                box, [word for word in words if word not in unseen] if is_rebuilt else runs
            )
            blocks += _of_region(region, own, is_rebuilt, page) if own else ()
    return blocks


def _of_region(
    region: LayoutBlock, own: list[Word], is_rebuilt: bool, page: ParsedPage
) -> list[Block]:
    if region.kind == "table":
        rows = grid_of(lines_of(own)) if is_rebuilt else _rows(region)
        return [_block("table", "", own[0], page)._replace(rows=rows)]
    text = re.sub(r"\\(\W|_)", r"\1", plain(region.text or " ".join(region.lines or ())))
    if is_rebuilt:
        text = joined(list(map(text_of, lines_of(own))), text).removeprefix(region.marker or "")
    elif columns := by_column(own):
        text = joined([run.text for run in columns], text)
    text = f"{region.marker} {text.strip()}" if region.ordered else text.strip()
    parts = paragraphs_in(text, own)
    return [_block(_KINDS.get(region.kind, "paragraph"), *part, page) for part in parts if part[0]]


def _block(kind: BlockKind, text: str, first: Word, page: ParsedPage) -> Block:
    return Block(kind, text, first.size, first.middle / page.height)


def _words(item: TextItem) -> list[Word]:
    return [_placed(word, item) for word in item.words] or [_placed(item, item)]


def _placed(part: TextItem | WordBox, line: TextItem) -> Word:
    return Word(part.text, part.x, part.x + part.width, line.y + line.height / 2, line.height)


def _rows(table: LayoutBlock) -> list[Cells]:
    return [[cell.text for cell in row] for row in [table.header, *(table.rows or ())] if row]


def _has_merged_rows(table: LayoutBlock) -> bool:
    return any(sum(bool(_TWO_ROWS.fullmatch(cell)) for cell in row) > 1 for row in _rows(table))


def _within(box: AnnotationRect, words: list[Word]) -> list[Word]:
    level = (word for word in words if box.y - 1 <= word.middle <= box.y + box.height + 1)
    return [word for word in level if box.x - 1 <= word.centre <= box.x + box.width + 1]


def _white(items: list[TextItem], page: ParsedPage) -> Iterator[Word]:
    """White words with nothing behind them."""
    words = [word for item in items if item.fill_color == _WHITE for word in _words(item)]
    shapes = page.vector_graphics.shapes if page.vector_graphics and words else []
    grounds = [AnnotationRect(*s.bbox) for s in shapes if s.fill and s.fill_color != _WHITE]
    return (word for word in words if not any(_within(ground, [word]) for ground in grounds))


def _struck(words: list[Word], page: ParsedPage) -> Iterator[Word]:
    """Those with a line through their middle, whether it is drawn or an annotation."""
    shapes = page.vector_graphics.shapes if page.vector_graphics else []
    boxes = [AnnotationRect(*shape.bbox) for shape in shapes if shape.bbox[3] < 2.5]
    for note in (note for note in page.annotations or () if note.subtype.lower() == "strikeout"):
        boxes += note.quadpoint_rects
    for box in boxes:
        middle = box.y + box.height / 2
        level = [word for word in words if -0.15 < (middle - word.middle) / (word.size or 1) < 0.2]
        crossed = [word for word in level if box.x < word.centre < box.x + box.width]
        # A chart's axis or a table's rule runs on beyond the words.
        if (
            crossed
            and box.width
            < max(w.right for w in crossed) - min(w.left for w in crossed) + 2 * crossed[0].size
        ):
            yield from crossed
