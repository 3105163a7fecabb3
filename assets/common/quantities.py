"""Parses a typed number or date into its question's unit, and refuses an ambiguous one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assets.common import numbers
from assets.common.numbers import AMOUNT, LARGEST, MONEY, SCALE, SCALE_LETTER, value_of
from resources.text.dates import parse_date
from schemas.intake import Question
from schemas.quantities import Quantity, spelt
from schemas.stops import BadInput

MAX_SCALE_RATIO = 30  # a bare number so many times off the expected ones may be in another scale

_TYPED = re.compile(
    rf"(?P<sign>[-−+]?){AMOUNT.pattern}(?P<power>[eE][-+]?\d\d?)?\s?(?P<unit>[^\d,.]*)"
)
_BASIS_POINTS_IN = {
    r"%|％|\bper ?cent(age)?\b|\bpct\b|\bpp\b|百分": 100,
    r"\bbps?\b|\bbasis points?\b|基点": 1,
}
_CODES = {"USD": "$", "EUR": "€", "GBP": "£", "CNY": "yuan", "RMB": "yuan"}
_UNIT_SCALE = re.compile(
    rf"(?<![A-Za-z])({SCALE})(?![米克瓦卡])|(?:{MONEY}|\b[A-Z]{{3}} ) ?({SCALE_LETTER})"
    rf"|^({SCALE_LETTER}) (?:{MONEY}|[A-Z]{{3}}\b)"
)
_QUESTION_SCALE = re.compile(rf"(?:\bmany |\bin |多少|\()(?:{MONEY} ?|[A-Z]{{3}} )?({SCALE})")
_COUNTS = re.compile(r"\b(how many|number of)\b", re.I)
_UNREAD_SCALE = re.compile(rf"{SCALE}|(?i:hundred|dozen|[mbt]r?ill?|[mb]io|grand|cr)s?\b|[百十‰]")


@dataclass(frozen=True)
class TypedNumber:
    text: str
    number: float  # before its scale
    scale: str
    currency: str
    unit: str
    has_exponent: bool

    @property
    def is_bare(self) -> bool:
        """Whether the number has no scale word, exponent or percent sign."""
        return not (self.scale or self.has_exponent or _basis_points_in(self.unit))


def quantity_for(
    text: str, question: Question, unit: str | None = None, near: Sequence[float] = ()
) -> Quantity:
    """Parses one value: "2.5bn" is 2.5 if the unit is billions. `near` has typical sizes."""
    return quantities_for([text], question, unit, near)[0]


def quantities_for(
    texts: Sequence[str], question: Question, unit: str | None = None, near: Sequence[float] = ()
) -> list[Quantity]:
    """Parses values typed together. In "2..5 billion" the last one's scale applies to all."""
    if question.kind == "date":
        return list(map(_date, texts))
    unit = unit or question.unit or ""
    typed = _with_shared_scale([_parse(text, unit) for text in texts], question, unit)
    values = [_value(one, question, unit) for one in typed]
    sure = [value for one, value in zip(typed, values, strict=True) if not one.is_bare]
    for one, value in zip(typed, values, strict=True):
        if one.is_bare:
            _check_size(one, value, near or sure, unit)
    return [*values]


def is_in_unit(question: Question, unit: str) -> bool:
    """Whether a number in the unit answers the question, in its scale, currency and percent."""
    asked = question.unit or ""
    scales = {_unit_scale(question, asked), _unit_scale(question, unit)}
    if asked or _QUESTION_SCALE.search(question.text):
        scales.add(_unit_scale(question.model_copy(update={"text": ""}), unit))
        if len(scales) > 1:
            return False
    pairs = [(read(asked), read(unit)) for read in (_currencies, _basis_points_in)]
    return not any(ours and theirs and ours != theirs for ours, theirs in pairs)


def _date(text: str) -> Quantity:
    try:
        return parse_date(text)
    except ValueError as error:
        raise BadInput(f"The date {text!r} {error}.", "Write it as YYYY-MM-DD.") from None


def _parse(text: str, unit: str) -> TypedNumber:
    tidy = re.sub(rf"^([-−+]?)({MONEY}) ?([-−]?)", r"\1\3\2", text.strip())
    found = _TYPED.fullmatch(tidy)
    if not found or _UNREAD_SCALE.match(found["unit"]):
        raise BadInput(f"{text!r} is not a number.", "Write it as in 1234.5 or 2.5 million.")
    size = value_of(found["digits"], None, found["fraction"]) * float(f"1{found['power'] or ''}")
    letter = "" if (found["letter"] or "").casefold() == unit.casefold() else found["letter"]
    return TypedNumber(
        text=text,
        number=-size if found["sign"] in ("-", "−") else size,
        scale=found["scale"] or letter or "",
        currency=found["currency"] or "",
        unit=found["unit"].strip(),
        has_exponent=bool(found["power"]),
    )


def _with_shared_scale(
    items: list[TypedNumber], question: Question, unit: str
) -> list[TypedNumber]:
    """Applies the last number's scale to bare numbers that are smaller than it."""
    if len(items) < 2 or items[-1].is_bare:
        return items
    *others, last = items
    if not all(one.is_bare and one.number < last.number for one in others):
        return items
    currency = last.currency or others[0].currency
    if last.scale and _unit_scale(question, unit) not in (1, value_of("1", last.scale)):
        raise BadInput(
            f"{others[0].text!r} could be in the question's unit, or in that of {last.text!r}.",
            "Give each number its scale.",
        )
    return [replace(one, scale=last.scale, unit=last.unit, currency=currency) for one in items]


def _value(typed: TypedNumber, question: Question, unit: str) -> float:
    _check_letter(typed, question, unit)
    scale = value_of("1", typed.scale) / _unit_scale(question, unit) if typed.scale else 1
    value = float(f"{typed.number * scale * _conversion(typed, question, unit):.15g}")
    if not abs(value) < LARGEST:
        raise BadInput(f"{typed.text!r} is too large.", "Give it in a larger `unit`.")
    return value


def _unit_scale(question: Question, unit: str) -> float:
    """Returns the scale in the unit or the question. "Cases per million" has none."""
    found = _UNIT_SCALE.search(re.split(r"\bper\b|/|每", unit)[0])
    found = found or _QUESTION_SCALE.search(question.text)
    return value_of("1", found[found.lastindex or 0]) if found else 1


def _check_letter(typed: TypedNumber, question: Question, unit: str) -> None:
    """Refuses an m or a t that could be metres or tonnes as well as a scale."""
    if typed.scale not in ("m", "mm", "t") or typed.currency or typed.unit:
        return
    if unit:
        is_scale = _unit_scale(question, unit) > 1 or not unit.lower().startswith(typed.scale[0])
    else:
        is_scale = bool(_COUNTS.search(question.text) or _currencies(question.text))
    if not is_scale:
        raise BadInput(
            f"The {typed.scale} of {typed.text!r} could be a scale or a unit.",
            "Spell out the scale, as in 5 million, or leave the letter out and give `unit`.",
        )


def _conversion(typed: TypedNumber, question: Question, unit: str) -> float:
    """Returns the factor between percent and basis points. Refuses any other unit change."""
    theirs, ours = _basis_points_in(typed.unit), _basis_points_in(unit or question.text)
    if theirs and ours:
        return theirs / ours
    if theirs == 1 and not unit:
        raise BadInput(
            f"{typed.text!r} is in basis points, and the question has no unit.",
            "Give the question `unit=%` or `unit=bp`, or write the bare number.",
        )
    given, wanted = _currencies(f"{typed.currency} {typed.unit}"), _currencies(unit)
    if given and wanted:
        is_same = given <= wanted
    else:
        known = _words(unit) if theirs else _words(f"{unit} {question.text}")
        is_same = not unit or (_words(typed.unit) <= known and not (ours and typed.currency))
    if not is_same:
        raise BadInput(
            f"{typed.text!r} is not in the question's unit, which is {unit}.",
            "Convert it, and write the bare number.",
        )
    return 1


def _check_size(typed: TypedNumber, value: float, near: Sequence[float], unit: str) -> None:
    sizes = [abs(number) for number in near if number]
    if not (value and sizes):
        return
    least = min(sizes) / (MAX_SCALE_RATIO**2 if min(near) <= 0 <= max(near) else MAX_SCALE_RATIO)
    if not least <= abs(value) <= max(sizes) * MAX_SCALE_RATIO:
        raise BadInput(
            f"{typed.text!r} is out of all scale with {spelt(near[len(near) // 2], unit)}.",
            "Write it in full or with its scale, as in 3.4 billion or 3.4%. "
            f"If you mean just that number, write {spelt(value).replace(',', '')}e0.",
        )


def _basis_points_in(unit: str) -> int | None:
    """Returns 100 for a percentage, 1 for basis points, and None for any other unit."""
    sizes = {size for names, size in _BASIS_POINTS_IN.items() if re.search(names, unit, re.I)}
    return sizes.pop() if len(sizes) == 1 else None


def _currencies(text: str) -> set[str]:
    return numbers.currencies_in(re.sub("|".join(_CODES), lambda code: _CODES[code[0]], text))


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z]+|[^\s\da-z]", text.lower())}
