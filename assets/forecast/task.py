"""What a forecasting model is given, and the interface through which it is asked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from assets.common.series_summary import SeriesSummary
from resources.encoders import Encoders
from schemas.actors import Actor
from schemas.base import Disclosure
from schemas.forecast import Draw, Lean, Scenarios, percent
from schemas.intake import Question
from schemas.quantities import Distribution
from schemas.research import Claim, KeyFigure

MAX_DECISIVE = 3


class ActorNote(NamedTuple):
    """An actor, with the claims that best show what they will do."""

    actor: Actor
    claims: tuple[Claim, ...]


@dataclass(frozen=True)
class Task:
    """A forecaster's brief. It has no market price, so the estimate is independent of any."""

    question: Question
    framed: Scenarios
    claims: Sequence[Claim]
    outside_view: tuple[float, ...] | None = None
    conditions: tuple[str, ...] = ()
    private_claim_ids: frozenset[str] = frozenset()
    quotes: Mapping[str, str] = field(default_factory=dict)  # each claim's passage, by its id
    titles: Mapping[str, str] = field(default_factory=dict)  # of its source, likewise
    superseded: frozenset[str] = frozenset()
    figures: Sequence[tuple[KeyFigure, Claim | None]] = ()
    gaps: Sequence[str] = ()  # key questions that the research could not answer
    actors: Sequence[ActorNote] = ()
    search: Callable[[str], Sequence[Claim]] = lambda query: ()  # among claims not given here
    encoders: Encoders | None = None  # with which the local default reads
    series: SeriesSummary | None = None
    baseline: Distribution | None = None  # of the series' target, rounded as it is published
    series_facts: Mapping[str, str] = field(default_factory=dict)

    def described(self, name: str) -> str:
        """A scenario as the prompt lists it, with its outside view if there is one."""
        place = self.framed.names.index(name)
        criteria = self.framed.scenarios[place].resolution_criteria
        usual = f" (outside view: {percent(self.outside_view[place])})" if self.outside_view else ""
        return (f"{name}: {criteria}" if self.question.kind == "open" else name) + usual


class Estimator(Protocol):
    @property
    def disclosures(self) -> tuple[Disclosure, ...]: ...

    def estimates(self) -> list[Draw]:
        """Independent draws. One that stays in the wrong unit after a correction is left out."""

    def reviews(self, pooled: str, premortem: bool) -> list[Callable[[], Draw | None]]:
        """Jobs that each criticise the pooled estimate and give one more draw."""

    def leans(self) -> list[Lean]:
        """The scenarios that each claim favours."""
