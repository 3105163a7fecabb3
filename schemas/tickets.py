"""What waits in the queue for a sensor to run it."""

import uuid
from collections.abc import Mapping

from pydantic import Field

from schemas.base import Stored

TAGS = {name: f"forecastle/{name}" for name in ("max_tokens", "max_cost", "budget", "attempt")}


class Ticket(Stored):
    """A key's place in the queue, with the caps for its run."""

    ticket_id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    max_tokens: int | None = None
    max_cost: float | None = None
    budget: str = Field(
        default_factory=lambda: uuid.uuid4().hex,
        pattern=r"^[\w-]+$",
        description="Runs with the same one share the caps",
    )
    attempt: int = 1

    @classmethod
    def from_tags(cls, tags: Mapping[str, str]) -> "Ticket":
        return cls.model_validate({name: tags[tag] for name, tag in TAGS.items() if tag in tags})

    def as_tags(self) -> dict[str, str]:
        terms = self.model_dump(exclude_none=True)
        return {tag: str(terms[name]) for name, tag in TAGS.items() if name in terms}
