"""Lays the horizon out as calendar rounds, each with the events that fall in it."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from schemas.forecast import Scenarios
from schemas.forks import ForkOverlay
from schemas.intake import Question, SimulationSettings
from schemas.ledgers import Research
from schemas.simulation import ActorCast, ActorRoles, News, Round, SimulationConfig
from schemas.synthesis import Facts

RESEARCHED_NEWS = 2  # in a round, so that prompts keep their size


@dataclass(frozen=True)
class Design:
    question: Question
    scenarios: Scenarios
    research_facts: Facts
    fork_overlay: ForkOverlay
    actor_cast: ActorCast
    actor_roles: ActorRoles
    simulation_settings: SimulationSettings


def configure(design: Design, research: Research) -> SimulationConfig:
    if design.actor_roles.not_run:
        return SimulationConfig(not_run=design.actor_roles.not_run)
    settings, as_of = design.simulation_settings, design.question.as_of
    researched = [
        (event.day, News(text=event.words, claim_id=event.claim_id))
        for event in design.research_facts.timeline
        if event.day > as_of and not research.is_private(research.accepted[event.claim_id])
    ]
    supposed = [(e.day, News(text=e.text, claim_id=None)) for e in design.fork_overlay.events]
    rounds = []
    for number, (first, last) in enumerate(
        periods(as_of, design.scenarios.resolves, settings.rounds), 1
    ):
        news = [item for day, item in researched if first <= day <= last][:RESEARCHED_NEWS]
        news += [item for day, item in supposed if first <= day <= last]
        researched, supposed = ([e for e in left if e[0] > last] for left in (researched, supposed))
        rounds.append(Round(number=number, day=first, last_day=last, news=tuple(news)))
    return SimulationConfig(
        seeds=tuple(range(settings.seed, settings.seed + settings.seeds)),
        topic=design.question.text,
        scenarios=design.scenarios.names,
        cast_digest=design.actor_cast.digest,
        roles_digest=design.actor_roles.digest,
        roles=design.actor_roles.roles,
        rounds=tuple(rounds),
    )


def periods(first: date, last: date, rounds: int) -> list[tuple[date, date]]:
    """Of equal length, to the day. With more rounds than days, some share one."""
    days = (last - first).days + 1
    starts = [first + timedelta(days=days * step // rounds) for step in range(rounds + 1)]
    return [(start, max(start, after - timedelta(days=1))) for start, after in pairwise(starts)]
