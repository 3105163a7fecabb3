"""A what-if: one revision of another key, with something supposed."""

from datetime import date

from pydantic import Field

from schemas.base import Artifact, Record, Stored
from schemas.builds import Build
from schemas.wording import long_date

BASELINE_CANNOT_SUPPOSE = (
    "This forecast is made from its series' past values alone, which no supposition can move.",
    "Run the base again with a capable `model`, and then fork it.",
)


class SupposedEvent(Record):
    day: date
    text: str


class ActorChange(Record):
    actor_id: str
    name: str
    text: str


class ForkOverlay(Artifact):
    """What a fork supposes, and its base's numbers. Empty for a key that is no fork."""

    events: tuple[SupposedEvent, ...] = ()
    changes: tuple[ActorChange, ...] = ()
    base_revision: int | None = None
    base_odds: dict[str, float] = Field(default_factory=dict, description="From the evidence alone")
    base_shares: dict[str, float] = Field(default_factory=dict, description="In its simulation")

    @property
    def conditions(self) -> tuple[str, ...]:
        events = (f"On {long_date(event.day)}: {event.text}" for event in self.events)
        return *events, *(f"{change.name}: {change.text}" for change in self.changes)


class Fork(Stored):
    overlay: ForkOverlay
    inherited: dict[str, Build] = Field(description="The base's builds, which it never makes again")
