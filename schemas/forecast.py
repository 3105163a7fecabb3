"""The scenarios and their probabilities."""

from collections.abc import Sequence
from datetime import date
from operator import not_
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field

from schemas.base import Artifact, Probability, Record
from schemas.intake import QuestionKind
from schemas.priors import Recalibration, Waypoint
from schemas.quantities import Distribution, Quantity
from schemas.synthesis import StatementKind

BASELINE_MODEL = "statistical baseline"  # in place of a model's name, when none moved it
FramedFrom = Annotated[
    tuple[str, ...] | None,
    Field(description="The sources that a model could read when it worded them; null if unknown"),
]


class Scenario(Record):
    name: str
    resolution_criteria: str = Field(min_length=1)
    is_residual: bool = False


class Proposition(Record):
    """A yes/no question that is true in some scenarios, so its probability is their sum."""

    statement: str
    scenarios: tuple[str, ...] = Field(description="Those in which it is true, and in no other")
    resolution_criteria: str = Field(min_length=1)


class Scenarios(Artifact):
    scenarios: tuple[Scenario, ...] = Field(min_length=2)
    propositions: tuple[Proposition, ...] = ()
    resolves: date
    resolution_source: str
    edges: tuple[Quantity, ...] = Field(default=(), description="Where each later band starts")
    span: tuple[Quantity, Quantity] | None = Field(default=None, description="A plausible range")
    unit: str | None = None
    framed_from: FramedFrom = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(scenario.name for scenario in self.scenarios)


class ScenarioForecast(Scenario):
    probability: Probability = Field(description="As published: with the market, if there is one")
    lowest_draw: Probability
    highest_draw: Probability
    outside_view: Probability | None
    from_evidence: Probability = Field(description="The pool of the draws")
    without_market: Probability = Field(description="That pool, recalibrated if that has paid")
    market: Probability | None


class BinaryForecast(Proposition):
    probability: Probability = Field(description="The sum of its scenarios'")


DrawRole = Literal["draw", "critique", "premortem"]


class Branch(Record):
    """One way that things could go first, with its chance and the odds that would follow."""

    condition: str
    chance: Probability
    probabilities: tuple[Probability, ...]


def sum_of(branches: Sequence[Branch]) -> list[float]:
    """Each outcome's probability over all branches, by the law of total probability."""
    weighted = ([branch.chance * p for p in branch.probabilities] for branch in branches)
    return [sum(column) for column in zip(*weighted, strict=True)]


class Settled(Record):
    """The passage that already settles the question."""

    claim_id: str
    quote: str
    scenario: str | None = Field(description="Null for a number or a date")


class Reason(Record):
    """A sentence of the published argument."""

    section: str
    kind: StatementKind
    text: str
    claim_ids: tuple[str, ...]


class Draw(Record):
    """One independent estimate by one model."""

    model: str
    role: DrawRole = "draw"
    probabilities: tuple[Probability, ...]
    distribution: Distribution | None = None
    claim_ids: tuple[str, ...] = Field(description="The claims that the model read")
    decisive: tuple[str, ...] = Field(description="Those that counted most")
    approach: str | None = Field(default=None, exclude_if=not_)
    reasoning: str = Field(default="", exclude_if=not_, description="Unchecked, so never exported")
    crux: str = Field(default="", exclude_if=not_, description="The unknown on which it turns")
    branches: tuple[Branch, ...] = Field(default=(), exclude_if=not_)
    settled: Settled | None = Field(default=None, exclude_if=not_)
    is_prior: bool = Field(default=False, exclude_if=not_, description="No passage moved it")


class Lean(Record):
    """Which scenarios one claim is evidence for."""

    claim_id: str
    towards: tuple[str, ...] = Field(description="Scenarios that the claim favours, most first")


class Forecast(Artifact):
    question: str
    kind: QuestionKind
    conditional_on: tuple[str, ...] = Field(description="What a fork supposes")
    as_of: date
    resolves: date
    resolution_source: str
    model: str = Field(description="Several are joined by ' + '")
    small_model: bool
    scenarios: tuple[ScenarioForecast, ...] = Field(min_length=2)
    binary_forecasts: tuple[BinaryForecast, ...]
    distribution: Distribution | None
    edges: tuple[Quantity, ...]
    unit: str | None
    calibration: Recalibration | None
    market_weight: Probability
    draws: tuple[Draw, ...] = Field(min_length=1)
    leans: tuple[Lean, ...]
    drivers: tuple[str, ...] = Field(description="The claims that moved it from the outside view")
    earlier: tuple[Waypoint, ...] = Field(default=(), description="On the same scenarios")
    framed_from: FramedFrom = None
    settled: Settled | None = None
    is_prior: bool = Field(
        default=False, exclude_if=not_, description="The model could not tell the outcomes apart"
    )
    rationale: tuple[Reason, ...] = Field(default=(), description="The report's argument, checked")
    baseline: Distribution | None = Field(
        default=None, exclude_if=not_, description="Of a series' target, rounded as published"
    )

    @property
    def is_baseline(self) -> bool:
        """Whether it is a series' statistical forecast, which no model has moved."""
        return self.model == BASELINE_MODEL

    @property
    def ranked(self) -> list[ScenarioForecast]:
        return sorted(self.scenarios, key=lambda scenario: -scenario.probability)

    def members(self) -> dict[str, tuple[float, ...]]:
        """The ensemble's members' probabilities: per model, or per draw if there is one model."""
        draws = [draw for draw in self.draws if draw.role == "draw"]
        models = dict.fromkeys(draw.model for draw in draws)
        if len(models) == 1:
            return {f"draw {n}": draw.probabilities for n, draw in enumerate(draws, start=1)}
        by_model = {model: [d.probabilities for d in draws if d.model == model] for model in models}
        return {model: tuple(map(fmean, zip(*own, strict=True))) for model, own in by_model.items()}


def odds_of(proposition: Proposition, scenarios: Sequence[ScenarioForecast]) -> float:
    return round(sum(s.probability for s in scenarios if s.name in proposition.scenarios), 6)


def percent(probability: float) -> str:
    return f"{round(probability * 100, 2):g}%"


def percent_range(low: float, high: float) -> str:
    """A range in whole percents, with "under 1%" and "over 99%" at the extremes."""

    def worded(odds: float) -> str:
        return "under 1%" if odds < 0.01 else "over 99%" if odds > 0.99 else percent(round(odds, 2))

    return " to ".join(dict.fromkeys([worded(low), worded(high)])).capitalize()
