"""Turns a PDF page into text blocks in reading order, without struck-out or invisible words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from liteparse import ParsedPage, TextItem
from liteparse.types import AnnotationRect, LayoutBlock, VectorShape

from resources.text import word_boxes
from resources.text.paragraph_flow import Block, BlockKind, join_lines
from resources.text.plain import plain
from resources.text.tables import Cells
from resources.text.word_boxes import Word, lines_of, text_of

_WHITE = "ffffffff"
_KINDS: dict[str, BlockKind] = {"heading": "heading", "list_item": "item", "table": "table"}
_TWO_FIGURES = re.compile(r"\d[\d,.]*%? -?\d[\d,.]*%?")


@dataclass(frozen=True)
class PdfPage:
    """One parsed page. Word boxes and pictures are slow to get, so they load on demand."""

    parsed: ParsedPage
    with_word_boxes: Callable[[], ParsedPage]
    has_pictures: Callable[[], bool]
    is_ocr: bool = False  # then liteparse saw only placeholder text

    def blocks(self) -> Iterator[Block]:
        if word_boxes.line_numbers(self._runs):
            unread = word_boxes.line_numbers(self._words) | self._hidden_words
            lines = lines_of([word for word in self._words if word not in unread])
            yield from (self._block("line", text_of(line), line[0]) for line in lines)
            return
        regions = [b for b in self.parsed.blocks or () if b.kind not in ("rule", "figure")]
        for kind, group in groupby(regions, lambda region: region.kind):
            alike = list(group)
            if kind == "table" and any(map(_has_merged_rows, alike)):
                yield from self._table([w for r in alike for w in _within(r.bbox, self._words)])
            else:
                yield from (block for region in alike for block in self._region_blocks(region))

    def _region_blocks(self, region: LayoutBlock) -> Iterator[Block]:
        is_rebuilt = self.is_ocr or _within(region.bbox, list(self._hidden_words))
        words = _within(region.bbox, self._words if is_rebuilt else self._runs)
        kind = _KINDS.get(region.kind, "paragraph")
        if not (words := [word for word in words if word not in self._hidden_words]):
            return
        if kind == "table":
            given = self._block(kind, "", words[0])._replace(rows=_rows(region))
            labels = [label for label in given.rows[0] if label]
            if (box := region.bbox) and len(set(labels)) < len(labels):  # a group header is above
                reach = 3.2 * given.size
                taller = replace(box, y=box.y - reach, height=box.height + reach)
                words = _within(taller, self._words)
                is_rebuilt = True
            yield from self._table(words) if is_rebuilt else [given]
            return
        text = re.sub(r"\\(\W|_)", r"\1", plain(region.text or " ".join(region.lines or ())))
        if is_rebuilt:
            lines = list(map(text_of, lines_of(words)))
            text = join_lines(lines, text).removeprefix(region.marker or "")
        elif columns := word_boxes.by_column(words):
            text = join_lines([run.text for run in columns], text)
        text = f"{region.marker} {text.strip()}" if region.ordered else text.strip()
        yield from (self._block(kind, *p) for p in word_boxes.paragraphs_in(text, words) if p[0])

    def _table(self, words: list[Word]) -> Iterator[Block]:
        if lines := lines_of([word for word in words if word not in self._hidden_words]):
            yield self._block("table", "", lines[0][0])._replace(rows=word_boxes.grid_of(lines))

    def _block(self, kind: BlockKind, text: str, first: Word) -> Block:
        return Block(kind, text, first.size, first.middle / self.parsed.height)

    @cached_property
    def _runs(self) -> list[Word]:
        return _word_boxes(self.parsed.text_items)

    @cached_property
    def _words(self) -> list[Word]:
        words = _word_boxes(self.with_word_boxes().text_items)
        for left, right, level in self._strikes:
            words = word_boxes.split_at(right, level, word_boxes.split_at(left, level, words))
        return words

    @cached_property
    def _shapes(self) -> list[VectorShape]:
        return self.parsed.vector_graphics.shapes if self.parsed.vector_graphics else []

    @cached_property
    def _strikes(self) -> list[tuple[float, float, float]]:
        """The (left, right, y) of each drawn line or annotation that crosses some text."""
        rules = [AnnotationRect(*shape.bbox) for shape in self._shapes if shape.bbox[3] < 2.5]
        for note in self.parsed.annotations or ():
            rules += note.quadpoint_rects if note.subtype.lower() == "strikeout" else []
        lines = ((rule.x, rule.x + rule.width, rule.y + rule.height / 2) for rule in rules)
        return [line for line in lines if any(run.is_crossed_by(*line) for run in self._runs)]

    @cached_property
    def _hidden_words(self) -> set[Word]:
        """Words that are struck out, or white with no background behind them."""
        hidden = {w for line in self._strikes for w in word_boxes.struck_by(*line, self._words)}
        regions = [region.bbox for region in self.parsed.blocks or ()]
        fills = [AnnotationRect(*s.bbox) for s in self._shapes if s.fill and s.fill_color != _WHITE]
        for item in (item for item in self.parsed.text_items if item.fill_color == _WHITE):
            is_read = any(_within(box, _word_boxes([item])) for box in regions)
            has_background = any(_within(box, _word_boxes([item])) for box in fills)
            if is_read and not (has_background or self.has_pictures()):
                area = AnnotationRect(item.x, item.y, item.width, item.height)
                hidden.update(_within(area, self._words))
        return hidden


def _word_boxes(items: list[TextItem]) -> list[Word]:
    return [
        Word(part.text, part.x, part.x + part.width, item.y + item.height / 2, item.height)
        for item in items
        if not item.rotation
        for part in item.words or [item]
    ]


def _rows(table: LayoutBlock) -> list[Cells]:
    return [[cell.text for cell in row] for row in [table.header, *(table.rows or ())] if row]


def _has_merged_rows(table: LayoutBlock) -> bool:
    return any(sum(bool(_TWO_FIGURES.fullmatch(cell)) for cell in row) > 1 for row in _rows(table))


def _within(box: AnnotationRect | None, words: list[Word]) -> list[Word]:
    if not box:
        return []
    top, bottom, left, right = box.y - 1, box.y + box.height + 1, box.x - 1, box.x + box.width + 1
    return [word for word in words if top <= word.middle <= bottom and left <= word.centre <= right]
