"""Signposts: what to watch for, by when, and which outcomes it would tell apart.

Code gives each its date: one that its passage names, or else the day the question resolves.
"""

import re
from collections.abc import Iterator
from datetime import date
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from assets.publication.grounding.checking import Checker
from assets.publication.grounding.grounds import Ground
from assets.publication.grounding.slips import slip_in
from assets.publication.writing.subject import Subject
from resources.models.chat import Chat
from resources.prompts import Prompt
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


def quoted_signposts(subject: Subject) -> tuple[Signpost, ...]:
    """From the sentences that set a condition or name a day ahead, in claims that lean."""
    found = {}
    for ground in _newest_first(subject):
        claim_id = ground.claim.claim_id
        favours = subject.leans.get(claim_id, ())
        over = [s.name for s in subject.forecast.ranked if s.name not in favours]
        if favours and over and (sign := quoted_sign(ground, subject)):
            found[sign] = Signpost(
                by=_day_of(claim_id, subject),
                sign=sign,
                is_quote=True,
                claim_id=claim_id,
                favours=favours[:2],
                over=(over[0],),
            )
    return _in_order(list(found.values()))


def quoted_sign(ground: Ground, subject: Subject) -> str | None:
    is_dated = any(_days_ahead(ground.claim.claim_id, subject))
    sentence = next(filter(_CONDITION.search, sentences_of(ground.quote)), None)
    return f"“{sentence or ground.quote}”" if sentence or is_dated else None


def written_signposts(subject: Subject, checker: Checker, chat: Chat) -> tuple[Signpost, ...]:
    language, names = subject.report_settings.language, [s.name for s in subject.forecast.scenarios]
    offered = sorted(_newest_first(subject), key=lambda g: not quoted_sign(g, subject))[:OFFERED]

    def signpost(sign: Sign) -> Signpost:
        sides = {*sign.favours, *sign.over}
        if not (1 <= sign.passage <= len(offered) and sides <= set(range(1, len(names) + 1))):
            raise ValueError(f"there are {len(offered)} passages and {len(names)} outcomes")
        if set(sign.favours) & set(sign.over):
            raise ValueError("a signpost must separate the outcomes that it names")
        ground, text = offered[sign.passage - 1], plain(sign.sign)
        claim_id = ground.claim.claim_id
        fails = slip_in(text, language, [ground]) or checker.addition(text, [claim_id])
        return Signpost(
            by=_day_of(claim_id, subject),
            sign=f"“{ground.quote}”" if fails else text,
            is_quote=bool(fails),
            claim_id=claim_id,
            favours=tuple(names[number - 1] for number in dict.fromkeys(sign.favours)),
            over=tuple(names[number - 1] for number in dict.fromkeys(sign.over)),
        )

    messages = PROMPT.messages(
        question=subject.question,
        grounds=offered,
        names=names,
        most=MOST,
        language=LANGUAGES[language],
    )
    return chat.structured(
        ChatRequest(messages=messages, max_tokens=700),
        Signs,
        lambda signs: _in_order(list(map(signpost, signs.signposts))),
        {"signposts": {"maxItems": MOST}},
    )


def _newest_first(subject: Subject) -> list[Ground]:
    grounds = [subject.grounds[claim.claim_id] for claim in subject.on_the_question]
    return sorted(grounds, key=lambda ground: ground.claim.published or date.min, reverse=True)


def _days_ahead(claim_id: str, subject: Subject) -> Iterator[date]:
    for event in subject.research_facts.timeline:
        is_to_come = subject.question.as_of < event.day <= subject.forecast.resolves
        if event.claim_id == claim_id and event.precision == "day" and is_to_come:
            yield event.day


def _day_of(claim_id: str, subject: Subject) -> date:
    return min(_days_ahead(claim_id, subject), default=subject.forecast.resolves)


def _in_order(signposts: list[Signpost]) -> tuple[Signpost, ...]:
    return tuple(sorted(list(dict.fromkeys(signposts))[:MOST], key=lambda signpost: signpost.by))
