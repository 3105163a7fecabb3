"""A back-test's questions, its predictions and its summary."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, get_args

from pydantic import Field

from schemas.base import Probability, Record, Stored
from schemas.builds import Usage
from schemas.intake import Question
from schemas.priors import Case
from schemas.record import TrackRecord

Arm = Literal["base-rate", "reference-class", "market", "one-prompt", "evidence", "blend"]
ARMS: tuple[Arm, ...] = get_args(Arm)


@dataclass(frozen=True)
class Trial:
    """A question of a back-test, at one of its horizons. Only the last two fields are hindsight."""

    question_id: str
    question: Question
    gist: str
    group: str | None = None
    price: float | None = None
    docs: tuple[str, ...] = ()
    outcome: str | None = None
    known_on: date | None = None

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
    probabilities: dict[str, Probability]


class Backtest(Stored):
    name: str
    since: date | None
    model: str | None = Field(description="Null when no arm called one")
    groups: dict[str, TrackRecord] = Field(description="`all`, and each kind of question")
    usage: dict[str, Usage] = Field(description="What each arm takes, stored calls included")
    warnings: tuple[str, ...]
