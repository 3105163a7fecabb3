"""Gathers what the research found into the task that a forecaster is given."""

from collections.abc import Iterator
from functools import partial

from assets.forecast.task import ActorNote, Task
from resources.encoders import Encoders
from resources.text.plain import plain
from schemas.actors import ActorDossier, Dimension
from schemas.forecast import Scenarios
from schemas.intake import Question
from schemas.ledgers import Research
from schemas.research import Claim, ResearchPlan

BRIEFED_ACTORS = 6
CLAIMS_PER_ACTOR = 3
FOUND_CLAIMS = 6
TELLING_DIMENSIONS: tuple[Dimension, ...] = (
    "likely_actions",
    "red_lines",
    "decision_rights_process_triggers",
    "constraints",
)


def task_from(
    question: Question,
    scenarios: Scenarios,
    plan: ResearchPlan,
    research: Research,
    dossier: ActorDossier,
    encoders: Encoders,
) -> Task:
    accepted, by_passage = research.accepted, research.by_passage
    passages = {claim_id: research.passage_of(claim) for claim_id, claim in accepted.items()}
    quotes = {claim_id: plain(passage.quote) for claim_id, passage in passages.items()}
    actors = tuple(_actor_notes(dossier, research))
    briefed = {*research.on_the_question, *(claim for note in actors for claim in note.claims)}
    reserve = [claim for claim in accepted.values() if claim not in briefed]
    unanswered = research.evidence.unanswered
    return Task(
        question,
        scenarios,
        research.on_the_question,
        private_claim_ids=frozenset(
            c for c, claim in accepted.items() if research.is_private(claim)
        ),
        quotes=quotes,
        titles={c: " ".join(research.source_of(one).title.split()) for c, one in accepted.items()},
        superseded=frozenset(c for c, p in passages.items() if p.superseded_by in by_passage),
        figures=tuple((f, by_passage.get(f.evidence_id or "")) for f in research.figures),
        gaps=tuple(k.text for k in plan.every_question if k.key_question_id in unanswered),
        actors=actors,
        search=partial(_search, reserve, quotes, encoders),
        encoders=encoders,
    )


def _actor_notes(dossier: ActorDossier, research: Research) -> Iterator[ActorNote]:
    for actor in dossier.principals[:BRIEFED_ACTORS]:
        cells = (actor.dimensions.get(name) for name in TELLING_DIMENSIONS)
        found = [*actor.position_claim_ids, *(c.claim_id for c in cells if c and c.claim_id)]
        claims = research.cited(list(dict.fromkeys(found))[:CLAIMS_PER_ACTOR])
        yield ActorNote(actor, tuple(claims))


def _search(
    reserve: list[Claim], quotes: dict[str, str], encoders: Encoders, query: str
) -> list[Claim]:
    """The claims outside the brief that best answer the query, by the reranker."""
    scores = dict(
        zip(reserve, encoders.rank(query, [quotes[c.claim_id] for c in reserve]), strict=True)
    )
    return sorted(reserve, key=scores.__getitem__, reverse=True)[:FOUND_CLAIMS]
