"""What each data service's adapter provides."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

Query = tuple[str, dict[str, str]]  # a path under the service's address, and its parameters


class Published(NamedTuple):
    """A service's reply, before it is cut at the as-of date."""

    name: str
    unit: str | None
    values: list[tuple[str, float]]  # each period as the service writes it, and its value
    credit: str
    url: str
    is_as_known: bool = False  # the values are those that were known on the as-of date
    copied_on: date | None = None


class Provider(NamedTuple):
    example: str  # of an id
    request: Callable[[list[str], date], Query]
    read: Callable[[bytes, date], Published]  # raises Failure, or any error of an unknown form
