"""What is put to a forecasting model."""

from collections.abc import Sequence
from dataclasses import dataclass

from schemas.forecast import Scenarios, percent
from schemas.intake import Question
from schemas.research import Claim

MOST_DECISIVE = 3


@dataclass(frozen=True)
class Task:
    """It never holds a market's price, so that the estimate without the market is just that."""

    question: Question
    framed: Scenarios
    claims: Sequence[Claim]
    outside_view: tuple[float, ...] | None = None
    conditions: tuple[str, ...] = ()
    private_claim_ids: frozenset[str] = frozenset()

    @property
    def starting_odds(self) -> Sequence[float]:
        return self.outside_view or [1 / len(self.framed.names)] * len(self.framed.names)

    def described(self, name: str) -> str:
        place = self.framed.names.index(name)
        criteria = self.framed.scenarios[place].resolution_criteria
        usual = f" (outside view: {percent(self.outside_view[place])})" if self.outside_view else ""
        return (f"{name}: {criteria}" if self.question.kind == "open" else name) + usual
