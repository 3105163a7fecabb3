"""Everything outside that one run of one key may use."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

from resources.config import Config
from resources.encoders import Encoders
from resources.graph.servers import Graphs
from resources.llm.gateway import Gateway
from resources.runtime.progress import log
from resources.storage.caps import standing_cap
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from resources.storage.signatures import Signatures
from resources.storage.store import Store
from resources.web.client import Web
from schemas.builds import Build, Usage
from schemas.intake import Registration
from schemas.tickets import Cap


@dataclass
class Tally:
    """What one run has done so far."""

    built: list[str] = field(default_factory=list)
    reused: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))


class RunContext:
    """An asset asks for one of these attributes by naming a parameter after it."""

    def __init__(self, gateway: Gateway, key: str, area: str = "keys") -> None:
        self.gateway = gateway
        self.config: Config = gateway.config
        home = Home(self.config.home)
        self.key_folder: KeyFolder = replace(KeyFolder(home, key), area=area)
        self.store: Store = home.store
        self.graphs = Graphs(home, self.config.graph_address)
        self.encoders = Encoders(self.store)
        self.web = Web(self.config)
        self.tally = Tally()
        self.cap: Cap | None = None

    @cached_property
    def registration(self) -> Registration:
        """Read once, so that every step of a run sees the same settings."""
        return self.key_folder.registration()

    @cached_property
    def inherited(self) -> dict[str, Build]:
        return fork.inherited if (fork := self.key_folder.fork()) else {}

    @contextmanager
    def running(self) -> Iterator["RunContext"]:
        docs = (
            self.key_folder.registration().settings.docs
        )  # an unknown key must not get a folder for its lock
        with self.key_folder.running(), self.key_folder.home.in_use():
            self.key_folder.begin_run()
            self.key_folder.note_inputs(Signatures().of_inputs(self.key_folder, docs))
            if self.config.sends_calls:
                self.cap = standing_cap(self.key_folder, self.gateway.cap)
            if self.cap and self.cap.budget != self.gateway.budget:
                log.info(
                    "%s stays under %s, which it was asked with", self.key_folder.key, self.cap
                )
            yield self
