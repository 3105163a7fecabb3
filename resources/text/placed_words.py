"""Lines and rows, from words with their places on a page."""

from itertools import pairwise
from typing import NamedTuple

from resources.text.tables import Cells

FEWEST_NUMBERED_LINES = 18
OPENING = 20  # characters by which a line is found in its block
CELL_GAP = 0.6  # in heights of the line


class Word(NamedTuple):
    text: str
    left: float
    right: float
    middle: float  # it grows down the page
    size: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def is_crossed_by(self, left: float, right: float, level: float) -> bool:
        is_level = -0.15 * self.size < level - self.middle < 0.2 * self.size
        return is_level and left < self.right and self.left < right


def struck_by(left: float, right: float, level: float, words: list[Word]) -> set[Word]:
    """None, if the line runs on beyond the words, as a chart's axis or a table's rule does."""
    crossed = {w for w in words if w.is_crossed_by(left, right, level) and left < w.centre < right}
    reach = max((b.right + 2 * b.size for b in crossed), default=0) - min(
        (a.left for a in crossed), default=0
    )
    return crossed if right - left < reach else set()


def lines_of(words: list[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.middle):
        if not lines or word.middle - lines[-1][-1].middle > 0.45 * word.size:
            lines.append([])
        lines[-1].append(word)
    return [sorted(line, key=lambda word: word.left) for line in lines]


def text_of(line: list[Word]) -> str:
    gaps = (" " * (b.left - a.right > 0.1 * a.size) + b.text for a, b in pairwise(line))
    return line[0].text + "".join(gaps)


def paragraphs_in(text: str, lines: list[Word]) -> list[tuple[str, Word]]:
    """Parts a block where a footnote or a lone line was joined on. Each has its first line."""
    openings = ((line.text[:OPENING], line) for line in lines if len(line.text) >= OPENING / 2)
    found = sorted((text.find(words), line) for words, line in openings if text.count(words) == 1)
    starts = {0: found[0][1] if found else lines[0]}
    for (_, above), (offset, line) in pairwise(found):
        step, size = line.middle - above.middle, min(above.size, line.size)
        is_other_print = abs(step) > size / 2 and abs(above.size - line.size) > 0.2 * size
        if is_other_print or (
            step > 1.7 * size
            and above.right < line.right - 8 * size
            and text.startswith(above.text)
        ):
            starts[offset] = line
    ends = [*list(starts)[1:], len(text)]
    return [
        (text[start:end].strip(), starts[start]) for start, end in zip(starts, ends, strict=True)
    ]


def by_column(runs: list[Word]) -> list[Word] | None:
    """Columns of only a few lines are too short for a layout library to notice."""
    columns: list[list[Word]] = []
    for run in sorted(runs, key=lambda run: run.left):
        if not columns or run.left > max(other.right for other in columns[-1]):
            columns.append([])
        columns[-1].append(run)
    are_prose = (sum(len(run.text) >= OPENING for run in column) > 1 for column in columns)
    if len(columns) < 2 or not all(are_prose):
        return None
    return [run for column in columns for line in lines_of(column) for run in line]


def line_numbers(words: list[Word]) -> set[Word]:
    """Transcripts and bills count their lines, from 1, down the left margin."""
    numbers: set[Word] = set()
    lines = lines_of(words)
    for first, *_ in lines:
        if first.text.partition(" ")[0] == str(len(numbers) + 1):
            numbers.add(first)
    is_numbered = len(numbers) >= max(FEWEST_NUMBERED_LINES, 0.7 * len(lines))
    is_ranking = is_numbered and sum(len(_cells(line)) > 2 for line in lines) > len(lines) / 2
    return numbers if is_numbered and not is_ranking else set()


def grid_of(lines: list[list[Word]]) -> list[Cells]:
    """A row for each line. The fullest line gives the columns."""
    rows = list(map(_cells, lines))
    columns = max(rows, key=len)
    grid = [[""] * len(columns) for _ in rows]
    for placed, row in zip(grid, rows, strict=True):
        for cell in row:
            gaps = [max(c.left, cell.left) - min(c.right, cell.right) for c in columns]
            placed[gaps.index(min(gaps))] += f" {cell.text}"
    return [[cell.strip() for cell in row] for row in grid]


def _cells(line: list[Word]) -> list[Word]:
    cells = line[:1]
    for word in line[1:]:
        if word.left - cells[-1].right > CELL_GAP * word.size:
            cells.append(word)
        else:
            cells[-1] = cells[-1]._replace(text=f"{cells[-1].text} {word.text}", right=word.right)
    return cells
