"""Has a capable model name the actors and their roles. Code checks each name against the text."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import NamedTuple, get_args

from pydantic import BaseModel

from assets.research.actors import names
from assets.research.actors.references import name_pattern, pattern_for, speakers_in
from resources.llm.chat import Chat
from resources.llm.prompts import Prompt
from resources.text.plain import plain
from schemas.actors import LAST_PRINCIPAL_TIER, ActorKind, ActorRole, Member
from schemas.chat import ChatRequest
from schemas.intake import Question
from schemas.ledgers import is_private
from schemas.research import Passage, Source, SourceLedger

PROMPT = Prompt.beside(__file__, "cast")
ACTORS_PER_PRINCIPAL = 2
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z]\w+|^[A-Z]\w+")


class NamedActor(BaseModel):
    name: str
    aliases: list[str] = []
    kind: ActorKind
    title: str | None = None
    role: ActorRole
    passages: list[int] = []


class Cast(BaseModel):
    actors: list[NamedActor]


class ShownPassage(NamedTuple):
    evidence_id: str
    speaker: str | None
    origin: str
    published: date | None
    text: str
    is_private: bool


def cast_by_model(
    question: Question,
    ledger: SourceLedger,
    principals: int,
    max_characters: int,
    chat: Chat,
    passages: Sequence[Passage],
) -> list[Member]:
    """The actors, deciders first. Private passages have their own call, which only adds actors."""
    sources = {source.source_id: source for source in ledger.sources}
    shown = [_shown(passage, sources[passage.source_id]) for passage in passages]
    ask = partial(_ask, question, ACTORS_PER_PRINCIPAL * principals, chat)
    cast: list[Member] = []
    for private in (False, True):
        if batch := _within(max_characters, [p for p in shown if p.is_private == private]):
            for member in chat.with_what_fits({p.evidence_id: p for p in batch}, ask):
                if not any(member.name in (known.name, *known.aliases) for known in cast):
                    cast.append(member)
    cast = _without_shared_aliases(list({m.actor_id: m for m in reversed(cast)}.values())[::-1])
    cast.sort(key=lambda member: get_args(ActorRole).index(member.role))
    placed = [_with_passages(member, cast, shown) for member in cast]
    return [member for member in placed if member.own or member.mentions]


def _shown(passage: Passage, source: Source) -> ShownPassage:
    return ShownPassage(
        evidence_id=passage.evidence_id,
        speaker=passage.speaker,
        origin=passage.speaker or "no speaker",
        published=source.published,
        text=plain(passage.quote),
        is_private=is_private(passage.quote, source),
    )


def _within(max_characters: int, passages: list[ShownPassage]) -> list[ShownPassage]:
    """As many passages as fit. Those that may bring a new name go in before the others."""
    seen: set[str] = set()
    with_new_names = set()
    for passage in passages:
        words = {passage.origin, *_CAPITALISED.findall(passage.text)}
        if not words <= seen:
            with_new_names.add(passage)
        seen |= words
    kept = set()
    for passage in sorted(passages, key=lambda passage: passage not in with_new_names):
        if (size := len(passage.origin) + len(passage.text)) <= max_characters:
            kept.add(passage)
            max_characters -= size
    return [passage for passage in passages if passage in kept]


def _ask(question: Question, most: int, chat: Chat, passages: list[ShownPassage]) -> list[Member]:
    def accept(reply: Cast) -> list[Member]:
        return list(filter(None, (_checked(actor, passages) for actor in reply.actors[:most])))

    messages = PROMPT.messages(question=question, passages=passages, most=most)
    request = ChatRequest(messages=messages, max_tokens=200 + 70 * most)
    return chat.structured(request, Cast, accept, {"actors": {"maxItems": most}})


def _checked(actor: NamedActor, passages: list[ShownPassage]) -> Member | None:
    """The actor under only those names that a passage or a speaker's label has, or None."""
    text = "\n".join(
        f"{p.speaker or ''}\n{names.given_name_first(p.speaker or '')}\n{p.text}" for p in passages
    )
    given = (re.sub(r"^[Tt]he ", "", plain(form).strip()) for form in (actor.name, *actor.aliases))
    # A form in lower case, such as "the regulator", could be anyone in another passage.
    proper = [form for form in dict.fromkeys(given) if len(form) > 1 and not form.islower()]
    if not (forms := [form for form in proper if pattern_for([form]).search(text)]):
        return None
    title = plain(actor.title or "").strip()
    return Member(
        actor_id=names.actor_id(forms[0], actor.kind),
        name=forms[0],
        aliases=tuple(forms[1:]),
        kind=actor.kind,
        title=title if title and title.casefold() in text.casefold() else None,
        tier=1 if actor.role == "decider" else LAST_PRINCIPAL_TIER,
        role=actor.role,
        own=(),
        mentions=[passages[n - 1].evidence_id for n in actor.passages if 0 < n <= len(passages)],
    )


def _without_shared_aliases(cast: list[Member]) -> list[Member]:
    """Drops each alias that two actors have, or that is part of another person's name."""
    uses = Counter(form for member in cast for form in (member.name, *member.aliases))

    def is_own(alias: str, member: Member) -> bool:
        others = [other for other in cast if other != member and other.kind == "person"]
        return uses[alias] == 1 and not any(pattern_for([alias]).search(o.name) for o in others)

    return [
        m.model_copy(update={"aliases": tuple(alias for alias in m.aliases if is_own(alias, m))})
        for m in cast
    ]


def _with_passages(member: Member, cast: list[Member], passages: list[ShownPassage]) -> Member:
    """Lists every passage that they speak or are named in, those that the model cited first."""
    name = name_pattern(member)
    ordered = sorted(passages, key=lambda passage: passage.evidence_id not in member.mentions)
    own = [p.evidence_id for p in ordered if member.actor_id in speakers_in(p.speaker, cast)]
    named = [p.evidence_id for p in ordered if name.search(p.text) and p.evidence_id not in own]
    return member.model_copy(update={"own": tuple(own), "mentions": tuple(named)})
