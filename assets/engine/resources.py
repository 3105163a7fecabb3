"""What an asset may use besides its inputs. It takes a parameter with one of these names."""

from collections.abc import Callable
from typing import NamedTuple

from assets.engine.run_context import RunContext, Tally
from resources.config import Config
from resources.encoders import Encoders
from resources.graph.servers import Graphs
from resources.llm.chat_models import ChatModels
from resources.oasis.runner import Oasis
from resources.storage.key_folder import KeyFolder
from resources.storage.store import Store
from resources.web.client import Web
from schemas.intake import Registration


class Resource(NamedTuple):
    kind: type
    description: str
    of: Callable[[RunContext], object]


# One of each serves a whole run. Each is a Dagster resource, so the UI shows who uses it.
RESOURCES = {
    "config": Resource(Config, "The settings of this machine.", lambda run: run.config),
    "encoders": Resource(
        Encoders, "The local models that embed, rank and check.", lambda run: run.encoders
    ),
    "graphs": Resource(Graphs, "FalkorDB.", lambda run: run.graphs),
    "key_folder": Resource(KeyFolder, "The key's records in the home.", lambda run: run.key_folder),
    "registration": Resource(
        Registration, "The question and its settings.", lambda run: run.registration
    ),
    "store": Resource(Store, "Objects and cached results, by content.", lambda run: run.store),
    "tally": Resource(Tally, "What the run has built and spent.", lambda run: run.tally),
    "web": Resource(Web, "Search services and pages, cached.", lambda run: run.web),
}
# These are made for each build: its calls are charged to its asset, and its child process
# reports to its step.
BUILD_RESOURCES = {"models": ChatModels, "oasis": Oasis, "checkpoint_scope": str}
RESOURCE_TYPES = {name: resource.kind for name, resource in RESOURCES.items()} | BUILD_RESOURCES
