"""Finds the relationships between actors. Each rests on claims that involve both."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from assets.common.zero_shot import entailment
from assets.research.actors.references import name_pattern
from resources.encoders import Encoders
from resources.text.dates import dates_in
from resources.text.plain import plain
from resources.text.sentences import sentences_of
from schemas.actors import Identity, Lag, PassageRelation, RelationKind, Relationship
from schemas.ledgers import Research
from schemas.research import Claim, Passage

MAX_TESTED_PAIRS = 10
MIN_ENTAILMENT = 0.97
FULL_STRENGTH_SOURCES = 3


class RelationRule(NamedTuple):
    hypothesis: str | None  # what a sentence that states it would entail
    sign: Literal[-1, 0, 1]
    polarity: Literal["directed", "mutual"] = "directed"


RULES: dict[RelationKind, RelationRule] = {
    "member_of": RelationRule("{} works for {}.", 0),
    "opposes": RelationRule("{} opposes {}.", -1),
    "competes_with": RelationRule("{} competes with {}.", -1, "mutual"),
    "acquires": RelationRule("{} agreed to buy {}.", 0),
    "partners_with": RelationRule("{} has signed an agreement with {}.", 1, "mutual"),
    "supports": RelationRule("{} supports {}.", 1),
    "decides_on": RelationRule("{} is investigating {}.", 0),
    "disagrees_with": RelationRule(None, -1, "mutual"),  # it follows from a contradiction
}
_LAG = re.compile(r"\b(?:within|takes?|lags? of|after) (?:\w+ ){0,3}(days|weeks|months|years)\b")


class NamedPair(NamedTuple):
    """Two actors in a sentence, with the names that it calls them by."""

    evidence_id: str
    sentence: str
    source: Identity
    target: Identity
    names: tuple[str, str]


class StatedRelation(NamedTuple):
    """One claim's statement of a relation between two actors, by their ids."""

    source: str
    kind: RelationKind
    target: str
    claim_id: str


def relations_by_nli(
    actors: Sequence[Identity], passages: Iterable[Passage], encoders: Encoders
) -> Iterator[PassageRelation]:
    """For each two actors in a sentence, the relation that it most surely entails, if any.

    A mutual one must be entailed both ways round.
    """
    for evidence_id, sentence, one, other, names in _pairs(actors, passages):
        hypotheses = {
            kind: rule.hypothesis.format(*names)
            for kind, rule in RULES.items()
            if rule.hypothesis and _is_plausible(one, kind, other)
        }
        scores = entailment([(sentence, text) for text in hypotheses.values()], encoders)
        score, kind = max(zip(scores, hypotheses, strict=True))
        rule = RULES[kind]
        if score >= MIN_ENTAILMENT and rule.hypothesis and rule.polarity == "mutual":
            (score,) = entailment([(sentence, rule.hypothesis.format(*names[::-1]))], encoders)
        if score >= MIN_ENTAILMENT:
            yield PassageRelation(
                source=one.actor_id, kind=kind, target=other.actor_id, evidence_id=evidence_id
            )


def disagreements(research: Research) -> Iterator[StatedRelation]:
    """A relation for each two actors whose statements contradict each other."""
    for contradiction in research.standing_contradictions:
        claim_ids = contradiction.claim_ids
        speaker_ids = [research.speakers_of(claim) for claim in research.cited(claim_ids)]
        if contradiction.between_actors and all(speaker_ids):
            one, other = sorted(speakers[0] for speakers in speaker_ids)
            yield from (StatedRelation(one, "disagrees_with", other, c) for c in claim_ids)


def is_involved(actor: Identity, claim: Claim, research: Research) -> bool:
    """Whether the actor said the claim or is named in it."""
    is_speaker = actor.actor_id in research.speakers_of(claim)
    return is_speaker or bool(name_pattern(actor).search(claim.text))


def is_possible(source: Identity, kind: RelationKind, target: Identity) -> bool:
    needs_organization = kind in ("member_of", "acquires")
    return source != target and (target.kind == "organization" or not needs_organization)


def relationships_from(stated: Iterable[StatedRelation], research: Research) -> list[Relationship]:
    """Merges the statements of each relation into one Relationship."""
    claims_of: dict[tuple[str, RelationKind, str], dict[Claim, None]] = defaultdict(dict)
    for source, kind, target, claim_id in stated:
        if RULES[kind].polarity == "mutual":
            source, target = sorted([source, target])
        claims_of[source, kind, target][research.accepted[claim_id]] = None
    return [_relationship(*ends, list(claims), research) for ends, claims in claims_of.items()]


def _is_plausible(source: Identity, kind: RelationKind, target: Identity) -> bool:
    """The NLI model takes almost any two bodies for member and group, so only a person is one."""
    return is_possible(source, kind, target) and (kind != "member_of" or source.kind == "person")


def _pairs(actors: Sequence[Identity], passages: Iterable[Passage]) -> list[NamedPair]:
    """Actors who are named one after the other in a sentence, the main and closest first."""
    patterns = [(actor, name_pattern(actor)) for actor in actors]
    found = []
    for passage in passages:
        for sentence in sentences_of(plain(passage.quote)):
            named = [(a, match) for a, pattern in patterns if (match := pattern.search(sentence))]
            named.sort(key=lambda item: item[1].start())
            for (one, first), (other, second) in pairwise(named):
                is_owner = sentence.startswith(("'s", "’s"), second.end())  # "backed Lee's rival"
                if (distance := second.start() - first.end()) > 2 and not is_owner:
                    pair = NamedPair(
                        passage.evidence_id, sentence, one, other, (first[0], second[0])
                    )
                    found.append((one.tier + other.tier, distance, pair))
    seen: Counter[tuple[str, str]] = Counter()
    turns = []  # every two actors have their first sentence tested before any have a second
    for _, _, pair in sorted(found, key=lambda item: item[:2]):
        ends = pair.source.actor_id, pair.target.actor_id
        turns.append((seen[ends], pair))
        seen[ends] += 1
    return [pair for _, pair in sorted(turns, key=lambda turn: turn[0])[:MAX_TESTED_PAIRS]]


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
