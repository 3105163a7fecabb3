"""The range and thresholds that the user gave for a number or a date."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from assets.common.numbers import SCALE, SCALE_LETTER
from assets.common.quantities import quantities_for
from schemas.intake import MAX_OPTIONS, Question
from schemas.quantities import Quantity, as_number
from schemas.stops import BadInput

_DASHED = re.compile(r"([$€£¥]?[\d.,]+ ?[a-z%]*)-([$€£¥]?[\d.,]+ ?[a-z%]*)", re.I)


def ends_of(span: str | None) -> list[str]:
    if span and (dashed := _DASHED.fullmatch(span)):
        return list(dashed.groups())
    return re.split(r"\s*(?:\.{2,3}|…|\||\bto\b|–|(?<=\s)-(?=\s))\s*", span) if span else []


def with_scale(question: Question, ends: Sequence[str], thresholds: Sequence[str]) -> Question:
    if question.kind not in ("number", "date"):
        if ends or thresholds:
            raise BadInput(
                "Only a number or a date can have a range or a threshold.", "Correct `type`."
            )
        return question
    given = _span(ends, question) if ends else None
    is_scaled = any(re.search(rf"\d ?({SCALE}|{SCALE_LETTER})", end) for end in ends)
    near = [as_number(end) for end in given] if given and is_scaled else []  # is 3 then 3 billion?
    marks = sorted(set(_quantities(thresholds, question, near)), key=as_number)
    if len(marks) >= MAX_OPTIONS:
        raise BadInput(f"There are {len(marks)} thresholds.", f"Give fewer than {MAX_OPTIONS}.")
    span = given or _implied_span(question, marks)
    return question.model_copy(update={"span": span, "thresholds": tuple(marks)})


def _span(ends: Sequence[str], question: Question) -> tuple[Quantity, Quantity]:
    read = _quantities(ends, question) if len(ends) == 2 else []
    if not read or as_number(read[0]) >= as_number(read[1]):
        raise BadInput(
            f"The range {'..'.join(ends)!r} does not run from a low end to a higher one.",
            "Write it as LOW..HIGH.",
        )
    return read[0], read[1]


def _implied_span(question: Question, marks: list[Quantity]) -> tuple[Quantity, Quantity] | None:
    if question.kind == "number":
        return (marks[0], marks[-1]) if len(marks) > 1 else None
    days = [day for day in (question.resolves, *marks) if isinstance(day, date)]
    return (question.as_of, max(*days, question.as_of + timedelta(days=1))) if days else None


def _quantities(
    texts: Sequence[str], question: Question, near: Sequence[float] = ()
) -> list[Quantity]:
    values = quantities_for(texts, question, near=near)
    for day in (value for value in values if isinstance(value, date)):
        if not 0 <= (day - question.as_of).days <= 36_500:
            raise BadInput(
                f"{day} is not in the hundred years from the as-of date.", "Correct the date."
            )
        if day > (question.resolves or day):
            raise BadInput(f"{day} is after the question resolves.", "Give a later `resolves`.")
    return values
