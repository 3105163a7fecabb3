"""What a key takes from the record of earlier questions, and the outside view that follows."""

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
    """An exponent for one model's probabilities, and how it fared on later outcomes."""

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
    """Pinned when the key is first asked. It holds nothing that was learnt after the as-of date."""

    history: Digest | None = Field(default=None, description="Cases, as JSON Lines in the store")
    recalibrations: tuple[Recalibration, ...] = ()
    earlier: Earlier | None = None
    trail: tuple[Waypoint, ...] = ()

    def inherits(self, asset: str) -> str | None:
        return self.earlier.artifacts.get(asset) if self.earlier else None

    @property
    def objects(self) -> Iterable[str]:
        return filter(
            None, [self.history, *(self.earlier.artifacts.values() if self.earlier else ())]
        )


class ReferenceClass(Artifact):
    probabilities: tuple[Probability, ...] | None = Field(
        default=None, description="Null when no class has shown skill"
    )
    cases: int = Field(default=0, description="Resolved questions with the same options")
    skill: Probability = Field(default=0, description="How far the class is trusted")
    nearest: tuple[Case, ...] = ()
