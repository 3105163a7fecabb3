"""A part of a text that has a date of its own."""

import re
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from resources.text.datelines import Days, days_meant
from resources.text.dates import usual_order
from resources.text.sentences import Span

Form = Literal["row", "figures", "cell", "section", "entry", "update", "sentence"]
DateReader = Callable[[str], Days | None]


class Part(NamedTuple):
    form: Form
    span: Span
    days: Days | None  # None for an update that does not say when it was added
    words: tuple[str, ...] = ()  # what it says, without its date
    group: str = ""  # the same for the rows of one table, or the entries of one list


def date_reader(text: str, language: str) -> DateReader:
    """For the dates of one text, any of which may show whether it puts the day first."""
    day_first = usual_order(re.findall(r"\b\d\d?[-/.]\d\d?[-/.]\d{2,4}\b", text))
    return partial(days_meant, day_first=day_first, language=language)
