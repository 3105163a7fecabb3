"""What a question asks of its series, and the value that answers it.

A wrong reading would seal a wrong forecast, so whatever has no one reading is asked about.
"""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from statistics import median

from dateutil.relativedelta import relativedelta

from assets.common.observations import MAX_DAYS_APART, MONTHS_IN, period_ends, value_of, values_in
from assets.common.quantities import is_in_unit, quantity_for
from assets.common.statistic_choice import statistic_of
from assets.common.thresholds import (
    OPPOSITE,
    Terms,
    UnclearTerms,
    has_threshold,
    parse_condition,
    parse_terms,
    plain,
    without_quantifier,
)
from assets.common.windows import EARLIER_VALUE, Window, read_times
from schemas.intake import Question
from schemas.quantities import as_number, spelt
from schemas.series import Condition, History, Target
from schemas.stops import BadInput

__all__ = ["read_target", "target_without_series", "value_of"]

MAX_SCALE_FACTOR = 10  # so many times beyond the recent values, a number is in another unit
RECENT = relativedelta(years=5)
LONG_WEEKEND = timedelta(days=4)
_VERDICT = re.compile(r"\b(yes|no)\b\W*(?:(?:if and )?only )?(?:if|when)\b", re.I)
_OTHERWISE = re.compile(r"\W*\b(?:and )?(?:(?:to )?(?:yes|no)\W+)?(?:otherwise|else)\b.*", re.I)


def read_target(question: Question, history: History) -> Target:
    """The number that settles the question. Raises BadInput unless there is just one reading."""
    if not (question.is_yes_no or question.kind == "number"):
        raise BadInput(
            "A series can answer only a number, or yes or no on a threshold.",
            "Ask for a number, with a `thresholds` for each band, or ask whether it passes a "
            "threshold by a day. Or leave out `series`.",
        )
    if history.unit and question.kind == "number" and not is_in_unit(question, history.unit):
        raise BadInput(
            f"The series is in {history.unit}, and the question asks for another unit.",
            "Ask in the series' unit, and leave out `unit`.",
        )
    history = history.until(question.as_of)
    if not history.days:
        raise BadInput(f"The series has no value by {question.as_of}.", "Give a later `as_of`.")
    try:
        target = _read(question, history)
    except UnclearTerms as why:
        raise BadInput(
            f"It is unclear what the question asks of the series: {why}.",
            _say_it_outright(question, history),
        ) from None
    _check_is_open(target, question, history)
    _check_range(question, target, history)
    return target


def target_without_series(question: Question, resolves: date) -> Target | None:
    """A yes/no question's threshold, if it has a clear one, so that a value can settle it."""
    with suppress(UnclearTerms, BadInput):
        return _read(question.model_copy(update={"resolves": resolves}), None)
    return None


def _read(question: Question, history: History | None) -> Target:
    """The condition wins. Otherwise the words and the criteria must not disagree."""
    today = question.counts_from
    if question.condition:
        terms = parse_condition(question.condition, today)
        window = terms.times.window or _window_in(question.text, today)
        return _target(_with_window(terms, window), question, history)
    asked = parse_terms(question.text, today, question.is_yes_no)
    clauses, remarks = _criteria(question)
    if not clauses:
        return _target(_with_remarks(asked, remarks, today), question, history)
    targets = {
        _target(
            _with_remarks(_with_window(c, asked.times.window), remarks, today), question, history
        )
        for c in clauses
    }
    with suppress(UnclearTerms):  # criteria may settle what the words leave open
        targets.add(_target(asked, question, history))
    stated = _condition(asked, question, history)
    conditions = {_with_negation(stated, asked)} if stated else set()
    if len(targets) > 1 or conditions - {target.condition for target in targets}:
        raise UnclearTerms("its words and its criteria set different terms")
    return targets.pop()


def _criteria(question: Question) -> tuple[list[Terms], str]:
    """The criteria's sentences that have a threshold, parsed, and the rest of them."""
    clauses, remarks, today = [], [], question.counts_from
    for sentence in re.split(r"(?<=[.;]) (?=[A-Z])|[。；]", question.criteria or ""):
        if not (question.is_yes_no and has_threshold(sentence, today)):
            remarks.append(sentence)
            continue
        verdict = _VERDICT.search(sentence)
        clause = _OTHERWISE.sub("", sentence[verdict.end() if verdict else 0 :])
        terms = parse_terms(clause, today, is_yes_no=True)
        if terms.threshold and verdict and verdict[1].lower() == "no":
            negated = replace(terms.threshold, is_negated=not terms.threshold.is_negated)
            terms = replace(terms, threshold=negated)
        clauses.append(terms)
    return clauses, " ".join(remarks)


def _with_remarks(terms: Terms, remarks: str, today: date) -> Terms:
    """Adds what criteria say in passing, such as "the monthly average" or "on any day"."""
    text, quantifier, _ = without_quantifier(plain(remarks, today))
    terms = replace(terms, remarks=text, quantifier=terms.quantifier or quantifier)
    return _with_window(terms, _window_in(remarks, today))


def _window_in(text: str, today: date) -> Window | None:
    return read_times(plain(text, today), today).window


def _with_window(terms: Terms, window: Window | None) -> Terms:
    return replace(terms, times=terms.times._replace(window=terms.times.window or window))


def _target(terms: Terms, question: Question, history: History | None) -> Target:
    if question.is_yes_no and not terms.threshold:
        raise UnclearTerms("it compares no level with a number")
    if history and terms.times.doubt:
        raise UnclearTerms(terms.times.doubt)
    window = _window(terms, question, history)
    condition = _condition(terms, question, history)
    if question.condition and terms.statistic:
        statistic = terms.statistic
        if window.shape == "day":
            window = window._replace(first=question.counts_from + timedelta(days=1))
    else:
        statistic = statistic_of(terms, window, condition, history)
    if history and statistic == "last":
        _check_day(window, history)
    if history and statistic in ("highest", "lowest") and window.shape != "period":
        window = window._replace(first=_first_unseen_day(question.counts_from, history))
    target = Target(
        statistic=statistic,
        first=window.last if statistic == "last" else window.first,
        last=window.last,
        condition=condition and _with_negation(condition, terms),
        unit=(history.unit if history else None) or question.unit,
    )
    if history and not question.condition:
        _check_threshold(target, terms, question, history)
    return target


def _window(terms: Terms, question: Question, history: History | None) -> Window:
    window, resolves = terms.times.window, question.resolves
    if not window:
        if not resolves:
            raise UnclearTerms("it names no day or period")
        window = Window("by", question.counts_from + timedelta(days=1), resolves)
    if resolves and resolves < window.last:
        if history and window.shape not in ("by", "before", "until"):
            raise UnclearTerms(f"it is about {window.last}, and resolves earlier, on {resolves}")
        window = window._replace(last=resolves)  # the user has said what "by June" means
    if history and history.frequency in MONTHS_IN and window.shape in ("before", "until"):
        ends = period_ends(window.first, window.last, history)
        return window._replace(last=max(ends, default=window.last))
    return window


def _first_unseen_day(today: date, history: History) -> date:
    """Where a path starts. Today's close, or last month's figure, counts if it is still to come."""
    lag = 0 if history.frequency == "daily" else MAX_DAYS_APART[history.frequency]
    recent = period_ends(today - timedelta(days=lag), today, history)[-1:]
    unseen = [day for day in recent if not values_in(history, day, today)]
    return unseen[0] if unseen else today + timedelta(days=1)


def _check_day(window: Window, history: History) -> None:
    """Refuses a day that may mean the period that holds it, or the one before."""
    day, frequency = window.last, history.frequency
    is_period_end = frequency == "daily" or bool(period_ends(day, day, history))
    if window.shape == "week ending" and not (frequency == "weekly" and is_period_end):
        raise UnclearTerms(f"the series has no row for a week that ends on {day}")
    if frequency in MONTHS_IN and not is_period_end:
        raise UnclearTerms(f"the series is {frequency}, and none of its periods ends on {day}")


def _with_negation(condition: Condition, terms: Terms) -> Condition:
    if terms.threshold and terms.threshold.is_negated:
        return condition.model_copy(update={"comparison": OPPOSITE[condition.comparison]})
    return condition


def _condition(terms: Terms, question: Question, history: History | None) -> Condition | None:
    """The condition, before any negation."""
    if not (threshold := terms.threshold):
        return None
    if threshold.amount == EARLIER_VALUE:
        number = _earlier_value(terms, question, history)
    else:
        number = _number(threshold.amount, question, history)
    if threshold.comparison:
        return Condition(comparison=threshold.comparison, threshold=number)
    latest = history.until(question.counts_from).values[-1:] if history else ()
    if not latest or latest[0] == number:
        raise UnclearTerms("it does not say which side of the threshold counts")
    return Condition(comparison=">=" if latest[0] < number else "<=", threshold=number)


def _number(amount: str, question: Question, history: History | None) -> float:
    try:
        return as_number(quantity_for(amount, question, history.unit if history else None))
    except BadInput as error:
        raise UnclearTerms(error.cause.rstrip(".")) from None


def _earlier_value(terms: Terms, question: Question, history: History | None) -> float:
    period, today = terms.times.compared_with, question.counts_from
    known = history.until(today) if history else None
    if not (period and known and known.days) or period.last > today:
        raise UnclearTerms("it compares with a value that is not yet known")
    if period.day == today and (
        known.frequency != "daily" or today - known.days[-1] <= LONG_WEEKEND
    ):
        return known.values[-1]
    is_one_row = period.day or len(values_in(known, period.first, period.last)) == 1
    value = value_of(Target(statistic="last", first=period.last, last=period.last), known)
    if value is None or not is_one_row:
        raise UnclearTerms(f"the series has no one value for the time that ends on {period.last}")
    return value


def _check_threshold(target: Target, terms: Terms, question: Question, history: History) -> None:
    if not (condition := target.condition):
        return
    if _is_out_of_scale(condition.threshold, target, history):
        raise UnclearTerms(
            f"{spelt(condition.threshold)} is out of scale with the last value, "
            f"{spelt(history.values[-1], history.unit)}"
        )
    today = question.counts_from
    is_a_crossing = terms.verb == "move" and target.first <= today + timedelta(days=1)
    seen = [
        *values_in(history, target.first, today),
        *(history.until(today).values[-1:] if is_a_crossing else ()),
    ]
    if touches := list(filter(target.is_touched_by, seen)):
        raise UnclearTerms(f"the series has already been at {spelt(touches[-1], history.unit)}")


def _is_out_of_scale(number: float, target: Target, history: History) -> bool:
    """Whether the number is so far from the recent values that it is surely in another unit."""
    recent = values_in(history, history.days[-1] - RECENT, date.max)
    if not (number and any(recent)):
        return False
    is_a_sum = target.statistic == "sum"
    periods = len(period_ends(target.first, target.last, history)) if is_a_sum else 1
    sizes = [abs(value) * periods for value in recent]
    least = max(min(sizes), median(sizes) / MAX_SCALE_FACTOR) / MAX_SCALE_FACTOR
    has_other_sign = all(value * number < 0 for value in recent)
    return has_other_sign or not least <= abs(number) <= max(sizes) * MAX_SCALE_FACTOR


def _check_range(question: Question, target: Target, history: History) -> None:
    ends = [max(map(as_number, question.span), key=abs)] if question.span else []
    marks = list(map(as_number, question.thresholds))
    for number in ends or marks:
        if _is_out_of_scale(number, target, history):
            raise BadInput(
                f"{spelt(number)} is out of scale with the series, whose last value is "
                f"{spelt(history.values[-1], history.unit)}.",
                "Give `range` and `thresholds` in the series' unit, or leave them out.",
            )


def _check_is_open(target: Target, question: Question, history: History) -> None:
    if target.last <= history.days[-1]:
        raise BadInput(
            f"The series already has {target} on the as-of date {question.as_of}.",
            "Ask about a later period, or give an earlier `as_of`.",
        )
    if target.statistic != "last" and not period_ends(target.first, target.last, history):
        raise BadInput(
            f"The series is {history.frequency}, and has no period that ends from {target.first} "
            f"to {target.last}.",
            "Ask about a longer time.",
        )


def _say_it_outright(question: Question, history: History) -> str:
    """A next step whose examples have this series' own size and dates."""
    last = question.resolves or question.as_of + relativedelta(months=3)
    if history.frequency in MONTHS_IN:
        last = max(period_ends(history.days[-1], last, history), default=last)
    level = f" > {history.values[-1]:.12g}" if question.is_yes_no else ""
    return (
        f"Say it outright, as in `condition=last{level} on {last}`. For last, you may put highest, "
        "lowest, mean or sum, with a period such as “in March 2027”. If it asks about a change or "
        "a rate, give a `series` of that, or ask about the level."
    )
