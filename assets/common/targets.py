"""What a question asks of its series, and the value that answers it."""

from statistics import fmean

from schemas.intake import Question
from schemas.series import History, Target
from schemas.stops import BadInput

_STATISTICS = {"highest": max, "lowest": min, "mean": fmean, "sum": sum}


def read_target(question: Question, history: History) -> Target:
    """The number that settles the question. Raises BadInput unless there is just one reading."""
    if question.kind != "number" or not question.resolves:
        raise BadInput(
            "It is unclear what the question asks of the series.",
            "Ask for its value on a day, and give that day as `resolves`.",
        )
    return Target(statistic="last", first=question.resolves, last=question.resolves)


def value_of(target: Target, history: History) -> float | None:
    """The target's value, or None until it has arrived. A touched threshold settles it early."""
    known = history.until(target.last)
    is_complete = bool(history.days) and history.days[-1] >= target.last
    if target.statistic == "last":
        return known.values[-1] if is_complete and known.values else None
    values = [v for day, v in zip(known.days, known.values, strict=True) if day >= target.first]
    if not values:
        return None
    value = float(_STATISTICS[target.statistic](values))
    return value if is_complete or target.is_touched_by(value) else None
