"""What the writer may say beyond its passages: what might yet be seen, and the forecast itself."""

import re
from collections.abc import Sequence

from assets.common.details import QUOTATION
from assets.publication.grounding.prose_lint import lint_error
from assets.publication.grounding.sentence_check import Checker
from resources.text.dates import MONTH
from schemas.forecast import Forecast, percent
from schemas.intake import Language
from schemas.quantities import spelt
from schemas.wording import long_date

_THRESHOLD = re.compile(rf"({QUOTATION.pattern})|[$€£¥]|\d[\d.,/-]*|\b{MONTH}\b")


def hypothetical_fault(
    text: str, claim_ids: Sequence[str], checker: Checker, language: Language
) -> str | None:
    """Checks a signpost or a condition. Its numbers are the writer's own; its names are not."""
    rest = _THRESHOLD.sub(lambda found: found[1] or "", text)
    passages = checker.passages_of(claim_ids)
    return lint_error(text, language, passages) or checker.added_detail(rest, claim_ids)


def published_terms(forecast: Forecast) -> str:
    """The outcomes, odds, dates and suppositions that a judgment may repeat."""
    odds = [f"{s.name} {percent(s.probability)}" for s in forecast.scenarios]
    spread = [spelt(value, forecast.unit) for _, value in forecast.distribution or ()]
    days = map(long_date, (forecast.as_of, forecast.resolves))
    return ". ".join([*odds, *spread, *days, *forecast.conditional_on])
