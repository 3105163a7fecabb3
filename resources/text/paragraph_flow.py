"""Joins a PDF's text blocks into paragraphs, which may continue across columns and pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from resources.text.tables import Cells, split_table, table_lines

BlockKind = Literal["heading", "paragraph", "item", "line", "table"]

FONT_SIZE_TOLERANCE = 0.13
MIN_WRAPPED_CHARS = 60  # characters; a shorter block with no full stop is a label
MAX_FOOTNOTES = 12
MARGIN = 0.09  # as a share of the page's height
_PAGE_NUMBER = re.compile(r"(?i)[-–\[ ]*(page )?0( ?(of|/) ?0)?[-–\] ]*|(https?|file)://\S+")
_ENDS_SENTENCE = re.compile(r"[.!?:。！？][\"'”’)\]]*[⁰¹²³⁴-⁹]*$")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
_MARKS = {"heading": "## ", "item": "- "}


class Block(NamedTuple):
    kind: BlockKind
    text: str
    size: float
    top: float  # how far down the page it starts, from 0 to 1
    rows: Sequence[Cells] = ()


@dataclass
class Paragraph:
    kind: str
    text: str
    size: float
    page: int
    later_pages: dict[int, int] = field(default_factory=dict)  # where each starts in the text


def join_pages(pages: Sequence[Sequence[Block]]) -> tuple[str, list[int]]:
    """Returns the whole text, and the offset at which each page starts in it."""
    parts, length, starts = [], 0, [0]
    for paragraph in _paragraphs(pages):
        mark = "" if re.match(r"\d+[.)] ", paragraph.text) else _MARKS.get(paragraph.kind, "")
        for page, offset in {paragraph.page: -len(mark), **paragraph.later_pages}.items():
            starts += [length + len(mark) + offset] * (page + 1 - len(starts))
        parts.append(f"{mark}{paragraph.text}\n")
        length += len(parts[-1]) + 1
    text = "\n".join(parts)
    return text, starts + [len(text)] * (len(pages) - len(starts))


def without_margins(pages: list[list[Block]]) -> tuple[list[list[Block]], list[Block]]:
    """Removes page numbers, headers and footers. Also returns those of the first page."""

    def margin_pattern(block: Block) -> str:
        is_in_margin = min(block.top, 1 - block.top) < MARGIN and not block.text.endswith(".")
        return re.sub(r"\d+", "0", block.text) if is_in_margin else ""

    seen = Counter(shape for page in pages for shape in set(map(margin_pattern, page)) if shape)

    def is_header_or_footer(block: Block) -> bool:
        shape = margin_pattern(block)
        return seen[shape] >= max(2, 0.4 * len(pages)) or bool(_PAGE_NUMBER.fullmatch(shape))

    bodies = [[block for block in page if not is_header_or_footer(block)] for page in pages]
    return bodies, list(filter(is_header_or_footer, pages[0]))


def join_lines(lines: Sequence[str], known_words: str = "") -> str:
    """Joins wrapped lines, removing an end-of-line hyphen unless `known_words` has it."""
    text = lines[0]
    for line in lines[1:]:
        head, tail = re.search(r"(\w+)-$", text[-40:]), re.match(r"\w*", line)
        if head and tail and tail[0].islower() and f"{head[0]}{tail[0]}" not in known_words:
            text = text[:-1]
        elif not (head or text.endswith("/") or _UNSPACED.match(line)):
            text += " "
        text += line
    return text


def _paragraphs(pages: Sequence[Sequence[Block]]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    words = " ".join({w for page in pages for block in page for w in block.text.split()})
    for page, block in _with_table_rows(pages):
        # Footnotes, in smaller print, may stand between the two parts of a sentence.
        recent = range(len(paragraphs) - 1, max(-1, len(paragraphs) - MAX_FOOTNOTES), -1)
        min_size = block.size * (1 - FONT_SIZE_TOLERANCE)
        last = next((n for n in recent if paragraphs[n].size > min_size), None)
        if last is None or not _continues(paragraphs[last], block):
            paragraphs.append(Paragraph(block.kind, block.text, block.size, page))
            continue
        begun = paragraphs[last]
        begun.text = join_lines([begun.text, block.text], words)
        begun.kind = "paragraph" if begun.kind == "heading" else begun.kind
        if page > begun.page:
            begun.later_pages.setdefault(page, len(begun.text) - len(block.text))
        if paragraphs[-1].page == begun.page:  # move it after its footnotes, to keep their page
            paragraphs.append(paragraphs.pop(last))
    return paragraphs


def _continues(above: Paragraph, block: Block) -> bool:
    is_same_size = abs(above.size - block.size) < FONT_SIZE_TOLERANCE * block.size
    if "table" in (above.kind, block.kind) or block.kind == "item" or not is_same_size:
        return False
    is_unfinished = not _ENDS_SENTENCE.search(above.text[-20:])
    is_wrapped = len(above.text) >= MIN_WRAPPED_CHARS and "heading" not in (above.kind, block.kind)
    return is_unfinished and (block.text[:1].islower() or is_wrapped)


def _with_table_rows(pages: Sequence[Sequence[Block]]) -> Iterator[tuple[int, Block]]:
    """Yields (page, block), one block a table row. A continued table keeps its header."""
    header: list[Cells] = []
    for page, blocks in enumerate(pages):
        for block in blocks:
            if block.kind != "table":
                header = []
                yield page, block
                continue
            rows = list(block.rows)
            opening = " ".join(filter(None, rows[0])) if len(rows) > 1 else ""
            if re.search(r"( [a-z]+){4}[.:]$", opening):  # a sentence that introduces the table
                yield page, block._replace(kind="paragraph", text=opening)
                rows.pop(0)
            if header and len(header[0]) == len(rows[0]) and not split_table(rows).header:
                rows = header + rows
            header = split_table(rows).header
            for line in table_lines(rows, labels_spread=False):
                yield page, block._replace(text=line)
