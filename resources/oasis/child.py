"""The child's entry point: checks the config's seal, then plays its rounds."""

import asyncio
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
from schemas.simulation import PLATFORMS, Decision, SimulationConfig, Turn

# OASIS imports these for recommenders that we do not choose, which costs 8 seconds and 400 MB.
UNUSED_BY_OASIS = (
    *("torch", "transformers", "sentence_transformers"),
    *("sklearn", "sklearn.feature_extraction.text", "sklearn.metrics.pairwise"),
)


def load_config(path: Path, seal: str) -> SimulationConfig:
    data = path.read_bytes()
    if sha256(data) != seal:
        raise ValueError("the simulation config does not match its seal")
    return SimulationConfig.model_validate_json(data)


async def play(
    config: SimulationConfig, owner: "Connection[Any, Any]", pipes: PipesContext
) -> None:
    sys.modules.update({name: MagicMock() for name in UNUSED_BY_OASIS})
    from resources.oasis.platforms import Site  # slow, and pointless if the seal is broken

    logging.disable(logging.INFO)  # OASIS logs every feed
    random.seed(config.seed)
    sites = {platform: await Site.open(platform, config) for platform in PLATFORMS}
    for this_round in config.rounds:
        # Everyone looks before anyone acts, and acts in a fixed order, so a seed gives one trace.
        turns = [turn for site in sites.values() for turn in await site.turns(this_round)]
        for turn, decision in zip(turns, _ask(owner, turns), strict=True):
            action = await sites[turn.platform].act(turn, decision)
            pipes.report_custom_message(action.model_dump(mode="json"))
        pipes.log.info(f"Round {this_round.number} of {len(config.rounds)} is done")
    for site in sites.values():
        await site.close()


def _ask(owner: "Connection[Any, Any]", turns: list[Turn]) -> list[Decision]:
    owner.send_bytes(json.dumps([turn.model_dump(mode="json") for turn in turns]).encode())
    return [Decision.model_validate(decision) for decision in json.loads(owner.recv_bytes())]


if __name__ == "__main__":
    with open_dagster_pipes() as context:
        sealed = load_config(Path("config.json"), context.get_extra("seal"))
        asyncio.run(play(sealed, Connection(int(sys.argv[1])), context))
