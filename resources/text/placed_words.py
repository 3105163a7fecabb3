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


def split_at(place: float, level: float, words: list[Word]) -> list[Word]:
    """A struck word may touch the one that replaces it, so a line's end parts them."""

    def parts(word: Word) -> list[Word]:
        is_within = word.left + 0.6 * word.size < place < word.right - 0.6 * word.size
        if not (is_within and word.is_crossed_by(place, place, level)):
            return [word]
        cut = round(len(word.text) * (place - word.left) / (word.right - word.left))
        return [
            word._replace(text=word.text[:cut], right=place),
            word._replace(text=word.text[cut:], left=place),
        ]

    return [part for word in words for part in parts(word)]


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


def paragraphs_in(text: str, runs: list[Word]) -> list[tuple[str, Word]]:
    """Parts a block where a note or another paragraph was joined on. Each has its first run."""
    found = _located(text, runs)
    steps = [
        b.middle - a.middle for (_, a), (_, b) in pairwise(found) if b.middle > a.middle + a.size
    ]
    parts: list[tuple[str, Word]] = [("", found[0][1] if found else runs[0])]
    start, right = 0, max(run.right for run in runs)
    for (_, above), (offset, run) in pairwise(found):
        parts[-1] = (parts[-1][0] + text[start:offset], parts[-1][1])
        is_next, start = text[start:offset].strip() == above.text.strip(), offset
        step, size = run.middle - above.middle, min(above.size, run.size)
        if abs(step) < size / 2:
            parts[-1] = (
                parts[-1][0] + "| " * (is_next and run.left - above.right > 4 * size),
                parts[-1][1],
            )
            continue
        was_cut_short = is_next and above.right < right - 12 * size and not run.text[0].islower()
        is_far = step > 1.3 * min(steps, default=step)
        if was_cut_short or is_far or abs(above.size - run.size) > 0.2 * size:
            parts.append(("", run))
    parts[-1] = (parts[-1][0] + text[start:], parts[-1][1])
    return [(words.strip(), first) for words, first in parts]


def _located(text: str, runs: list[Word]) -> list[tuple[int, Word]]:
    """The runs that can be found in the text, each with its offset there, in order."""
    found, offset = {}, 0
    for run in (run for line in lines_of(runs) for run in line):
        words = run.text[:OPENING].strip()
        is_unique = len(words) >= OPENING / 2 and text.count(words) == 1
        place = text.find(words, 0 if is_unique else offset)
        is_next = place >= 0 and not text[offset:place].strip()
        if words and (is_unique or is_next):
            found[place], offset = run, place + len(run.text.rstrip("- "))
    return sorted(found.items())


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
