"""A back-test's questions, its predictions and its summary."""

from dataclasses import dataclass
from datetime import date
from operator import not_
from typing import Literal, NamedTuple, get_args

from pydantic import Field

from schemas.base import Probability, Record, Stored
from schemas.builds import Usage
from schemas.intake import Question
from schemas.priors import Case
from schemas.record import TrackRecord

Arm = Literal[
    "base-rate",
    "reference-class",
    "random-walk",
    "series",
    "market",
    "one-prompt",
    "evidence",
    "blend",
]
ARMS: tuple[Arm, ...] = get_args(Arm)


class FrozenValue(NamedTuple):
    """A series' value shortly before ForecastBench asked whether it would rise."""

    source: str
    day: date
    value: float


@dataclass(frozen=True)
class Trial:
    """A question of a back-test, at one of its horizons. Only the last two fields are hindsight."""

    question_id: str
    question: Question
    gist: str
    group: str | None = None
    price: float | None = None
    docs: tuple[str, ...] = ()
    series: str | None = None
    frozen: FrozenValue | None = None
    outcome: str | None = None  # an option, or a number's digits
    known_on: date | None = None

    @property
    def is_number(self) -> bool:
        return self.question.kind == "number"

    @property
    def due(self) -> date:
        return self.question.resolves or self.question.as_of

    @property
    def item(self) -> str:
        return f"{self.question_id} from {self.question.as_of} to {self.due}"

    def as_case(self, origin: str) -> Case:
        return Case(
            question_id=self.question_id,
            text=self.gist,
            options=self.question.options,
            as_of=self.question.as_of,
            due=self.due,
            known_on=self.known_on,
            outcome=self.outcome,
            origin=origin,
        )


class Prediction(Record):
    id: str
    arm: Arm
    as_of: date
    resolves: date
    probabilities: dict[str, Probability] = Field(default_factory=dict, exclude_if=not_)
    quantiles: dict[str, float] = Field(
        default_factory=dict, exclude_if=not_, description="A number's p10, p50 and p90"
    )


class Losses(Record):
    """An arm's mean scores on the numbers of one series, or of one unit."""

    forecasts: int
    pinball: float = Field(description="At P10, P50 and P90")
    crps: float
    coverage: Probability = Field(description="The share of outcomes from P10 to P90")
    loss_ratio: float | None = Field(description="Its pinball loss over the random-walk arm's")


class NumberScore(Record):
    arm: Arm
    forecasts: int
    coverage: Probability
    loss_ratio: float | None = Field(description="The geometric mean of its groups'")
    groups: dict[str, Losses]


class Backtest(Stored):
    name: str
    since: date | None
    model: str | None = Field(description="Null when no arm called one")
    groups: dict[str, TrackRecord] = Field(description="`all`, and each kind of question")
    numbers: tuple[NumberScore, ...] = Field(default=(), exclude_if=not_)
    usage: dict[str, Usage] = Field(description="What each arm takes, stored calls included")
    warnings: tuple[str, ...]
