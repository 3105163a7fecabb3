"""Signposts: what to watch for, by when, and which outcomes it would tell apart.

Code gives each its date: one that its passage names, or else the day the question resolves.
"""

import re
from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any

from pydantic import BaseModel, Field, StringConstraints

from assets.publication.grounding.cited_passages import CitedPassage
from assets.publication.grounding.evidence import ReportEvidence
from assets.publication.grounding.prose_lint import lint_error
from assets.publication.writing.composition import ParagraphWriter
from resources.llm.prompts import Prompt
from resources.text.plain import plain
from resources.text.sentences import sentences_of
from schemas.chat import ChatRequest
from schemas.intake import LANGUAGES
from schemas.prose import Signpost

PROMPT = Prompt.beside(__file__, "signposts")
MOST = 4
OFFERED = 10
_CONDITION = re.compile(
    r"\b(if|unless|provided that|as long as|so long as|in the event"
    r"|(willing|prepared) to)\b|^Should \w"
    r"|如果|若|除非|一旦",
    re.IGNORECASE,
)


class Sign(BaseModel):
    passage: int
    sign: Annotated[str, StringConstraints(strip_whitespace=True, min_length=6, max_length=400)]
    favours: list[int] = Field(min_length=1)
    over: list[int] = Field(min_length=1)


class Signs(BaseModel):
    signposts: list[Sign]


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
    checker, cited = writer.checker, writer.checker.passages[claim_id]
    is_clean = text and not lint_error(text, writer.language, [cited])
    if is_clean and not checker.added_detail(text, [claim_id]):
        return {"sign": text, "is_quote": False}
    return {"sign": f"“{cited.quote}”", "is_quote": True}


def written_signposts(evidence: ReportEvidence, writer: ParagraphWriter) -> tuple[Signpost, ...]:
    names = [scenario.name for scenario in evidence.forecast.scenarios]
    offered = sorted(_newest_first(evidence), key=lambda p: not quoted_sign(p, evidence))[:OFFERED]

    def signpost(sign: Sign) -> Signpost:
        sides = {*sign.favours, *sign.over}
        if not (1 <= sign.passage <= len(offered) and sides <= set(range(1, len(names) + 1))):
            raise ValueError(f"there are {len(offered)} passages and {len(names)} outcomes")
        if set(sign.favours) & set(sign.over):
            raise ValueError("a signpost must separate the outcomes that it names")
        claim_id = offered[sign.passage - 1].claim.claim_id
        return Signpost(
            by=_day_of(claim_id, evidence),
            **checked_sign(plain(sign.sign), claim_id, writer),
            claim_id=claim_id,
            favours=tuple(names[number - 1] for number in dict.fromkeys(sign.favours)),
            over=tuple(names[number - 1] for number in dict.fromkeys(sign.over)),
        )

    messages = PROMPT.messages(
        question=evidence.question,
        passages=offered,
        names=names,
        most=MOST,
        language=LANGUAGES[writer.language],
    )
    return writer.chat.structured(
        ChatRequest(messages=messages, max_tokens=700),
        Signs,
        lambda signs: _in_order(list(map(signpost, signs.signposts))),
        {"signposts": {"maxItems": MOST}},
    )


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
