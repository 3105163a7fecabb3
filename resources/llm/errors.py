"""What can go wrong with one attempt at a call, sorted by what to do about it."""

from typing import ClassVar, Literal

from schemas.stops import Pause


class Transient(Exception):
    """Worth another attempt. Its message follows the provider's name."""

    def __init__(self, cause: str, *, retry_after: float | None = None, billed: bool = False):
        super().__init__(cause)
        self.retry_after = retry_after
        self.billed = billed


class BadRequest(Exception):
    """The server would not take the request in this form. Its message is the server's."""


class Outage(Pause):
    """The provider cannot serve us for now, so a fallback model may."""


class Unusable(Pause):
    """The model answers, but not with anything that can be used."""


class Refused(Unusable):
    """The provider will never take this very request, so its refusal is recorded like a reply."""

    reason: ClassVar[Literal["length", "content"]]


class TooLong(Refused):
    reason = "length"

    def __init__(self) -> None:
        super().__init__(
            "A request does not fit the model's context, even cut down.",
            "Raise the server's context length, or name another model with `model`.",
        )


class Filtered(Refused):
    reason = "content"

    def __init__(self) -> None:
        super().__init__(
            "The provider's content filter refused a request.", "Name another model with `model`."
        )
