"""Builds the simulation's configuration: the calendar as rounds, each with the news in it."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from schemas.forecast import Scenarios
from schemas.forks import ForkOverlay
from schemas.intake import Question, SimulationSettings
from schemas.ledgers import Research
from schemas.simulation import ActorCast, ActorRoles, News, Round, SimulationConfig
from schemas.synthesis import Facts

MAX_RESEARCHED_NEWS = 2  # in a round, so that prompts keep their size


@dataclass(frozen=True)
class SimulationInputs:
    question: Question
    scenarios: Scenarios
    research_facts: Facts
    fork_overlay: ForkOverlay
    actor_cast: ActorCast
    actor_roles: ActorRoles
    simulation_settings: SimulationSettings


def build_config(inputs: SimulationInputs, research: Research) -> SimulationConfig:
    if inputs.actor_roles.not_run:
        return SimulationConfig(not_run=inputs.actor_roles.not_run)
    settings, as_of = inputs.simulation_settings, inputs.question.as_of
    researched = [
        (event.day, News(text=event.words, claim_id=event.claim_id))
        for event in inputs.research_facts.timeline
        if event.day > as_of and not research.is_private(research.accepted[event.claim_id])
    ]
    supposed = [(e.day, News(text=e.text, claim_id=None)) for e in inputs.fork_overlay.events]
    rounds = []
    calendar = periods(as_of, inputs.scenarios.resolves, settings.rounds)
    for number, (first, last) in enumerate(calendar, start=1):
        news = [item for day, item in researched if first <= day <= last][:MAX_RESEARCHED_NEWS]
        news += [item for day, item in supposed if first <= day <= last]
        researched, supposed = ([e for e in left if e[0] > last] for left in (researched, supposed))
        rounds.append(Round(number=number, day=first, last_day=last, news=tuple(news)))
    return SimulationConfig(
        seeds=tuple(range(settings.seed, settings.seed + settings.seeds)),
        topic=inputs.question.text,
        scenarios=inputs.scenarios.names,
        cast_digest=inputs.actor_cast.digest,
        roles_digest=inputs.actor_roles.digest,
        roles=inputs.actor_roles.roles,
        rounds=tuple(rounds),
    )


def periods(first: date, last: date, rounds: int) -> list[tuple[date, date]]:
    """Splits the days into equal periods. With more rounds than days, some share a day."""
    days = (last - first).days + 1
    starts = [first + timedelta(days=days * step // rounds) for step in range(rounds + 1)]
    return [(start, max(start, after - timedelta(days=1))) for start, after in pairwise(starts)]
