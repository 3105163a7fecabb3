"""The blocks of a PDF's page, as liteparse orders them, without words that cannot be seen."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from liteparse import ParsedPage, TextItem
from liteparse.types import AnnotationRect, LayoutBlock, VectorShape

from resources.text import placed_words
from resources.text.flow import Block, BlockKind, joined
from resources.text.placed_words import Word, lines_of, text_of
from resources.text.plain import plain
from resources.text.tables import Cells

_WHITE = "ffffffff"
_KINDS: dict[str, BlockKind] = {"heading": "heading", "list_item": "item", "table": "table"}
_TWO_ROWS = re.compile(r"\d[\d,.]*%? -?\d[\d,.]*%?")


@dataclass(frozen=True)
class Page:
    """Few pages need the place of each word, or to know of pictures, and both cost time."""

    parsed: ParsedPage
    with_word_boxes: Callable[[], ParsedPage]
    has_pictures: Callable[[], bool]
    is_recognised: bool = False  # then liteparse saw only a stand-in for its words

    def blocks(self) -> Iterator[Block]:
        if placed_words.line_numbers(self._runs):
            unread = placed_words.line_numbers(self._words) | self._unseen
            lines = lines_of([word for word in self._words if word not in unread])
            yield from (self._block("line", text_of(line), line[0]) for line in lines)
            return
        regions = [b for b in self.parsed.blocks or () if b.kind not in ("rule", "figure")]
        for kind, group in groupby(regions, lambda region: region.kind):
            alike = list(group)
            if kind == "table" and any(map(_has_merged_rows, alike)):
                yield from self._grid([w for one in alike for w in _within(one.bbox, self._words)])
            else:
                yield from (block for region in alike for block in self._of_region(region))

    def _of_region(self, region: LayoutBlock) -> Iterator[Block]:
        is_rebuilt = self.is_recognised or _within(region.bbox, list(self._unseen))
        own = _within(region.bbox, self._words if is_rebuilt else self._runs)
        kind = _KINDS.get(region.kind, "paragraph")
        if not (own := [word for word in own if word not in self._unseen]):
            return
        if kind == "table":
            given = self._block(kind, "", own[0])._replace(rows=_rows(region))
            labels = [label for label in given.rows[0] if label]
            if (box := region.bbox) and len(set(labels)) < len(labels):  # their groups stand above
                reach = 3.2 * given.size
                own = _within(replace(box, y=box.y - reach, height=box.height + reach), self._words)
                is_rebuilt = True
            yield from self._grid(own) if is_rebuilt else [given]
            return
        text = re.sub(r"\\(\W|_)", r"\1", plain(region.text or " ".join(region.lines or ())))
        if is_rebuilt:
            text = joined(list(map(text_of, lines_of(own))), text).removeprefix(region.marker or "")
        elif columns := placed_words.by_column(own):
            text = joined([run.text for run in columns], text)
        text = f"{region.marker} {text.strip()}" if region.ordered else text.strip()
        yield from (self._block(kind, *p) for p in placed_words.paragraphs_in(text, own) if p[0])

    def _grid(self, words: list[Word]) -> Iterator[Block]:
        if lines := lines_of([word for word in words if word not in self._unseen]):
            yield self._block("table", "", lines[0][0])._replace(rows=placed_words.grid_of(lines))

    def _block(self, kind: BlockKind, text: str, first: Word) -> Block:
        return Block(kind, text, first.size, first.middle / self.parsed.height)

    @cached_property
    def _runs(self) -> list[Word]:
        return _placed(self.parsed.text_items)

    @cached_property
    def _words(self) -> list[Word]:
        words = _placed(self.with_word_boxes().text_items)
        for left, right, level in self._strikes:
            words = placed_words.split_at(right, level, placed_words.split_at(left, level, words))
        return words

    @cached_property
    def _shapes(self) -> list[VectorShape]:
        return self.parsed.vector_graphics.shapes if self.parsed.vector_graphics else []

    @cached_property
    def _strikes(self) -> list[tuple[float, float, float]]:
        """The ends and level of each line through some text, whether drawn or an annotation."""
        rules = [AnnotationRect(*shape.bbox) for shape in self._shapes if shape.bbox[3] < 2.5]
        for note in self.parsed.annotations or ():
            rules += note.quadpoint_rects if note.subtype.lower() == "strikeout" else []
        lines = ((rule.x, rule.x + rule.width, rule.y + rule.height / 2) for rule in rules)
        return [line for line in lines if any(run.is_crossed_by(*line) for run in self._runs)]

    @cached_property
    def _unseen(self) -> set[Word]:
        """Words that are struck out, and white ones on nothing."""
        unseen = {w for line in self._strikes for w in placed_words.struck_by(*line, self._words)}
        regions = [region.bbox for region in self.parsed.blocks or ()]
        grounds = [
            AnnotationRect(*s.bbox) for s in self._shapes if s.fill and s.fill_color != _WHITE
        ]
        for item in (item for item in self.parsed.text_items if item.fill_color == _WHITE):
            is_read, is_seen = (
                any(_within(b, _placed([item])) for b in boxes) for boxes in (regions, grounds)
            )
            if is_read and not (is_seen or self.has_pictures()):
                unseen.update(
                    _within(AnnotationRect(item.x, item.y, item.width, item.height), self._words)
                )
        return unseen


def _placed(items: list[TextItem]) -> list[Word]:
    return [
        Word(part.text, part.x, part.x + part.width, item.y + item.height / 2, item.height)
        for item in items
        if not item.rotation
        for part in item.words or [item]
    ]


def _rows(table: LayoutBlock) -> list[Cells]:
    return [[cell.text for cell in row] for row in [table.header, *(table.rows or ())] if row]


def _has_merged_rows(table: LayoutBlock) -> bool:
    return any(sum(bool(_TWO_ROWS.fullmatch(cell)) for cell in row) > 1 for row in _rows(table))


def _within(box: AnnotationRect | None, words: list[Word]) -> list[Word]:
    if not box:
        return []
    top, bottom, left, right = box.y - 1, box.y + box.height + 1, box.x - 1, box.x + box.width + 1
    return [word for word in words if top <= word.middle <= bottom and left <= word.centre <= right]
