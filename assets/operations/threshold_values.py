"""Settles a yes/no question on a threshold by a value that the user typed."""

from datetime import date

from assets.common.quantities import quantity_for
from assets.common.targets import MAX_SCALE_FACTOR, target_without_series
from schemas.intake import option_named
from schemas.quantities import as_number, spelt
from schemas.record import Entry
from schemas.series import Target
from schemas.stops import BadInput


def threshold_of(entry: Entry) -> Target | None:
    """The sealed target of a yes/no question, or else the one in its words."""
    if not entry.question.is_yes_no:
        return None
    return entry.target or target_without_series(entry.question, entry.resolves)


def answer_for(value: float, target: Target, entry: Entry) -> str:
    answer = "yes" if target.condition and target.condition.holds_for(value) else "no"
    return option_named(answer, entry.names) or answer


def note_on_value(entry: Entry) -> str | None:
    """Says what a typed value stood for, where the last value could be given by mistake."""
    target = threshold_of(entry)
    return f"Taken as {target}" if target and target.statistic != "last" else None


def typed_value(text: str, target: Target, entry: Entry) -> float | None:
    """The value, or None if the text names an outcome. Before the end only a touch can settle."""
    threshold = target.condition.threshold if target.condition else 0
    if named := option_named(text, entry.names):
        _check_is_no_value(text, named, target, entry)
        return None
    try:
        value = as_number(quantity_for(text, entry.question, target.unit, near=[threshold]))
    except BadInput as error:
        raise BadInput(error.cause, f"Give yes, no, or {target}.", *error.next_actions) from None
    if date.today() < target.last and not target.is_touched_by(value):
        raise BadInput(
            f"{spelt(value)} does not settle it yet: it asks {target.in_full}.",
            f"Wait until {target.last}. If the answer is already certain, give yes or no.",
        )
    return value


def _check_is_no_value(text: str, named: str, target: Target, entry: Entry) -> None:
    """Refuses a 1 or a 0 that is as likely the value as a spreadsheet's yes or no."""
    is_small = target.condition and abs(target.condition.threshold) <= MAX_SCALE_FACTOR
    if text.strip()[0].isdigit() and is_small and answer_for(float(text), target, entry) != named:
        raise BadInput(
            f"{text} may mean {named}, or be the value, which gives the other answer.",
            f"Give yes or no, or write the value as {text.strip()}e0.",
        )
