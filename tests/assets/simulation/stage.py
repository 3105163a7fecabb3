"""A simulation on real OASIS, without the research before it."""

from datetime import date

import dagster as dg

from assets.simulation.rounds import Checkpoints
from assets.simulation.runs import simulate
from assets.simulation.schedule import periods
from resources.encoders import Encoders
from resources.oasis.runner import Oasis
from resources.storage.home import Home
from schemas.simulation import Role, Round, SimulationConfig

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def council(actors=4, rounds=3, **fields):
    statements = [
        f"Ward {n} stands to {('gain', 'lose')[n % 2]} by the plan." for n in range(actors)
    ]
    roles = [
        Role(
            actor_id=f"act_{n}",
            name=f"Ward {n}",
            claim_ids=(),
            statements=(said,),
            in_own_words=True,
            system_message=f"You speak for Ward {n}.\n- (undated) {said}",
        )
        for n, said in enumerate(statements)
    ]
    days = enumerate(periods(date(2024, 1, 1), date(2024, 1, rounds), rounds), start=1)
    calendar = [Round(number=n, day=first, last_day=last) for n, (first, last) in days]
    topic = {"topic": "Will the plan pass?", "scenarios": ("yes", "no")}
    return SimulationConfig(roles=roles, rounds=calendar, **topic | fields)


def play(config, chat):
    store, ends = Home(chat.gateway.config.home).store, []

    @dg.asset
    def played(context):
        try:
            checkpoints = Checkpoints(store, "1", is_replay=False)
            ends.append(simulate(config, chat, Encoders(store), Oasis(context), checkpoints))
        except Exception as error:
            ends.append(error)
        return dg.MaterializeResult()

    dg.materialize([played], run_config=QUIET)
    if isinstance(ends[0], Exception):
        raise ends[0]
    return ends[0]
