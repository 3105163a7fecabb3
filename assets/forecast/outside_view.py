"""Finds a question's reference class (its outside view) among the key's resolved questions."""

from datetime import date

from assets.common.probabilities import publishable
from resources.encoders import Encoders
from schemas.intake import Question
from schemas.priors import Case, Priors, ReferenceClass

MIN_SKILL = 0.05
SHOWN_CASES = 5


def find_reference_class(
    question: Question, due: date, priors: Priors, encoders: Encoders
) -> ReferenceClass:
    if not priors.history:
        return ReferenceClass()
    from assets.forecast.neighbours import Neighbours, Query  # numpy is slow to import

    lines = encoders.store.get(priors.history).splitlines()
    neighbours = Neighbours([Case.model_validate_json(line) for line in lines], encoders)
    query = Query(question.text, question.as_of, due)
    ((odds, skill),) = neighbours.estimate([query], before=date.max)
    return ReferenceClass(
        probabilities=trusted_odds(odds, skill, question.options),
        cases=len(lines),
        skill=round(skill, 2),
        nearest=tuple(neighbours.nearest(query, SHOWN_CASES)),
    )


def trusted_odds(
    odds: dict[str, float], skill: float, options: tuple[str, ...]
) -> tuple[float, ...] | None:
    """The probabilities in the options' order, or None if they have shown too little skill."""
    return publishable([odds[o.casefold()] for o in options]) if skill >= MIN_SKILL else None
