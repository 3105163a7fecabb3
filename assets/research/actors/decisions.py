"""Adds and drops actors as the user decided."""

import re
from collections.abc import Callable

from assets.research.actors.names import actor_id
from assets.research.passage_index import PassageIndex
from schemas.actors import LAST_PRINCIPAL_TIER, Member
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.ledgers import Decision, Decisions
from schemas.research import Evidence, Passage

PASSAGES_PER_ADDED_ACTOR = 3


def chosen_cast(
    find_cast: Callable[[list[Passage]], list[Member]],
    index: PassageIndex,
    evidence: Evidence,
    decisions: Decisions,
) -> tuple[list[Member], list[Passage], list[Disclosure]]:
    """The cast as decided, the new passages that name added actors, and the disclosures."""
    latest, known = decisions.latest.values(), {p.evidence_id for p in evidence.passages}
    added = {d.subject: _passages_naming(d.subject, index) for d in latest if d.status == "added"}
    dropped = [decision.subject for decision in latest if decision.status == "dropped"]
    new = {p.evidence_id: p for own in added.values() for p in own if p.evidence_id not in known}
    cast = find_cast([*evidence.passages, *new.values()])
    members = [m for m in cast if not any(_has_name(m, name) for name in dropped)]
    for name, own in added.items():
        if any(_has_name(member, name) for member in members):
            members = [_promoted(m) if _has_name(m, name) else m for m in members]
        elif own:
            members.append(_new_member(name, own))
    notes = [_note(decision, added.get(decision.subject) == []) for decision in latest]
    return sorted(members, key=lambda member: member.tier), [*new.values()], notes


def _passages_naming(name: str, index: PassageIndex) -> list[Passage]:
    pattern = re.compile(rf"\b{re.escape(name)}\b")
    naming = [p for p, speaker in index.speakers.items() if pattern.search(f"{speaker}: {p.text}")]
    naming.sort(key=lambda passage: -index.relevance[passage])
    return [index.as_passage(passage) for passage in naming[:PASSAGES_PER_ADDED_ACTOR]]


def _has_name(member: Member, name: str) -> bool:
    is_surname = member.kind == "person" and member.name.endswith(f" {name}")
    return is_surname or name in (member.name, *member.aliases)


def _promoted(member: Member) -> Member:
    tier = min(member.tier, LAST_PRINCIPAL_TIER)
    return member.model_copy(update={"tier": tier, "is_chosen": True})


def _new_member(name: str, passages: list[Passage]) -> Member:
    return Member(
        actor_id=actor_id(name, "organization"),
        name=name,
        aliases=(),
        kind="organization",
        title=None,
        tier=LAST_PRINCIPAL_TIER,
        is_chosen=True,
        own=(),
        mentions=tuple(passage.evidence_id for passage in passages),
    )


def _note(decision: Decision, is_unnamed: bool) -> Disclosure:
    code = "unquoted_actor_decided" if is_unnamed else "actor_decided"
    reason = decision.reason.rstrip(".")
    return disclosure(code, status=decision.status, actor=decision.subject, reason=reason)
