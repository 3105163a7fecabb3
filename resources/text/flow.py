"""Joins printed blocks into paragraphs, which may run on from one column or page to the next."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from resources.text.tables import Cells, split_table, table_lines

BlockKind = Literal["heading", "paragraph", "item", "line", "table"]

SAME_SIZE = 0.13
SHORTEST_WRAPPED = 60  # characters; a shorter block with no full stop is a label
MOST_NOTES = 12
MARGIN = 0.09  # of the page
_PAGE_NUMBER = re.compile(r"(?i)[-–\[ ]*(page )?0( ?(of|/) ?0)?[-–\] ]*|(https?|file)://\S+")
_ENDS_SENTENCE = re.compile(r"[.!?:。！？][\"'”’)\]]*[⁰¹²³⁴-⁹]*$")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
_MARKS = {"heading": "## ", "item": "- "}


class Block(NamedTuple):
    kind: BlockKind
    text: str
    size: float
    place: float  # how far down the page it starts, from 0 to 1
    rows: Sequence[Cells] = ()


@dataclass
class Paragraph:
    kind: str
    text: str
    size: float
    page: int
    later_pages: dict[int, int] = field(default_factory=dict)  # where each starts in the text


def join_pages(pages: Sequence[Sequence[Block]]) -> tuple[str, list[int]]:
    """The text, and the offset at which each page starts in it."""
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
    """The pages without page numbers and running heads; and the first one's heads."""

    def form(block: Block) -> str:
        is_in_margin = min(block.place, 1 - block.place) < MARGIN and not block.text.endswith(".")
        return re.sub(r"\d+", "0", block.text) if is_in_margin else ""

    seen = Counter(shape for page in pages for shape in set(map(form, page)) if shape)

    def is_running(block: Block) -> bool:
        return seen[form(block)] >= max(2, 0.4 * len(pages)) or bool(
            _PAGE_NUMBER.fullmatch(form(block))
        )

    bodies = [[block for block in page if not is_running(block)] for page in pages]
    return bodies, list(filter(is_running, pages[0]))


def joined(lines: Sequence[str], mended: str = "") -> str:
    """A hyphen that ends a line only breaks a word, unless `mended` has the word with it."""
    text = lines[0]
    for line in lines[1:]:
        head, tail = re.search(r"(\w+)-$", text[-40:]), re.match(r"\w*", line)
        if head and tail and tail[0].islower() and f"{head[0]}{tail[0]}" not in mended:
            text = text[:-1]
        elif not (head or text.endswith("/") or _UNSPACED.match(line)):
            text += " "
        text += line
    return text


def _paragraphs(pages: Sequence[Sequence[Block]]) -> list[Paragraph]:
    found: list[Paragraph] = []
    words = " ".join({w for page in pages for block in page for w in block.text.split()})
    for page, block in _with_rows(pages):
        # Footnotes, in smaller print, may stand between the two parts of a sentence.
        recent = range(len(found) - 1, max(-1, len(found) - MOST_NOTES), -1)
        last = next((n for n in recent if found[n].size > block.size * (1 - SAME_SIZE)), None)
        if last is None or not _runs_on(found[last], block):
            found.append(Paragraph(block.kind, block.text, block.size, page))
            continue
        begun = found[last]
        begun.text = joined([begun.text, block.text], words)
        begun.kind = "paragraph" if begun.kind == "heading" else begun.kind
        if page > begun.page:
            begun.later_pages.setdefault(page, len(begun.text) - len(block.text))
        if found[-1].page == begun.page:  # then its notes go before it, and so stay on their page
            found.append(found.pop(last))
    return found


def _runs_on(above: Paragraph, block: Block) -> bool:
    is_same_size = abs(above.size - block.size) < SAME_SIZE * block.size
    if "table" in (above.kind, block.kind) or block.kind == "item" or not is_same_size:
        return False
    is_unfinished = not _ENDS_SENTENCE.search(above.text[-20:])
    is_wrapped = len(above.text) >= SHORTEST_WRAPPED and "heading" not in (above.kind, block.kind)
    return is_unfinished and (block.text[:1].islower() or is_wrapped)


def _with_rows(pages: Sequence[Sequence[Block]]) -> Iterator[tuple[int, Block]]:
    """A block for each row of a table. One that goes on from the page before has its header."""
    header: list[Cells] = []
    for page, blocks in enumerate(pages):
        for block in blocks:
            if block.kind != "table":
                header = []
                yield page, block
                continue
            rows = list(block.rows)
            if len(rows) > 1 and re.search(
                r"( [a-z]+){4}[.:]$", opening := " ".join(filter(None, rows[0]))
            ):
                yield (
                    page,
                    block._replace(kind="paragraph", text=opening),
                )  # it leads up to the table
                rows.pop(0)
            if header and len(header[0]) == len(rows[0]) and not split_table(rows).header:
                rows = header + rows
            header = split_table(rows).header
            for line in table_lines(rows, labels_spread=False):
                yield page, block._replace(text=line)
