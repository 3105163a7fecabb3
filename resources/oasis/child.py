"""The child's entry point: checks the config's digest, then runs the rounds it is sent."""

import asyncio
import gc
import json
import logging
import random
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

from dagster_pipes import PipesContext, open_dagster_pipes

from schemas.base import sha256
from schemas.simulation import PLATFORMS, Action, Decision, SimulationConfig

# OASIS imports these for recommenders, databases and tools that we do not use, and they are slow.
UNUSED_BY_OASIS = (
    *("torch", "transformers", "sentence_transformers", "neo4j", "pandas"),
    *("sklearn", "sklearn.feature_extraction.text", "sklearn.metrics.pairwise"),
)
DRAWING_LIBRARIES = ("matplotlib", "cairocffi")  # igraph loads them if it can


def read_sealed(path: Path, seal: str) -> SimulationConfig:
    data = path.read_bytes()
    if sha256(data) != seal:
        raise ValueError("the simulation config does not match its seal")
    return SimulationConfig.model_validate_json(data)


async def serve(config: SimulationConfig, parent: Connection, pipes: PipesContext) -> None:
    sys.modules.update({name: MagicMock() for name in UNUSED_BY_OASIS})
    sys.modules.update(dict.fromkeys(DRAWING_LIBRARIES))  # type: ignore[arg-type]
    from resources.oasis.platforms import SimulatedSite  # slow, and pointless if the seal is broken

    def exchange(reply: object) -> Any:
        parent.send_bytes(json.dumps(reply, default=lambda r: r.model_dump(mode="json")).encode())
        return json.loads(parent.recv_bytes())

    logging.disable(logging.INFO)  # OASIS logs every feed
    sites = {platform: await SimulatedSite.open(platform, config) for platform in PLATFORMS}
    for done in map(Action.model_validate, json.loads(parent.recv_bytes())):
        await sites[done.platform].perform(done)
    number = exchange({platform: site.role_digests() for platform, site in sites.items()})
    while number:
        # Everyone looks before anyone acts, and acts in a fixed order, so a seed gives one trace.
        random.seed(f"{config.seed} {number}")
        turns = [turn for site in sites.values() for turn in await site.turns(number)]
        decided = zip(turns, map(Decision.model_validate, exchange(turns)), strict=True)
        actions = [await sites[turn.platform].act(turn, decision) for turn, decision in decided]
        pipes.log.info(f"Round {number} of {len(config.rounds)} is done")
        number = exchange(actions)
    for site in sites.values():
        await site.env.close()


if __name__ == "__main__":
    gc.set_threshold(100_000)  # the imports make many objects, and little garbage
    with open_dagster_pipes() as context:
        sealed = read_sealed(Path("config.json"), context.get_extra("seal"))
        asyncio.run(serve(sealed, Connection(int(sys.argv[1])), context))
    gc.freeze()  # so that it exits without a last collection
