"""Signposts: what to watch for, by when, and which outcomes it would tell apart."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any

from pydantic import BaseModel, StringConstraints

from assets.publication.grounding.cited_passages import CitedPassage
from assets.publication.grounding.evidence import ReportEvidence
from assets.publication.grounding.hypotheticals import hypothetical_fault
from assets.publication.writing.composition import ParagraphWriter
from resources.text.dates import try_parse_date
from resources.text.plain import plain
from resources.text.sentences import sentences_of
from schemas.prose import Signpost

MOST = 4
# The grammar of a conditional sentence.
_CONDITION = re.compile(
    r"\b(if|unless|provided that|as long as|so long as|in the event)\b|^Should \w"
    r"|如果|若|除非|一旦",
    re.IGNORECASE,
)


class Sign(BaseModel):
    by: str | None = None
    sign: Annotated[str, StringConstraints(strip_whitespace=True, min_length=6, max_length=400)]
    passage: int
    favours: list[int]
    over: list[int]


def quoted_signposts(evidence: ReportEvidence) -> tuple[Signpost, ...]:
    """Quotes the sentences that set a condition or name a day ahead, in claims that lean."""
    found = {}
    for cited in _newest_first(evidence):
        claim_id = cited.claim.claim_id
        favours = evidence.leans.get(claim_id, ())
        over = [s.name for s in evidence.forecast.ranked if s.name not in favours]
        if favours and over and (sign := quoted_sign(cited, evidence)):
            found[sign] = Signpost(
                by=_day_of(claim_id, evidence),
                sign=sign,
                is_quote=True,
                claim_id=claim_id,
                favours=favours[:2],
                over=(over[0],),
            )
    return _in_order(list(found.values()))


def quoted_sign(cited: CitedPassage, evidence: ReportEvidence) -> str | None:
    is_dated = any(_days_ahead(cited.claim.claim_id, evidence))
    sentence = next(filter(_CONDITION.search, sentences_of(cited.quote)), None)
    return f"“{sentence or cited.quote}”" if sentence or is_dated else None


def checked_sign(text: str, claim_id: str, writer: ParagraphWriter) -> dict[str, Any]:
    """A signpost's `sign` and `is_quote`: the model's text if it passes, or else its passage."""
    checker = writer.checker
    if text and not hypothetical_fault(text, list(checker.passages), checker, writer.language):
        return {"sign": text, "is_quote": False}
    return {"sign": f"“{checker.passages[claim_id].quote}”", "is_quote": True}


def checked_signposts(
    signs: list[Sign], claim_ids: list[str], evidence: ReportEvidence, writer: ParagraphWriter
) -> tuple[Signpost, ...]:
    """The model's signposts that separate outcomes. A date outside the horizon becomes its end."""
    names = dict(enumerate((scenario.name for scenario in evidence.forecast.scenarios), start=1))
    as_of, resolves, found = evidence.question.as_of, evidence.forecast.resolves, []
    for sign in signs:
        favours, over = (
            tuple(names[n] for n in dict.fromkeys(side) if n in names)
            for side in (sign.favours, sign.over)
        )
        if favours and over and {*favours}.isdisjoint(over) and 1 <= sign.passage <= len(claim_ids):
            claim_id, day = claim_ids[sign.passage - 1], try_parse_date(sign.by)
            by = day if day and as_of <= day <= resolves else resolves
            worded = checked_sign(plain(sign.sign), claim_id, writer)
            found.append(Signpost(by=by, claim_id=claim_id, favours=favours, over=over, **worded))
    return _in_order(found)


def _newest_first(evidence: ReportEvidence) -> list[CitedPassage]:
    claim_ids = evidence.newest_first(claim.claim_id for claim in evidence.on_the_question)
    return [evidence.passages[claim_id] for claim_id in claim_ids]


def _days_ahead(claim_id: str, evidence: ReportEvidence) -> Iterator[date]:
    for event in evidence.facts.timeline:
        is_to_come = evidence.question.as_of < event.day <= evidence.forecast.resolves
        if event.claim_id == claim_id and event.precision == "day" and is_to_come:
            yield event.day


def _day_of(claim_id: str, evidence: ReportEvidence) -> date:
    return min(_days_ahead(claim_id, evidence), default=evidence.forecast.resolves)


def _in_order(signposts: list[Signpost]) -> tuple[Signpost, ...]:
    return tuple(sorted(list(dict.fromkeys(signposts))[:MOST], key=lambda signpost: signpost.by))
