"""Everything outside that one run of one key may use."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

from resources.caps import standing_cap
from resources.config import Config
from resources.graph.servers import Graphs
from resources.home import Home
from resources.models.gateway import Gateway
from resources.models.readers import Readers
from resources.progress import log
from resources.signatures import Signatures
from resources.slot import Slot
from resources.store import Store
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


class Workbench:
    """An asset asks for one of these attributes by naming a parameter after it."""

    def __init__(self, gateway: Gateway, key: str, shelf: str = "keys") -> None:
        self.gateway = gateway
        self.config: Config = gateway.config
        home = Home(self.config.home)
        self.slot: Slot = replace(home.slot(key), shelf=shelf)
        self.store: Store = home.store
        self.graphs = Graphs(home, self.config.graph_address)
        self.readers = Readers(self.store)
        self.web = Web(self.config)
        self.tally = Tally()
        self.cap: Cap | None = None

    @cached_property
    def registration(self) -> Registration:
        """Read once, so that every step of a run sees the same settings."""
        return self.slot.registration()

    @cached_property
    def inherited(self) -> dict[str, Build]:
        return fork.inherited if (fork := self.slot.fork()) else {}

    @contextmanager
    def running(self) -> Iterator["Workbench"]:
        docs = (
            self.slot.registration().settings.docs
        )  # an unknown key must not get a folder for its lock
        with self.slot.running(), self.slot.home.in_use():
            self.slot.begin_run()
            self.slot.note_inputs(Signatures().of_inputs(self.slot, docs))
            if self.config.sends_calls:
                self.cap = standing_cap(self.slot, self.gateway.cap)
            if self.cap and self.cap.budget != self.gateway.budget:
                log.info("%s stays under %s, which it was asked with", self.slot.key, self.cap)
            yield self
