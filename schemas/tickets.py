"""A request for a sensor to run a key, and the caps that a key's runs are held to."""

import uuid
from collections.abc import Mapping

from pydantic import Field, model_validator

from schemas.base import Stored

TAGS = {name: f"forecastle/{name}" for name in ("max_tokens", "max_cost", "budget")}


class Cap(Stored):
    """The caps that a key was asked with. They cover all its runs, until it is sealed."""

    max_tokens: int | None
    max_cost: float | None
    budget: str = Field(pattern=r"^[\w-]+$", description="Keys that were asked together share it")
    reached: bool = Field(default=False, description="Whether a run has paused at it")

    @classmethod
    def of(cls, max_tokens: int | None, max_cost: float | None, budget: str) -> "Cap | None":
        if max_tokens is None and max_cost is None:
            return None
        return cls(max_tokens=max_tokens, max_cost=max_cost, budget=budget)

    @property
    def limits(self) -> dict[str, float | None]:
        return {"max_tokens": self.max_tokens, "max_cost": self.max_cost}

    def __str__(self) -> str:
        tokens = [] if self.max_tokens is None else [f"{self.max_tokens:,} tokens"]
        dollars = [] if self.max_cost is None else [f"${self.max_cost:g}"]
        return " and ".join(tokens + dollars)


class Ticket(Stored):
    """Asks the sensor to submit a run of a key to Dagster's queue, with these caps."""

    ticket_id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    max_tokens: int | None = None
    max_cost: float | None = None
    budget: str = Field(
        default_factory=lambda: uuid.uuid4().hex,
        pattern=r"^[\w-]+$",
        description="Runs with the same one share the caps",
    )

    @model_validator(mode="before")
    @classmethod
    def _without_attempt(cls, stored: dict[str, object]) -> dict[str, object]:
        """Migrates a ticket of the first release, which also counted retries."""
        return {name: value for name, value in stored.items() if name != "attempt"}

    @property
    def cap(self) -> Cap | None:
        return Cap.of(self.max_tokens, self.max_cost, self.budget)

    @classmethod
    def from_tags(cls, tags: Mapping[str, str]) -> "Ticket":
        return cls.model_validate({name: tags[tag] for name, tag in TAGS.items() if tag in tags})

    def as_tags(self) -> dict[str, str]:
        terms = self.model_dump(exclude_none=True)
        return {tag: str(terms[name]) for name, tag in TAGS.items() if name in terms}
