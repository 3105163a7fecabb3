"""Finds the relationships between actors. Each rests on claims that involve both."""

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

MAX_WORDS_BETWEEN = 10
FULL_STRENGTH_SOURCES = 3


class RelationRule(NamedTuple):
    verbs: str
    sign: Literal[-1, 0, 1]
    polarity: Literal["directed", "mutual"] = "directed"


RULES: dict[RelationKind, RelationRule] = {
    "member_of": RelationRule(
        r"(member|head|chair\w*|chief( \w+)?|president|leader|colleagues) (of|on|at)", 0
    ),
    "opposes": RelationRule(
        r"oppos(es|ed|e)|block(s|ed)?|sue[sd]?|criticis\w+|criticiz\w+|challeng(es|ed)|reject(s|ed)",
        -1,
    ),
    "competes_with": RelationRule(r"competes? with|rival of", -1, "mutual"),
    "acquires": RelationRule(
        r"acquir(e|es|ed|ing)|acquisition of|buy(s|ing)?|bought|purchase of|takeover of", 0
    ),
    "partners_with": RelationRule(
        r"(agreement|deal|partnership|alliance|partnered|agreed) with", 1, "mutual"
    ),
    "supports": RelationRule(r"support(s|ed)?|back(s|ed)|endors(es|ed)|fund(s|ed)|prais(es|ed)", 1),
    "decides_on": RelationRule(
        r"investigat\w+|regulat(es|ed)|review(s|ing)|approv(e|es|ed)|oversees", 0
    ),
    "disagrees_with": RelationRule(r"disagree[sd]? with", -1, "mutual"),
}
_DENIAL = re.compile(
    r"\b(not?|never|whether|if|that|refus\w+|den(y|ie[sd])|fail\w*|declin\w+|urg\w+|may|might|could|should|would)\b|n['’]t\b"
)
_DOUBT = re.compile(r"\b(den(y|ie[sd])|false|if|whether)\b", re.IGNORECASE)
_LAG = re.compile(r"\b(?:within|takes?|lags? of|after) (?:\w+ ){0,3}(days|weeks|months|years)\b")


class StatedRelation(NamedTuple):
    """One claim's statement of a relation between two actors, by their ids."""

    source: str
    kind: RelationKind
    target: str
    claim_id: str


def relations_by_wording(actors: Sequence[Actor], research: Research) -> Iterator[StatedRelation]:
    """The relations shown by one actor, a verb from RULES and another, close in a sentence."""
    for claim in research.accepted.values():
        present = [actor for actor in actors if is_involved(actor, claim, research)]
        for one, other in permutations(present, 2):
            pattern = self_pattern if one.actor_id in research.speakers_of(claim) else name_pattern
            for kind in _kinds_stated(pattern(one), other, claim.text):
                yield StatedRelation(one.actor_id, kind, other.actor_id, claim.claim_id)


def disagreements(research: Research) -> Iterator[StatedRelation]:
    """A relation for each two actors whose statements contradict each other."""
    for contradiction in research.standing_contradictions:
        claim_ids = contradiction.claim_ids
        speaker_ids = [research.speakers_of(claim) for claim in research.cited(claim_ids)]
        if contradiction.between_actors and all(speaker_ids):
            one, other = sorted(speakers[0] for speakers in speaker_ids)
            yield from (StatedRelation(one, "disagrees_with", other, c) for c in claim_ids)


def is_involved(actor: Actor, claim: Claim, research: Research) -> bool:
    """Whether the actor said the claim or is named in it."""
    is_speaker = actor.actor_id in research.speakers_of(claim)
    return is_speaker or bool(name_pattern(actor).search(claim.text))


def is_possible(kind: RelationKind, target: Actor) -> bool:
    return target.kind == "organization" or kind not in ("member_of", "acquires")


def relationships_from(stated: Iterable[StatedRelation], research: Research) -> list[Relationship]:
    """Merges the statements of each relation into one Relationship."""
    claims_of: dict[tuple[str, RelationKind, str], dict[Claim, None]] = defaultdict(dict)
    for source, kind, target, claim_id in stated:
        if RULES[kind].polarity == "mutual":
            source, target = sorted([source, target])
        claims_of[source, kind, target][research.accepted[claim_id]] = None
    return [_relationship(*ends, list(claims), research) for ends, claims in claims_of.items()]


def _kinds_stated(subject: re.Pattern[str], target: Actor, text: str) -> Iterator[RelationKind]:
    for sentence in sentences_of(text):
        for start in subject.finditer(sentence):
            end = name_pattern(target).search(sentence, start.end())
            between = sentence[start.end() : end.start()] if end else ""
            is_doubted = _DENIAL.search(between) or _DOUBT.search(sentence[: start.start()])
            is_owner = end and sentence.startswith(("'s", "’s"), end.end())  # "backed Lee's rival"
            if len(between.split()) <= MAX_WORDS_BETWEEN and not (is_doubted or is_owner):
                # The verb must lead straight to the target, which rules out a passive's "by".
                for kind, rule in RULES.items():
                    if re.search(rf"\b({rule.verbs})( the)? $", between):
                        yield kind


def _relationship(
    source: str, kind: RelationKind, target: str, claims: list[Claim], research: Research
) -> Relationship:
    sources, rule = {research.source_of(claim) for claim in claims}, RULES[kind]
    dates = [found for claim in claims for found in dates_in(claim.text, claim.published)]
    lag: list[Lag] = [unit for claim in claims for unit in _LAG.findall(claim.text)]
    return Relationship(
        source=source,
        kind=kind,
        target=target,
        claim_ids=tuple(claim.claim_id for claim in claims),
        valence=("negative", "neutral", "positive")[rule.sign + 1],
        polarity=rule.polarity,
        sign=rule.sign,
        strength=round(min(len(sources) / FULL_STRENGTH_SOURCES, 1), 2),
        grade=min(found.tier for found in sources),
        since=min(filter(None, (claim.published for claim in claims)), default=None),
        until=max((found.day for found in dates if found.follows == "until"), default=None),
        lag=next(iter(lag), None),
    )
