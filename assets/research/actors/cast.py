"""Finds the cast: the speakers of the evidence, and those whom it names."""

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

WORDS_FOR_EACH_PRONOUN = 400
_OTHERS_WORDS = re.compile(r"“[^”]*”|\"[^\"]*\"|(?<!\w)‘.*?’(?!\w)|^\s*>.*", re.MULTILINE)
_FIRST_PERSON = re.compile(r"\b(I|[Mm]y|[Ww]e)\b|我(?![国市省])")
_SPEAKS = re.compile(rf"\b({SAYS}|according to)\b|{chinese_names.SAYS}")
_ONLY_TELLS = re.compile(
    r"\b(reporter|correspondent|editor|staff|presenter|interviewer|host|moderator|question|answer)\b"
    r"|\b(audience|unidentified|unknown|caller|operator|voice)\b|^[QA]$|^speaker\b"
    r"|记者|编辑|主持人",
    re.IGNORECASE,
)

Speakers = dict[Mention, str | None]  # each with their title


@dataclass
class Profile:
    """What has been gathered on one actor so far."""

    forms: list[str] = field(default_factory=list)
    title: str | None = None
    own: dict[str, None] = field(default_factory=dict)
    mentioned_in: dict[str, str] = field(default_factory=dict)
    speaks_for_self: bool = False


@dataclass(frozen=True)
class Cast:
    members: list[Member]
    bylines: dict[str, Speakers]
    merged: dict[Mention, Mention]

    def speakers(self, speaker: str | None, source: Source) -> set[str]:
        """The ids of those whose words a passage with this speaker is."""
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
    profiles = {full: Profile() for full in merged.values()}
    for form, full in merged.items():
        profiles[full].forms.append(form.name)
    for passage, quote, spoke, found in zip(passages, quotes, speakers, mentions, strict=True):
        for speaker in filter(merged.__contains__, spoke):
            profile = profiles[merged[speaker]]
            profile.own[passage.evidence_id] = None
            profile.title = profile.title or spoke[speaker]
            profile.speaks_for_self |= _is_first_person(texts[passage.source_id])
        for mention in filter(merged.__contains__, found):
            profiles[merged[mention]].mentioned_in[passage.evidence_id] = quote
    members = filter(None, (_member(full, profile, question) for full, profile in profiles.items()))
    order = [passage.evidence_id for passage in passages]
    return Cast(sorted(members, key=lambda member: _place(member, order)), bylines, merged)


def _bylines(sources: list[Source], encoders: Encoders) -> dict[str, Speakers]:
    bylines = [s.author for s in sources if s.author and not _ONLY_TELLS.search(s.author)]
    in_order = list(map(names.given_name_first, bylines))
    found = map(names.authors_in, in_order, encoders.find_names(in_order))
    return dict(zip(bylines, found, strict=True))


def _speakers(speaker: str | None, source: Source, bylines: dict[str, Speakers]) -> Speakers:
    if not speaker or _ONLY_TELLS.search(speaker):
        return {}
    if speaker == source.author:
        return bylines.get(speaker, {})
    return {Mention(names.without_honorific(speaker), "person"): None}


def _actor_id(full: Mention) -> str:
    return content_id("act", full.kind, names.normalised(full.name))


def _is_first_person(text: str) -> bool:
    own_words = _OTHERS_WORDS.sub("", text)
    return len(_FIRST_PERSON.findall(own_words)) * WORDS_FOR_EACH_PRONOUN >= len(
        spaced(text).split()
    )


def _member(full: Mention, profile: Profile, question: Question) -> Member | None:
    aliases = _aliases(full, profile, question)
    asked = " ".join([question.text, *question.options])
    in_question = any(_uses(name, asked) for name in [full.name, *aliases])
    if not (profile.mentioned_in or (profile.own and (in_question or profile.speaks_for_self))):
        return None  # a reporter's byline: they tell of the matter but have no part in it
    return Member(
        actor_id=_actor_id(full),
        name=full.name,
        aliases=aliases,
        kind=full.kind,
        title=profile.title,
        tier=1 if in_question else _tier(full, profile),
        own=tuple(profile.own),
        mentions=tuple(c for c in profile.mentioned_in if c not in profile.own),
    )


def _aliases(full: Mention, profile: Profile, question: Question) -> tuple[str, ...]:
    initials = names.acronym(full.name)
    is_asked_by_initials = (
        full.kind == "organization" and len(initials) > 1 and _uses(initials, question.text)
    )
    forms = [*profile.forms, *[initials] * is_asked_by_initials]
    return tuple(form for form in dict.fromkeys(forms) if form != full.name)


def _tier(full: Mention, profile: Profile) -> int:
    is_quoted = full.kind == "person" and any(map(_SPEAKS.search, profile.mentioned_in.values()))
    if len(profile.own) > 1:
        return 1
    if profile.own or is_quoted or len(profile.mentioned_in) > 1:
        return 2
    is_subject = any(
        quote.removeprefix("The ").startswith(tuple(profile.forms))
        for quote in profile.mentioned_in.values()
    )
    return 3 if is_subject or full.kind == "person" else 4


def _uses(name: str, text: str) -> bool:
    return bool(re.search(rf"\b{re.escape(name)}\b", text, re.ASCII if name.isascii() else 0)) or (
        has_chinese(name) and name in text
    )


def _place(member: Member, order: list[str]) -> tuple[int, int, str]:
    return member.tier, min(map(order.index, member.own or member.mentions)), member.name
