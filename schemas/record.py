"""The track record: sealed forecasts, their outcomes, and the scores that follow."""

from datetime import date, datetime
from operator import not_
from typing import Literal

from pydantic import Field

from schemas.base import Artifact, Digest, Probability, Record, Stored
from schemas.forecast import ScenarioForecast
from schemas.intake import Question
from schemas.keys import id_of, is_fork
from schemas.markets import Match
from schemas.quantities import Distribution, Quantity
from schemas.series import Target


class Entry(Stored):
    """A ledger's row for one sealed revision."""

    key: str
    revision: int
    sealed_at: datetime
    seal: Digest
    question: Question
    resolves: date
    model: str
    scenarios: tuple[ScenarioForecast, ...]
    distribution: Distribution | None
    edges: tuple[Quantity, ...]
    unit: str | None
    members: dict[str, tuple[Probability, ...]] = Field(description="The ensemble's own odds")
    matches: tuple[Match, ...]
    target: Target | None = Field(
        default=None, exclude_if=not_, description="What it asks of its series, if it has one"
    )

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(scenario.name for scenario in self.scenarios)

    @property
    def name(self) -> str:
        return f"{self.key}:r{self.revision}"

    @property
    def terms(self) -> object:
        """What decides its outcome: keys with the same terms have the same outcome."""
        subject = self.key if is_fork(self.key) else id_of(self.key)
        return subject, self.resolves, None if self.edges else self.names


class Entered(Artifact):
    """Marks that a revision is in the ledger. The row holds a time and a key, so it is not here."""

    content_digest: Digest


class Outcome(Stored):
    """How a question resolved. For each key, the latest row stands."""

    key: str
    scenario: str | None = Field(description="Null annuls the question")
    value: Quantity | None = None
    known_at: datetime
    recorded_at: datetime
    by: Literal["user", "polymarket", "manifold", "series"]
    reason: str | None = None
    reopens: bool = Field(default=False, description="It takes back all the rows before it")


class OwnForecast(Stored):
    """The user's own probabilities for a key, which are scored beside ours."""

    key: str
    probabilities: dict[str, Probability]
    distribution: Distribution | None = None
    logged_at: datetime
    # Both are left out when empty, so that a row without a note is stored as it always was.
    note: str | None = Field(default=None, exclude_if=not_, description="Lets exports show it")
    unit: str | None = Field(default=None, exclude_if=not_, description="Of a noted distribution")


class Due(Record):
    key: str
    question: str
    resolves: date
    scenarios: tuple[str, ...]
    has_market: bool


class Resolutions(Artifact):
    outcomes: tuple[Outcome, ...]
    due: tuple[Due, ...]


class Interval(Record):
    """A mean, with its 95% interval once there are two questions."""

    mean: float
    low: float | None
    high: float | None

    def __str__(self) -> str:
        span = "" if self.low is None else f" ({self.low:.3f} to {self.high:.3f})"
        return f"{self.mean:.3f}{span}"


class ArmScore(Record):
    arm: str
    forecasts: int
    questions: int
    brier: Interval
    log: Interval
    crps: dict[str, Interval] = Field(description="By unit")


class Difference(Record):
    arm: str
    against: str
    forecasts: int
    brier: Interval = Field(description="Below zero, the arm did better")


class Bin(Record):
    arm: str
    forecasts: int
    stated: float
    happened: float


class MemberScore(Record):
    member: str
    forecasts: int
    brier: float
    accuracy: float = Field(description="How often its likeliest scenario happened")


class EnsembleAudit(Record):
    model: str
    members: tuple[MemberScore, ...]
    error_correlation: float | None
    effective_votes: float | None


class TrackRecord(Record):
    arms: tuple[ArmScore, ...] = ()
    differences: tuple[Difference, ...] = ()
    reliability: tuple[Bin, ...] = ()
    ensembles: tuple[EnsembleAudit, ...] = ()
    warnings: tuple[str, ...] = ()


class ScoredForecast(Record):
    key: str
    revision: int
    outcome: str
    brier: float
    log: float
    crps: float | None


class LedgerScores(TrackRecord):
    forecasts: tuple[ScoredForecast, ...] = ()


class Scores(Artifact):
    live: LedgerScores
    evaluation: LedgerScores = Field(description="Back-dated forecasts and forks")

    @property
    def ledgers(self) -> dict[str, LedgerScores]:
        return {"live": self.live, "evaluation": self.evaluation}
