"""Reads plain text, Markdown and CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from resources.documents.decoding import Unreadable
from resources.documents.formats.extract import SUPERSCRIPT_DIGITS, Extract, paragraphs
from resources.text.tables import SAMPLED_ROWS, Cells, table_lines

_NOT_SHOWN = re.compile(
    r"(?<!~)~~[^\s~][^~]{0,2000}(?<=\S)~~ ?|<(del|s|strike)>.{0,2000}?</\1> ?|<!--.{0,9999}?-->",
    re.DOTALL,
)
_DECLARED_DELIMITER = re.compile(r"\A\"?sep=(.)\"?\n")
_PIPE_TABLE = re.compile(r"^(?=.*\|).+\n(?=.*\|)(?=.*-)[-|: ]+$(?:\n(?=.*\|).+)+", re.MULTILINE)


def read_markdown(text: str) -> Extract:
    shown = _NOT_SHOWN.sub("", text)
    shown = re.sub(r"<sup>(\d+)</sup>", lambda sup: sup[1].translate(SUPERSCRIPT_DIGITS), shown)
    return Extract(text=_PIPE_TABLE.sub(_pipe_table_lines, shown))


def read_csv(text: str) -> Extract:
    return Extract(text=paragraphs(table_lines(csv_rows(text), has_header=True)), is_table=True)


def csv_rows(text: str, delimiter: str | None = None, *, strict: bool = True) -> Iterator[Cells]:
    try:
        delimiter = delimiter or delimiter_of(text)
        lines = io.StringIO(_DECLARED_DELIMITER.sub("", text))
        yield from csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    except csv.Error as error:
        raise Unreadable(f"is not a valid CSV file ({error}); check its quotation marks") from None


def delimiter_of(text: str) -> str:
    """Excel's `sep=`, or else the delimiter that gives even rows."""
    sample = text[:100_000].split("\n")[:SAMPLED_ROWS]

    def consistency(separator: str) -> tuple[int, int]:
        widths = Counter(map(len, csv.reader(sample, delimiter=separator)))
        return max(((times, width) for width, times in widths.items() if width > 1), default=(0, 0))

    declared = _DECLARED_DELIMITER.match(text)
    return declared[1] if declared else max(",;\t|", key=consistency)


def _pipe_table_lines(table: re.Match[str]) -> str:
    from markdown_it import MarkdownIt

    rows: list[list[str]] = []
    for token in MarkdownIt("js-default").parse(table[0]):
        if token.type == "tr_open":
            rows.append([])
        elif rows and token.type == "inline":
            rows[-1].append("".join(part.content for part in token.children or ()))
    return f"\n{paragraphs(table_lines(rows, has_header=any(rows[0])))}" if rows else table[0]
