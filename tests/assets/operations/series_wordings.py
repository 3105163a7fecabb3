"""Small series, and a reading of a question on one, written as the files of wordings have it."""

from datetime import date, timedelta

from assets.common.targets import read_target
from assets.operations.questions import check_question
from schemas.requests import QuestionInput
from schemas.series import History
from schemas.stops import BadInput

AS_OF = date(2025, 1, 15)
_DAYS = [AS_OF - timedelta(days=back) for back in range(800, -1, -1)]
_ENDS = {
    "daily": [day for day in _DAYS if day.weekday() < 5],
    "weekly": [day for day in _DAYS if day.weekday() == 5],
    "monthly": [day for day in _DAYS if (day + timedelta(days=1)).day == 1],
}


def history_of(name, unit, frequency, earlier, last):
    days = _ENDS[frequency]
    values = [earlier] * (len(days) - 1) + [last]
    return History(
        name=name, source="a.csv", unit=unit, frequency=frequency, days=days, values=values
    )


SERIES = {
    "oil": history_of("Brent", "USD per barrel", "daily", 74, 75),
    "euro": history_of("value", None, "daily", 1.1, 1.08),
    "jobless": history_of("Unemployment rate", "percent", "monthly", 4, 4.1),
    "staff": history_of("Federal employees", "thousands", "monthly", 2100, 2050),
    "prices": history_of("CPI", None, "monthly", 310, 315),
    "flu": history_of("admissions", None, "weekly", 20_000, 30_000),
}


def target_of(series, text, **fields):
    asked = QuestionInput(text, **{"as_of": str(AS_OF), "settings": {"series": "a.csv"}} | fields)
    return read_target(check_question(asked, AS_OF), SERIES[series])


def reading(series, text, **fields):
    """As in "highest 2025-01-16 2025-06-30 >= 100", or "ask"."""
    try:
        target = target_of(series, text, **fields)
    except BadInput as error:
        if "`resolves" in str(error) and "resolves" not in fields:
            return reading(series, text, resolves="2025-12-31", **fields)
        assert error.next_actions
        return "ask"
    days = [target.last] if target.statistic == "last" else [target.first, target.last]
    rule = target.condition and f" {target.condition.comparison} {target.condition.threshold:g}"
    return " ".join(map(str, [target.statistic, *days])) + (rule or "")
