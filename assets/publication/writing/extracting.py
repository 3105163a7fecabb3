"""Chooses the passages of each section. With no capable model, they are the whole of its text."""

from collections.abc import Iterable
from datetime import date

from assets.publication.writing.subject import Subject
from schemas.prose import Section, SectionRole, quoting

MOST_ON_A_SIDE = 5
MOST_IN_A_SECTION = 3


def sides(subject: Subject) -> dict[SectionRole, list[str]]:
    """The claims for the likeliest outcome and against it, those that counted most first."""
    forecast, leans = subject.forecast, subject.leans
    leader = forecast.ranked[0].name
    looks_ahead = {q.key_question_id for q in subject.research_plan.every_question if q.looks_ahead}

    def side(is_for: bool) -> list[str]:
        leaning = [
            claim_id
            for claim_id in dict.fromkeys([*forecast.drivers, *leans])
            if claim_id in leans and (leader in leans[claim_id]) == is_for
        ]
        # A record of what has happened reads better as detail, if the side can spare it.
        ahead = [c for c in leaning if subject.accepted[c].key_question_id in looks_ahead]
        return _newest_first((ahead if len(ahead) > 1 else leaning)[:MOST_ON_A_SIDE], subject)

    return {"drivers": side(is_for=True), "against": side(is_for=False)}


def details(subject: Subject, taken: Iterable[str]) -> list[Section]:
    """One for each key question that has passages left."""
    used = {subject.grounds[claim_id].quote for claim_id in taken}
    free = [
        claim
        for claim in subject.on_the_question
        if subject.grounds[claim.claim_id].quote not in used
    ]
    sections = []
    for asked in subject.research_plan.every_question:
        own = [c.claim_id for c in free if c.key_question_id == asked.key_question_id]
        shown = _newest_first(own[:MOST_IN_A_SECTION], subject)
        sections += [quoted_section("detail", asked.text, shown)] * bool(shown)
    return sections


def quoted_section(role: SectionRole, title: str, claim_ids: Iterable[str]) -> Section:
    return Section(role=role, title=title, statements=tuple(map(quoting, claim_ids)))


def _newest_first(claim_ids: list[str], subject: Subject) -> list[str]:
    return sorted(claim_ids, key=lambda c: subject.accepted[c].published or date.min, reverse=True)
