"""Relationships between actors, each resting on claims that name both."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import Literal, NamedTuple

from assets.research.actors.references import name_pattern, self_pattern
from resources.text.dates import dates_in
from resources.text.sentences import sentences_of
from schemas.actors import Actor, Lag, RelationKind, Relationship
from schemas.ledgers import Research
from schemas.research import Claim

MOST_WORDS_BETWEEN = 10
FULL_STRENGTH_SOURCES = 3


class Nature(NamedTuple):
    verbs: str
    sign: Literal[-1, 0, 1]
    polarity: Literal["directed", "mutual"] = "directed"


NATURES: dict[RelationKind, Nature] = {
    "member_of": Nature(
        r"(member|head|chair\w*|chief( \w+)?|president|leader|colleagues) (of|on|at)", 0
    ),
    "opposes": Nature(
        r"oppos(es|ed|e)|block(s|ed)?|sue[sd]?|criticis\w+|criticiz\w+|challeng(es|ed)|reject(s|ed)",
        -1,
    ),
    "competes_with": Nature(r"competes? with|rival of", -1, "mutual"),
    "acquires": Nature(
        r"acquir(e|es|ed|ing)|acquisition of|buy(s|ing)?|bought|purchase of|takeover of", 0
    ),
    "partners_with": Nature(
        r"(agreement|deal|partnership|alliance|partnered|agreed) with", 1, "mutual"
    ),
    "supports": Nature(r"support(s|ed)?|back(s|ed)|endors(es|ed)|fund(s|ed)|prais(es|ed)", 1),
    "decides_on": Nature(r"investigat\w+|regulat(es|ed)|review(s|ing)|approv(e|es|ed)|oversees", 0),
    "disagrees_with": Nature(r"disagree[sd]? with", -1, "mutual"),
}
_DENIAL = re.compile(
    r"\b(not?|never|whether|if|that|refus\w+|den(y|ie[sd])|fail\w*|declin\w+|urg\w+|may|might|could|should|would)\b|n['’]t\b"
)
_LAG = re.compile(r"\b(?:within|takes?|lags? of|after) (?:\w+ ){0,3}(days|weeks|months|years)\b")


class Tie(NamedTuple):
    source: str
    kind: RelationKind
    target: str
    claim_id: str


def ties_by_wording(actors: Sequence[Actor], research: Research) -> Iterator[Tie]:
    """One actor, a telling verb and another, close together in a sentence."""
    for claim in research.accepted.values():
        present = [actor for actor in actors if takes_part(actor, claim, research)]
        for one, other in permutations(present, 2):
            for kind in _kinds(one, other, claim, research):
                yield Tie(one.actor_id, kind, other.actor_id, claim.claim_id)


def ties_of_disagreement(research: Research) -> Iterator[Tie]:
    for found in research.standing_contradictions:
        voices = [research.speakers_of(research.accepted[claim_id]) for claim_id in found.claim_ids]
        if found.between_actors and all(voices):
            one, other = sorted(speakers[0] for speakers in voices)
            yield from (Tie(one, "disagrees_with", other, claim_id) for claim_id in found.claim_ids)


def takes_part(actor: Actor, claim: Claim, research: Research) -> bool:
    return actor.actor_id in research.speakers_of(claim) or bool(
        name_pattern(actor).search(claim.text)
    )


def is_possible(kind: RelationKind, target: Actor) -> bool:
    return target.kind == "organization" or kind not in ("member_of", "acquires")


def relationships_from(ties: Iterable[Tie], research: Research) -> tuple[Relationship, ...]:
    grounds: dict[tuple[str, RelationKind, str], dict[Claim, None]] = defaultdict(dict)
    for source, kind, target, claim_id in ties:
        if NATURES[kind].polarity == "mutual":
            source, target = sorted([source, target])
        grounds[source, kind, target][research.accepted[claim_id]] = None
    return tuple(_described(*ends, list(claims), research) for ends, claims in grounds.items())


def _kinds(one: Actor, other: Actor, claim: Claim, research: Research) -> Iterator[RelationKind]:
    subject = (
        self_pattern(one) if one.actor_id in research.speakers_of(claim) else name_pattern(one)
    )
    for sentence in sentences_of(claim.text):
        for start in subject.finditer(sentence):
            end = name_pattern(other).search(sentence, start.end())
            between = sentence[start.end() : end.start()] if end else ""
            is_doubted = _DENIAL.search(between) or re.search(
                r"\b(den(y|ie[sd])|false|if|whether)\b", sentence[: start.start()], re.I
            )
            is_owner = end and sentence.startswith(("'s", "’s"), end.end())  # "backed Lee's rival"
            if len(between.split()) <= MOST_WORDS_BETWEEN and not (is_doubted or is_owner):
                # The verb must lead straight to the other, which rules out a passive's "by".
                yield from (
                    k for k, n in NATURES.items() if re.search(rf"\b({n.verbs})( the)? $", between)
                )


def _described(
    source: str, kind: RelationKind, target: str, claims: list[Claim], research: Research
) -> Relationship:
    sources, nature = {research.source_of(claim) for claim in claims}, NATURES[kind]
    ends = [
        found.day
        for c in claims
        for found in dates_in(c.text, c.published)
        if found.follows == "until"
    ]
    lag: list[Lag] = [unit for claim in claims for unit in _LAG.findall(claim.text)]
    return Relationship(
        source=source,
        kind=kind,
        target=target,
        claim_ids=tuple(claim.claim_id for claim in claims),
        valence=("negative", "neutral", "positive")[nature.sign + 1],
        polarity=nature.polarity,
        sign=nature.sign,
        strength=round(min(len(sources) / FULL_STRENGTH_SOURCES, 1), 2),
        grade=min(found.tier for found in sources),
        since=min(filter(None, (claim.published for claim in claims)), default=None),
        until=max(ends, default=None),
        lag=next(iter(lag), None),
    )
