"""Settles a question's deadline once, when it is asked, so that no later date can move it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date

from assets.common import deadlines
from schemas.intake import Question
from schemas.stops import BadInput

GIVE_THE_DAY = "Give the last day that counts as `resolves=YYYY-MM-DD`, or as “resolves” in a file."


class UnclearDeadline(BadInput):
    """The deadline has more than one reading, so the user must give it."""


def with_deadline(question: Question) -> Question:
    """Adds the deadline that the question's words, criteria or options give, if they give one."""
    if not (found := _read(question)):
        return question
    if found.day < question.as_of:
        raise BadInput(
            f"The deadline, “{found.words}”, is already past on the as-of date {question.as_of}.",
            "Correct the question, or give an earlier `as_of`. If the answer will be known only "
            "later, give that day as `resolves`.",
        )
    return question.model_copy(update={"resolves": found.day})


def deadline_of(question: Question) -> date | None:
    """The saved deadline, or else the one in the range or the words, as older keys have it."""
    last = question.span[1] if question.span else None
    in_range = last if isinstance(last, date) else None
    return question.resolves or in_range or deadlines.deadline_in(question.text, question.as_of)


def origin_of_deadline(question: Question) -> str | None:
    """The words that give the deadline. None if it was given apart, or is assumed."""
    with suppress(UnclearDeadline):
        if (found := _read(question)) and found.day == deadline_of(question):
            return found.words
    return None


def _read(question: Question) -> deadlines.Deadline | None:
    """Reads the deadline from the words and the criteria, which must agree."""
    with _unclear_if_unreadable("The deadline is unclear"):
        found = deadlines.read_deadline(question.text, question.as_of)
    criteria = question.criteria or ""
    if found:
        if (other := deadlines.deadline_in(criteria, question.as_of)) not in (None, found.day):
            raise UnclearDeadline(
                f"The question runs to {found.day}, and its criteria to {other}.", GIVE_THE_DAY
            )
        return found
    with _unclear_if_unreadable("The deadline in the criteria is unclear"):
        if deadlines.names_a_time(criteria, question.as_of):
            return deadlines.read_deadline(criteria, question.as_of)
    for option in question.options:
        if deadlines.names_a_time(option, question.as_of):
            raise UnclearDeadline(
                f"The option {option!r} names a time, and the question has no deadline.",
                GIVE_THE_DAY,
            )
    return None


@contextmanager
def _unclear_if_unreadable(cause: str) -> Iterator[None]:
    try:
        yield
    except deadlines.AmbiguousDeadline as error:
        raise UnclearDeadline(f"{cause}: {error}", GIVE_THE_DAY) from None
