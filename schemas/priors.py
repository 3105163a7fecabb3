"""What a key takes from earlier questions: resolved cases, calibration and its last forecast."""

from collections.abc import Iterable
from datetime import date

from pydantic import Field

from schemas.base import Artifact, Digest, Probability, Record, Stored


def option_set(options: Iterable[str]) -> frozenset[str]:
    return frozenset(option.casefold() for option in options)


class Case(Stored):
    """A resolved question."""

    question_id: str
    text: str
    options: tuple[str, ...]
    as_of: date
    due: date = Field(description="When it was expected to resolve")
    known_on: date
    outcome: str
    origin: str


class Recalibration(Record):
    """An exponent that recalibrates one model's probabilities, with its held-out gain."""

    model: str
    exponent: float
    questions: int
    held_out: int
    gain: float = Field(description="The fall in the Brier score on those held out")
    least_gain: float = Field(description="The lower end of its 95% interval")

    @property
    def is_adopted(self) -> bool:
        return self.least_gain > 0


class Calibration(Artifact):
    known_on: date | None = Field(description="The date of the latest outcome that it used")
    recalibrations: tuple[Recalibration, ...]

    def is_known_before(self, day: date) -> bool:
        return (self.known_on or date.min) < day


class Earlier(Record):
    """The same question, as last sealed at an earlier date. Its artifacts are in the store."""

    as_of: date
    artifacts: dict[str, Digest] = Field(description="By asset; only those that still apply")


class Waypoint(Record):
    """What was published for the same question at an earlier date."""

    as_of: date
    probabilities: dict[str, Probability]
    prices: dict[str, Probability] = Field(description="The market's, where there was one")


class Priors(Artifact):
    """What was known by the as-of date. It is fixed when the key is first asked."""

    history: Digest | None = Field(default=None, description="Cases, as JSON Lines in the store")
    recalibrations: tuple[Recalibration, ...] = ()
    earlier: Earlier | None = None
    trail: tuple[Waypoint, ...] = ()

    def inherits(self, asset: str) -> str | None:
        """The digest of this asset in the earlier date's forecast, if it still applies."""
        return self.earlier.artifacts.get(asset) if self.earlier else None

    @property
    def objects(self) -> Iterable[str]:
        inherited = self.earlier.artifacts.values() if self.earlier else ()
        return filter(None, [self.history, *inherited])


class ReferenceClass(Artifact):
    """The base rate among similar resolved questions, also called the outside view."""

    probabilities: tuple[Probability, ...] | None = Field(
        default=None, description="Null when no class has shown skill"
    )
    cases: int = Field(default=0, description="Resolved questions with the same options")
    skill: Probability = Field(default=0, description="How far the class is trusted")
    nearest: tuple[Case, ...] = ()
