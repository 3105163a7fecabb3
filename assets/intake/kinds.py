"""What kind of answer a question wants, and the scale that the user gave for it."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from resources.text.dates import day_in
from resources.text.numbers import quantity_for
from schemas.intake import MAX_OPTIONS, Question, QuestionKind
from schemas.quantities import Quantity, as_number
from schemas.stops import BadInput

NAMED_KINDS: dict[str, QuestionKind] = {
    **dict.fromkeys(("yes-no", "yes/no", "binary", "options", "multiple-choice"), "options"),
    **dict.fromkeys(("number", "numeric"), "number"),
    "date": "date",
    "open": "open",
}

_CLAUSE = r"(?:^|[,.:;]\s+)\W*"
_ASKS_WHETHER = re.compile(
    _CLAUSE + r"(will|won't|would|is|are|was|were|does|do|did|has|have|can|could|should|shall)\b",
    re.I,
)
_WHEN = r"when(?= (will|would|is|are|does|do|can|could|might|should)\b)"
_ASKS_WHICH = re.compile(_CLAUSE + rf"(\w+\s)?(what|which|who|whom|{_WHEN}|where|why|how)\b", re.I)
_ASKS_THE_ODDS = re.compile(
    r"\b(probability|chances?|odds|likelihood|how likely is it) (that|of)\b", re.I
)
_ASKS_WHETHER_IN_CHINESE = re.compile(r"吗|嗎|是否|会不会|會不會|能否|会否|會否")
_ASKS_WHEN = re.compile(
    _CLAUSE + rf"(\w+\s)?({_WHEN}|how soon|(what|which) (date|day))\b|何时|何時|什么时候", re.I
)
_AMOUNT = (
    r"(rate|price|number|total|level|value|revenues?|sales|share|percent(age)?|proportion|count"
    r"|index|yield|temperature|GDP|inflation|growth|turnout|margin|population|size|amount|cost"
    r"|earnings|profit|deficit|debt|score|volume|output|range|unemployment|bound|cap"
    r"|CPI|PMI|EPS)\b(?! (decision|talks|ceiling|policy|outcome))"
)
_ASKS_HOW_MUCH = re.compile(
    r"\bhow (many|much|high|low|long|big|large|far|fast|old)\b"
    rf"|\bwhat (\w+ )?{_AMOUNT}"
    rf"|\bwhat will be ((?!of )\S+ ){{0,7}}{_AMOUNT}|\bwhat will\b.*\b{_AMOUNT}.*\b(be|reach)\b"
    r"|\bwhat will\b.*\b(cost|(close|stand|trade) at)\b|多少",
    re.I,
)


def kind_of(text: str, named: str | None, has_options: bool, scale: Sequence[str]) -> QuestionKind:
    """A file may have a `type` column of its own, so a name that is no kind is only ignored."""
    if has_options and scale:
        raise BadInput("The question has both options and a range.", "Give only one of them.")
    if has_options:
        return "options"
    if kind := NAMED_KINDS.get(re.sub(r"[\s_]", "-", (named or "").lower())):
        return kind
    if scale:
        return "date" if day_in(scale[0]) else "number"
    if _asks_whether(text):
        return "options"
    if _ASKS_HOW_MUCH.search(text):
        return "number"
    return "date" if _ASKS_WHEN.search(text) else "open"


def with_scale(question: Question, ends: Sequence[str], thresholds: Sequence[str]) -> Question:
    if question.kind not in ("number", "date"):
        if ends or thresholds:
            raise BadInput(
                "Only a number or a date can have a range or a threshold.", "Correct --type."
            )
        return question
    marks = sorted({_quantity(text, question) for text in thresholds}, key=as_number)
    if len(marks) >= MAX_OPTIONS:
        raise BadInput(f"There are {len(marks)} thresholds.", f"Give fewer than {MAX_OPTIONS}.")
    span = _span(ends, question) if ends else _implied_span(question, marks)
    return question.model_copy(update={"span": span, "thresholds": tuple(marks)})


def _asks_whether(text: str) -> bool:
    whether, which = _ASKS_WHETHER.search(text), _ASKS_WHICH.search(text)
    after_opening = re.match(r"(By|Before|In|On|Within|After|At|If)\b.* will ", text)
    opens_so = (
        (whether and whether.start() == 0)
        or _ASKS_WHETHER_IN_CHINESE.search(text)
        or _ASKS_THE_ODDS.search(text)
    )
    return bool(opens_so or ((whether or after_opening) and not which))


def _span(ends: Sequence[str], question: Question) -> tuple[Quantity, Quantity]:
    read = [_quantity(text, question) for text in ends] if len(ends) == 2 else []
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


def _quantity(text: str, question: Question) -> Quantity:
    value = quantity_for(text, question)
    if isinstance(value, date) and not 0 <= (value - question.as_of).days <= 36_500:
        raise BadInput(
            f"{value} is not in the hundred years from the as-of date.", "Correct the date."
        )
    if isinstance(value, date) and value > (question.resolves or value):
        raise BadInput(f"{value} is after the question resolves.", "Give a later --resolves.")
    return value
