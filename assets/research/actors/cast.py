"""Finds the cast with no chat model: NER finds the names, and the NLI model those who can act."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from assets.common.zero_shot import entailment
from assets.research.actors import names
from assets.research.actors.names import Mention
from assets.research.actors.powers import Power, powers_of
from assets.research.actors.references import pattern_for
from resources.encoders import Encoders, Name
from resources.storage.store import Store
from resources.text.languages import spaced
from resources.text.plain import plain
from resources.text.sentences import sentences_of
from schemas.actors import LAST_PRINCIPAL_TIER, ActorKind, ActorRole, Member
from schemas.intake import Question
from schemas.research import Passage, Source, SourceLedger

# The name finder tags a product as an organization, and a government as a place. So the NLI model
# is asked whether a sentence treats the name as one who holds views, or as a thing that is made.
HOLDS_A_VIEW = "{} has an opinion."
IS_MADE = "{} is made by someone."
CLEAR_VIEW = 0.9
MAX_TESTED_NAMES = 20
SENTENCES_PER_NAME = 3
MAX_DECIDERS = 2  # or a few wrong ones would leave the parties no place among the principals
_PEOPLE_AND_BODIES: dict[str, ActorKind] = {"PER": "person", "ORG": "organization"}
_PLACES: dict[str, ActorKind] = {"LOC": "organization"}

WORDS_PER_PRONOUN = 400  # a text with "I" or "we" this often is written in the first person
_QUOTED_TEXT = re.compile(r"“[^”]*”|\"[^\"]*\"|(?<!\w)‘.*?’(?!\w)|^\s*>.*", re.MULTILINE)
_FIRST_PERSON = re.compile(r"\b(I|[Mm]y|[Ww]e)\b|我(?![国市省])")
# Labels and bylines that give a job in place of a name.
_NOT_A_NAME = re.compile(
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
    is_place: bool = False
    holds_a_view: float = 0  # the NLI model's best score, where it does not take them for a thing
    power: Power = field(default_factory=Power)

    @property
    def count(self) -> int:
        return len(self.own.keys() | self.mentioned_in.keys())


def cast_by_encoders(
    question: Question,
    ledger: SourceLedger,
    store: Store,
    encoders: Encoders,
    passages: Sequence[Passage],
    background: Sequence[str] = (),
) -> list[Member]:
    """The actors who speak in the passages or are named in them, deciders first.

    `background` is the sources' text, the most relevant first. It adds no actors, but may show
    what one can do.
    """
    by_name = _appearances(passages, ledger, store, encoders)
    by_count = sorted(by_name, key=lambda full: -by_name[full].count)
    tested = [by_name[full] for full in by_count[:MAX_TESTED_NAMES]]
    _score_powers(tested, [*background, *(plain(p.quote) for p in passages)], encoders)
    in_doubt = [name for name in by_count[:MAX_TESTED_NAMES] if _is_in_doubt(name, by_name[name])]
    _score_views([by_name[full] for full in in_doubt], encoders)
    by_count.sort(key=lambda full: not (by_name[full].speaks_for_self or any(by_name[full].power)))
    members = filter(None, (_member(full, by_name[full], question) for full in by_count))
    return sorted(members, key=lambda m: (m.role != "decider", m.role != "party", m.tier))


def _appearances(
    passages: Sequence[Passage], ledger: SourceLedger, store: Store, encoders: Encoders
) -> dict[Mention, Appearances]:
    """Where each name appears, by its fullest form."""
    sources = {source.source_id: source for source in ledger.sources}
    texts = {p.source_id: store.text(sources[p.source_id].sha256) for p in passages}
    quotes = [plain(passage.quote) for passage in passages]
    mentions, places = _mentions(quotes, encoders)
    bylines = _bylines([sources[source_id] for source_id in texts], encoders)
    speakers = [_speakers(p.speaker, sources[p.source_id], bylines) for p in passages]
    named = [name for found in [*mentions, *speakers, *bylines.values()] for name in found]
    merged = names.merge([*named, *names.spelt_out(named, list(texts.values()))])
    merged |= {place: place for found in places for place in found if place not in merged}
    by_name = {full: Appearances(is_place=True) for full in merged.values()}
    for form, full in merged.items():
        by_name[full].forms.append(form.name)
        by_name[full].is_place &= form not in named
    for passage, quote, passage_speakers, found, found_places in zip(
        passages, quotes, speakers, mentions, places, strict=True
    ):
        for speaker in filter(merged.__contains__, passage_speakers):
            appearances = by_name[merged[speaker]]
            appearances.own[passage.evidence_id] = None
            appearances.title = appearances.title or passage_speakers[speaker]
            appearances.speaks_for_self |= _is_first_person(texts[passage.source_id])
        for mention in filter(merged.__contains__, [*found, *found_places]):
            by_name[merged[mention]].mentioned_in[passage.evidence_id] = quote
    return by_name


def _mentions(
    quotes: list[str], encoders: Encoders
) -> tuple[list[list[Mention]], list[list[Mention]]]:
    """Each quote's people and organizations, and each one's places.

    "The Senate" is a name, but "the Board" is not if the name of some board has that word.
    """
    tagged = list(zip(quotes, encoders.find_names(quotes), strict=True))
    owners = _owners_of_titles(tagged)
    found = [
        [owners.get(m.name, m) for m in names.names_of_kinds(quote, tags, _PEOPLE_AND_BODIES)]
        for quote, tags in tagged
    ]
    in_longer_names = {word for own in found for m in own for word in m.name.split()[1:]}
    mentions = [
        [m for m in own if not (m.name in in_longer_names and names.is_lone_noun(m.name, quote))]
        for quote, own in zip(quotes, found, strict=True)
    ]
    return mentions, [names.names_of_kinds(quote, tags, _PLACES) for quote, tags in tagged]


def _owners_of_titles(tagged: list[tuple[str, list[Name]]]) -> dict[str, Mention]:
    """Maps the start of a document's or a product's name to the organization that opens it.

    Otherwise it would be taken for that organization's full name.
    """
    known = {mention for quote, tags in tagged for mention in names.mentions_in(quote, tags)}
    openings = names.title_openings(tagged)
    owners = sorted(m for m in known if m.kind == "organization" and m.name not in openings)
    return {
        opening: owner
        for opening in openings
        for owner in owners  # the longest name that fits comes last, and is kept
        if opening.startswith(f"{owner.name} ")
    }


def _score_powers(tested: list[Appearances], texts: list[str], encoders: Encoders) -> None:
    """Sets `power`. Of those who can decide, only the most often named count as deciders."""
    sentences = list(dict.fromkeys(sentence for text in texts for sentence in sentences_of(text)))
    powers = powers_of([pattern_for(a.forms) for a in tested], sentences, encoders)
    deciders = 0
    for appearances, power in zip(tested, powers, strict=True):
        deciders += power.decides
        is_surplus = power.decides and deciders > MAX_DECIDERS
        appearances.power = Power(sways=True) if is_surplus else power


def _is_in_doubt(full: Mention, appearances: Appearances) -> bool:
    """Whether a reported view would make the name an actor, or raise it to a principal's tier."""
    return _may_be_a_thing(full, appearances) or _tier(full, appearances) > LAST_PRINCIPAL_TIER


def _may_be_a_thing(full: Mention, appearances: Appearances) -> bool:
    """Whether nothing yet shows that the name is not a product's, a law's or a mere place's."""
    return not (full.kind == "person" or appearances.own or any(appearances.power))


def _score_views(tested: list[Appearances], encoders: Encoders) -> None:
    """Sets `holds_a_view` from the sentences in which each name comes earliest, as subjects do."""
    uses = []
    for appearances in tested:
        pattern = pattern_for(appearances.forms)
        sentences = [s for quote in appearances.mentioned_in.values() for s in sentences_of(quote)]
        matches = sorted(filter(None, map(pattern.search, sentences)), key=lambda m: m.start())
        uses += [(appearances, match) for match in matches[:SENTENCES_PER_NAME]]
    views = entailment([(m.string, HOLDS_A_VIEW.format(m[0])) for _, m in uses], encoders)
    likely = [(a, m, view) for (a, m), view in zip(uses, views, strict=True) if view > 0.5]
    made = entailment([(m.string, IS_MADE.format(m[0])) for _, m, _ in likely], encoders)
    for (appearances, _, view), is_made in zip(likely, made, strict=True):
        if view > is_made:
            appearances.holds_a_view = max(appearances.holds_a_view, view)


def _bylines(sources: list[Source], encoders: Encoders) -> dict[str, Speakers]:
    bylines = [s.author for s in sources if s.author and not _NOT_A_NAME.search(s.author)]
    in_order = list(map(names.given_name_first, bylines))
    found = map(names.authors_in, in_order, encoders.find_names(in_order))
    return dict(zip(bylines, found, strict=True))


def _speakers(speaker: str | None, source: Source, bylines: dict[str, Speakers]) -> Speakers:
    if not speaker or _NOT_A_NAME.search(speaker):
        return {}
    if speaker == source.author:
        return bylines.get(speaker, {})
    return {Mention(names.without_honorific(speaker), "person"): None}


def _is_first_person(text: str) -> bool:
    pronouns = _FIRST_PERSON.findall(_QUOTED_TEXT.sub("", text))
    return len(pronouns) * WORDS_PER_PRONOUN >= len(spaced(text).split())


def _member(full: Mention, appearances: Appearances, question: Question) -> Member | None:
    aliases = _aliases(full, appearances, question)
    question_text = " ".join([question.text, *question.options])
    in_question = any(_is_named_in(name, question_text) for name in [full.name, *aliases])
    if not _can_act(full, appearances, in_question):
        return None
    tier = 1 if in_question else _tier(full, appearances)
    return Member(
        actor_id=names.actor_id(*full),
        name=full.name,
        aliases=aliases,
        kind=full.kind,
        title=appearances.title,
        tier=tier,
        role=_role(appearances, in_question) if tier <= LAST_PRINCIPAL_TIER else None,
        own=tuple(appearances.own),
        mentions=tuple(c for c in appearances.mentioned_in if c not in appearances.own),
    )


def _aliases(full: Mention, appearances: Appearances, question: Question) -> tuple[str, ...]:
    forms, initials = list(appearances.forms), names.acronym(full.name)
    if full.kind == "organization" and len(initials) > 1 and _is_named_in(initials, question.text):
        forms.append(initials)
    return tuple(form for form in dict.fromkeys(forms) if form != full.name)


def _can_act(full: Mention, appearances: Appearances, in_question: bool) -> bool:
    if not appearances.mentioned_in:  # only a byline: a reporter has no part in the matter
        return bool(appearances.own) and (in_question or appearances.speaks_for_self)
    if not _may_be_a_thing(full, appearances):
        return True
    if appearances.is_place and not in_question:
        return appearances.holds_a_view >= CLEAR_VIEW and appearances.count > 1
    return appearances.holds_a_view > 0


def _role(appearances: Appearances, in_question: bool) -> ActorRole:
    if appearances.power.decides:
        return "decider"
    return "party" if in_question else "influencer"


def _tier(full: Mention, appearances: Appearances) -> int:
    """The actor's importance, from 1 (decides, or speaks repeatedly) to 4 (a passing mention)."""
    if appearances.power.decides or len(appearances.own) > 1:
        return 1
    if appearances.own or appearances.power.sways:
        return 2
    if appearances.count > 1 or appearances.holds_a_view >= CLEAR_VIEW:
        return 2
    return 3 if full.kind == "person" else 4


def _is_named_in(name: str, text: str) -> bool:
    return bool(pattern_for([name]).search(text))
