"""Rebuilds lines, columns and table rows from the positions of words on a PDF page."""

from itertools import pairwise
from typing import NamedTuple

from resources.text.tables import Cells

MIN_NUMBERED_LINES = 18
PREFIX_CHARS = 20  # characters by which a line is found in its block
CELL_GAP = 0.6  # in line heights


class Word(NamedTuple):
    """A word, or a run of words that the PDF draws together, with its box in points."""

    text: str
    left: float
    right: float
    middle: float  # the y of its centre, measured down the page
    size: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def is_crossed_by(self, left: float, right: float, y: float) -> bool:
        is_level = -0.15 * self.size < y - self.middle < 0.2 * self.size
        return is_level and left < self.right and self.left < right


def split_at(x: float, y: float, words: list[Word]) -> list[Word]:
    """Splits words where a strike line ends, as a struck word may touch its replacement."""

    def parts(word: Word) -> list[Word]:
        is_within = word.left + 0.6 * word.size < x < word.right - 0.6 * word.size
        if not (is_within and word.is_crossed_by(x, x, y)):
            return [word]
        cut = round(len(word.text) * (x - word.left) / (word.right - word.left))
        head, tail = word.text[:cut], word.text[cut:]
        return [word._replace(text=head, right=x), word._replace(text=tail, left=x)]

    return [part for word in words for part in parts(word)]


def struck_by(left: float, right: float, y: float, words: list[Word]) -> set[Word]:
    """Returns the words that a line strikes out: none if it overshoots, like a table rule."""
    crossed = {w for w in words if w.is_crossed_by(left, right, y) and left < w.centre < right}
    end = max((word.right + 2 * word.size for word in crossed), default=0)
    start = min((word.left for word in crossed), default=0)
    return crossed if right - left < end - start else set()


def lines_of(words: list[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.middle):
        if not lines or word.middle - lines[-1][-1].middle > 0.45 * word.size:
            lines.append([])
        lines[-1].append(word)
    return [sorted(line, key=lambda word: word.left) for line in lines]


def text_of(line: list[Word]) -> str:
    gaps = [" " if b.left - a.right > 0.1 * a.size else "" for a, b in pairwise(line)]
    return "".join(gap + word.text for gap, word in zip(["", *gaps], line, strict=True))


def paragraphs_in(text: str, runs: list[Word]) -> list[tuple[str, Word]]:
    """Splits a block at gaps and font changes. Returns each paragraph with its first run."""
    found = _locate_runs(text, runs)
    runs_found = [run for _, run in found]
    steps = [b.middle - a.middle for a, b in pairwise(runs_found) if b.middle > a.middle + a.size]
    texts, first_runs = [""], (runs_found or runs)[:1]
    start, right = 0, max(run.right for run in runs)
    for (_, above), (offset, run) in pairwise(found):
        texts[-1] += text[start:offset]
        is_next, start = text[start:offset].strip() == above.text.strip(), offset
        step, size = run.middle - above.middle, min(above.size, run.size)
        if abs(step) < size / 2:  # on the same line, where a wide gap is shown as a bar
            texts[-1] += "| " if is_next and run.left - above.right > 4 * size else ""
            continue
        was_cut_short = is_next and above.right < right - 12 * size and not run.text[0].islower()
        is_far = step > 1.3 * min(steps, default=step)
        if was_cut_short or is_far or abs(above.size - run.size) > 0.2 * size:
            texts.append("")
            first_runs.append(run)
    texts[-1] += text[start:]
    return list(zip(map(str.strip, texts), first_runs, strict=True))


def _locate_runs(text: str, runs: list[Word]) -> list[tuple[int, Word]]:
    """Returns (offset, run) for each run that can be found in the text, in order."""
    found, offset = {}, 0
    for run in (run for line in lines_of(runs) for run in line):
        words = run.text[:PREFIX_CHARS].strip()
        is_unique = len(words) >= PREFIX_CHARS / 2 and text.count(words) == 1
        position = text.find(words, 0 if is_unique else offset)
        is_next = position >= 0 and not text[offset:position].strip()
        if words and (is_unique or is_next):
            found[position], offset = run, position + len(run.text.rstrip("- "))
    return sorted(found.items())


def by_column(runs: list[Word]) -> list[Word] | None:
    """Reorders runs by column if they form prose columns too short for liteparse to see."""
    columns: list[list[Word]] = []
    for run in sorted(runs, key=lambda run: run.left):
        if not columns or run.left > max(other.right for other in columns[-1]):
            columns.append([])
        columns[-1].append(run)
    are_prose = (sum(len(run.text) >= PREFIX_CHARS for run in column) > 1 for column in columns)
    if len(columns) < 2 or not all(are_prose):
        return None
    return [run for column in columns for line in lines_of(column) for run in line]


def line_numbers(words: list[Word]) -> set[Word]:
    """Finds the line numbers down the left margin of a transcript or a bill."""
    numbers: set[Word] = set()
    lines = lines_of(words)
    for first, *_ in lines:
        if first.text.partition(" ")[0] == str(len(numbers) + 1):
            numbers.add(first)
    is_numbered = len(numbers) >= max(MIN_NUMBERED_LINES, 0.7 * len(lines))
    is_ranking = is_numbered and sum(len(_cells(line)) > 2 for line in lines) > len(lines) / 2
    return numbers if is_numbered and not is_ranking else set()


def grid_of(lines: list[list[Word]]) -> list[Cells]:
    """Builds a table with a row for each line. The line with most cells sets the columns."""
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
