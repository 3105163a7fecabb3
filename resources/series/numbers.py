"""Reads a column of cells as numbers, with the marks that publishers put round them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from schemas.stops import BadInput

DecimalMark = Literal[".", ","]
FOOTNOTE = re.compile(r"(?: ?(?:[*†‡⁰¹²³⁴-⁹⁾]+|\[[\w ,]{1,12}\]|\((?:[A-Za-z]{1,4}|\d)\)))+$")
_STATUS_FLAGS = re.compile(r"(?<=[\d%:]) ?[pPrReE]$|(?<=[\d%:]) [bdefpsu]{1,3}$|(?<=:) \w$")
_NUMBER = re.compile(
    r"(?P<lead>[-+]?) ?(?P<prefix>[A-Z]{0,2}[$£€¥₹₩₽₺]|[A-Z]{3} )? ?(?P<sign>[-+]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,]|[ '’](?=\d{3}))*)(?P<exponent>[eE][-+]?\d+)?(?P<trail>-?)"
    r" ?(?P<suffix>[%‰$£€¥₹₩₽₺]|°?[^\W\d]{1,4})?"
)
_FORMS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?"),
}
_MISSING_CODE = re.compile(r"-?(999+(\.9+)?|99\.9+)")
_MAGNITUDES = {"k", "m", "mn", "b", "bn", "t", "tn", "万", "亿"}


class Figure(NamedTuple):
    """A number as it is written, before its decimal mark is known."""

    digits: str
    exponent: str
    is_negative: bool
    unit: str

    @property
    def marks(self) -> set[DecimalMark]:
        """The decimal marks with which it is well formed."""
        return {mark for mark, form in _FORMS.items() if form.fullmatch(self.digits)}

    def value(self, mark: DecimalMark) -> float:
        plain = self.digits.replace("," if mark == "." else ".", "").replace(",", ".")
        return float(f"{'-' if self.is_negative else ''}{plain}{self.exponent}")


def figure_in(cell: str) -> Figure | None:
    text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", _without_notes(cell)))
    is_bracketed = text.startswith("(") and text.endswith(")")
    if not (found := _NUMBER.fullmatch(text[1:-1] if is_bracketed else text)):
        return None
    figure = Figure(
        digits=re.sub("[ '’]", "", found["digits"]),
        exponent=found["exponent"] or "",
        is_negative=is_bracketed or "-" in (found["lead"], found["sign"], found["trail"]),
        unit=" ".join(filter(None, [found["prefix"], found["suffix"]])).strip(),
    )
    return figure if figure.marks else None


@lru_cache(maxsize=256)
def is_missing(cell: str) -> bool:
    """Whether the cell stands for no value, as do N/A, `***` and `#REF!`."""
    text = _without_notes(cell)
    return not re.search(r"\d", text) or text.startswith("#")


def proven_mark(cells: Iterable[str]) -> DecimalMark | None:
    """The decimal mark, if some cells allow only one and none needs the other."""
    allowed = (figure.marks for figure in map(figure_in, cells) if figure)
    proven = {next(iter(marks)) for marks in allowed if len(marks) == 1}
    return proven.pop() if len(proven) == 1 else None


def read_numbers(
    cells: Sequence[tuple[str, str]], usual_marks: Sequence[DecimalMark]
) -> tuple[list[float | None], str | None]:
    """The value of each (date, cell), None where it is missing, and the unit written in them.

    `usual_marks` are the decimal marks that the rest of the file makes likely.
    """
    figures = [figure_in(cell) for _, cell in cells]
    for (label, cell), figure in zip(cells, figures, strict=True):
        if not (math.isfinite(figure.value(min(figure.marks))) if figure else is_missing(cell)):
            raise BadInput(
                f"has {cell[:40]!r} for {label}, which is not a number.", "Correct it, or empty it."
            )
    written = {cell: figure for (_, cell), figure in zip(cells, figures, strict=True) if figure}
    mark = _decimal_mark(written, usual_marks)
    values = [figure.value(mark) if figure else None for figure in figures]
    return _without_missing_codes(values), _unit(written)


def _without_notes(cell: str) -> str:
    return _STATUS_FLAGS.sub("", cell if cell[:1] == "(" else FOOTNOTE.sub("", cell))


def _decimal_mark(written: dict[str, Figure], usual: Sequence[DecimalMark]) -> DecimalMark:
    proofs = {min(f.marks): cell for cell, f in written.items() if len(f.marks) == 1}
    if len(proofs) > 1:
        raise BadInput(
            f"has both {proofs['.']} and {proofs[',']}, with different decimal marks.",
            "Write every number with a decimal point.",
        )
    unclear = {
        cell: f for cell, f in written.items() if f.value(min(f.marks)) != f.value(max(f.marks))
    }
    if proofs or not unclear:
        return next(iter(proofs), ".")
    cell, figure = next(iter(unclear.items()))
    separator: DecimalMark = "," if "," in figure.digits else "."
    plain = [abs(f.value(".")) for text, f in written.items() if text not in unclear]
    lowest = min(abs(f.value(separator)) for f in unclear.values())
    if plain and lowest < 2 and 500 <= max(plain) < 1000:  # 987 beside 1,012
        return "." if separator == "," else ","
    if len(usual) == 1 or (usual and usual[0] == separator):
        return usual[0]
    raise BadInput(
        f"has numbers such as {cell}, whose “{separator}” may mark decimals or thousands.",
        "Save it with commas between columns, decimal points and no thousands separators.",
    )


def _unit(written: dict[str, Figure]) -> str | None:
    """The sign that the cells share. Some may lack it, unless it multiplies them."""
    examples = {figure.unit: cell for cell, figure in written.items()}
    units = examples.keys() - {""}
    if len(examples) > 1 and (len(units) > 1 or min(units).split()[-1].lower() in _MAGNITUDES):
        one, other, *_ = examples.values()
        raise BadInput(f"has both {one} and {other}.", "Write every number in one unit.")
    return units.pop() if units else None


def _without_missing_codes(values: list[float | None]) -> list[float | None]:
    """Blanks codes such as -999 and -99.99, where the other values show that they are codes."""
    codes = {v for v in values if v and _MISSING_CODE.fullmatch(f"{v:.10g}")}
    if not (codes and (others := [v for v in values if v is not None and v not in codes])):
        return values
    reach, is_positive = 3 * max(map(abs, others)), min(others) >= 0
    missing = {code for code in codes if abs(code) > reach or (code < 0 and is_positive)}
    return [None if value in missing else value for value in values]
