"""Finds the cast: the people and organizations who speak in the evidence or are named in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from assets.research.actors import names
from assets.research.actors.names import Mention
from assets.research.speakers import SAYS
from resources.encoders import Encoders
from resources.storage.store import Store
from resources.text import chinese_names
from resources.text.languages import has_chinese, spaced
from resources.text.plain import plain
from schemas.actors import Member
from schemas.base import content_id
from schemas.intake import Question
from schemas.research import Passage, Source, SourceLedger

WORDS_PER_PRONOUN = 400  # a text with "I" or "we" this often is written in the first person
_QUOTED_TEXT = re.compile(r"“[^”]*”|\"[^\"]*\"|(?<!\w)‘.*?’(?!\w)|^\s*>.*", re.MULTILINE)
_FIRST_PERSON = re.compile(r"\b(I|[Mm]y|[Ww]e)\b|我(?![国市省])")
_REPORTED_SPEECH = re.compile(rf"\b({SAYS}|according to)\b|{chinese_names.SAYS}")
_NOT_AN_ACTOR = re.compile(
    r"\b(reporter|correspondent|editor|staff|presenter|interviewer|host|moderator|question|answer)\b"
    r"|\b(audience|unidentified|unknown|caller|operator|voice)\b|^[QA]$|^speaker\b"
    r"|记者|编辑|主持人",
    re.IGNORECASE,
)

Speakers = dict[Mention, str | None]  # each with their title


@dataclass
class Appearances:
    """Where one actor speaks or is named, by passage id."""

    forms: list[str] = field(default_factory=list)
    title: str | None = None
    own: dict[str, None] = field(default_factory=dict)
    mentioned_in: dict[str, str] = field(default_factory=dict)
    speaks_for_self: bool = False


@dataclass(frozen=True)
class Cast:
    """The actors, most important first. `merged` maps each form of a name to its fullest form."""

    members: list[Member]
    bylines: dict[str, Speakers]
    merged: dict[Mention, Mention]

    def speakers(self, speaker: str | None, source: Source) -> set[str]:
        """The ids of the actors that a passage's speaker label or byline refers to."""
        forms = _speakers(speaker, source, self.bylines)
        return {_actor_id(self.merged[form]) for form in forms if form in self.merged}


def find_cast(
    question: Question,
    passages: Sequence[Passage],
    ledger: SourceLedger,
    store: Store,
    encoders: Encoders,
) -> Cast:
    sources = {source.source_id: source for source in ledger.sources}
    texts = {p.source_id: store.text(sources[p.source_id].sha256) for p in passages}
    quotes = [plain(passage.quote) for passage in passages]
    mentions = list(map(names.mentions_in, quotes, encoders.find_names(quotes)))
    bylines = _bylines([sources[source_id] for source_id in texts], encoders)
    speakers = [_speakers(p.speaker, sources[p.source_id], bylines) for p in passages]
    named = [name for found in [*mentions, *speakers, *bylines.values()] for name in found]
    merged = names.merge([*named, *names.spelt_out(named, list(texts.values()))])
    by_actor = {full: Appearances() for full in merged.values()}
    for form, full in merged.items():
        by_actor[full].forms.append(form.name)
    for passage, quote, passage_speakers, found in zip(
        passages, quotes, speakers, mentions, strict=True
    ):
        for speaker in filter(merged.__contains__, passage_speakers):
            appearances = by_actor[merged[speaker]]
            appearances.own[passage.evidence_id] = None
            appearances.title = appearances.title or passage_speakers[speaker]
            appearances.speaks_for_self |= _is_first_person(texts[passage.source_id])
        for mention in filter(merged.__contains__, found):
            by_actor[merged[mention]].mentioned_in[passage.evidence_id] = quote
    members = filter(None, (_member(full, by_actor[full], question) for full in by_actor))
    order = [passage.evidence_id for passage in passages]
    return Cast(sorted(members, key=lambda member: _sort_key(member, order)), bylines, merged)


def _bylines(sources: list[Source], encoders: Encoders) -> dict[str, Speakers]:
    bylines = [s.author for s in sources if s.author and not _NOT_AN_ACTOR.search(s.author)]
    in_order = list(map(names.given_name_first, bylines))
    found = map(names.authors_in, in_order, encoders.find_names(in_order))
    return dict(zip(bylines, found, strict=True))


def _speakers(speaker: str | None, source: Source, bylines: dict[str, Speakers]) -> Speakers:
    if not speaker or _NOT_AN_ACTOR.search(speaker):
        return {}
    if speaker == source.author:
        return bylines.get(speaker, {})
    return {Mention(names.without_honorific(speaker), "person"): None}


def _actor_id(full: Mention) -> str:
    return content_id("act", full.kind, names.normalised(full.name))


def _is_first_person(text: str) -> bool:
    pronouns = _FIRST_PERSON.findall(_QUOTED_TEXT.sub("", text))
    return len(pronouns) * WORDS_PER_PRONOUN >= len(spaced(text).split())


def _member(full: Mention, appearances: Appearances, question: Question) -> Member | None:
    aliases = _aliases(full, appearances, question)
    question_text = " ".join([question.text, *question.options])
    in_question = any(_is_named_in(name, question_text) for name in [full.name, *aliases])
    is_party = appearances.own and (in_question or appearances.speaks_for_self)
    if not (appearances.mentioned_in or is_party):
        return None  # only a byline: a reporter has no part in the matter
    return Member(
        actor_id=_actor_id(full),
        name=full.name,
        aliases=aliases,
        kind=full.kind,
        title=appearances.title,
        tier=1 if in_question else _tier(full, appearances),
        own=tuple(appearances.own),
        mentions=tuple(c for c in appearances.mentioned_in if c not in appearances.own),
    )


def _aliases(full: Mention, appearances: Appearances, question: Question) -> tuple[str, ...]:
    forms, initials = list(appearances.forms), names.acronym(full.name)
    if full.kind == "organization" and len(initials) > 1 and _is_named_in(initials, question.text):
        forms.append(initials)
    return tuple(form for form in dict.fromkeys(forms) if form != full.name)


def _tier(full: Mention, appearances: Appearances) -> int:
    """The actor's importance, from 1 (speaks repeatedly) to 4 (mentioned in passing)."""
    quotes, forms = appearances.mentioned_in.values(), tuple(appearances.forms)
    is_quoted = full.kind == "person" and any(map(_REPORTED_SPEECH.search, quotes))
    if len(appearances.own) > 1:
        return 1
    if appearances.own or is_quoted or len(quotes) > 1:
        return 2
    is_subject = any(quote.removeprefix("The ").startswith(forms) for quote in quotes)
    return 3 if is_subject or full.kind == "person" else 4


def _is_named_in(name: str, text: str) -> bool:
    as_a_word = re.search(rf"\b{re.escape(name)}\b", text, re.ASCII if name.isascii() else 0)
    return bool(as_a_word) or (has_chinese(name) and name in text)


def _sort_key(member: Member, order: list[str]) -> tuple[int, int, str]:
    return member.tier, min(map(order.index, member.own or member.mentions)), member.name
