"""Applies the user's decisions to the cast."""

import re
from dataclasses import replace

from assets.research.actors.cast import Cast, find_cast
from assets.research.passage_index import PassageIndex
from schemas.actors import LAST_PRINCIPAL_TIER, Member
from schemas.base import Disclosure, content_id
from schemas.disclosures import disclosure
from schemas.ledgers import Decision, Decisions
from schemas.research import Evidence, Passage, SourceLedger

PASSAGES_FOR_AN_ADDITION = 3


def chosen_cast(
    passage_index: PassageIndex, ledger: SourceLedger, evidence: Evidence, decisions: Decisions
) -> tuple[Cast, list[Passage], list[Disclosure]]:
    """With the passages that bring in those who were added, and what the reader must be told."""
    made, known = decisions.latest.values(), {passage.evidence_id for passage in evidence.passages}
    added = {
        one.subject: _naming(one.subject, passage_index) for one in made if one.status == "added"
    }
    brought = {
        p.evidence_id: p for own in added.values() for p in own if p.evidence_id not in known
    }
    passages = [*evidence.passages, *brought.values()]
    cast = find_cast(
        passage_index.shortlist.question,
        passages,
        ledger,
        passage_index.store,
        passage_index.encoders,
    )
    members = [
        m for m in cast.members if not any(_is(m, o.subject) for o in made if o.status == "dropped")
    ]
    for name, own in added.items():
        if any(_is(member, name) for member in members):
            members = [_promoted(m) if _is(m, name) else m for m in members]
        elif own:
            members.append(_newcomer(name, own))
    notes = [_note(one, added.get(one.subject) == []) for one in made]
    return replace(cast, members=sorted(members, key=lambda m: m.tier)), [*brought.values()], notes


def _naming(name: str, passage_index: PassageIndex) -> list[Passage]:
    pattern = re.compile(rf"\b{re.escape(name)}\b")
    naming = [
        p
        for p in passage_index.shortlist.passages
        if pattern.search(f"{passage_index.speakers[p]}: {p.text}")
    ]
    best = sorted(naming, key=lambda passage: -passage_index.relevance[passage])[
        :PASSAGES_FOR_AN_ADDITION
    ]
    return [passage.as_passage(None, passage_index.store) for passage in best]


def _is(member: Member, name: str) -> bool:
    is_surname = member.kind == "person" and member.name.endswith(f" {name}")
    return is_surname or name in (member.name, *member.aliases)


def _promoted(member: Member) -> Member:
    return member.model_copy(
        update={"tier": min(member.tier, LAST_PRINCIPAL_TIER), "is_chosen": True}
    )


def _newcomer(name: str, passages: list[Passage]) -> Member:
    return Member(
        actor_id=content_id("act", "organization", name.casefold()),
        name=name,
        aliases=(),
        kind="organization",
        title=None,
        tier=LAST_PRINCIPAL_TIER,
        is_chosen=True,
        own=(),
        mentions=tuple(passage.evidence_id for passage in passages),
    )


def _note(made: Decision, is_unnamed: bool) -> Disclosure:
    code = "unquoted_actor_decided" if is_unnamed else "actor_decided"
    return disclosure(code, status=made.status, actor=made.subject, reason=made.reason.rstrip("."))
