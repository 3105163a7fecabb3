"""Tracks what one asset's chat calls cost, and the disclosures that they give rise to."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from resources.llm.errors import Unusable
from resources.llm.names import display_name
from resources.llm.origins import Origins
from resources.storage.key_folder import KeyFolder
from schemas.base import Disclosure
from schemas.builds import Charge, Usage
from schemas.tickets import Cap


@dataclass
class Account:
    key_folder: KeyFolder
    stage: str
    asset: str
    cap: Cap | None = None  # the key's own cap, which applies as well as the command's
    resumes: bool = False  # whether the key keeps its earlier replies, whichever model gave them
    usage: Usage = field(default_factory=Usage)
    demand: Usage = field(default_factory=Usage)  # like `usage`, but counting cached calls too
    on_giving_up: list[Callable[[], None]] = field(default_factory=list)
    _disclosures: set[Disclosure] = field(default_factory=set)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.key_folder, self.asset)

    @cached_property
    def predates_origins(self) -> bool:
        """Whether the key built this asset from format 1 recordings, which name no endpoint."""
        build = self.key_folder.build(self.asset) if self.resumes else None
        return bool(build and build.demand.model_calls and self.origins.began_empty)

    def charge(self, model: str, usage: Usage, *, possible: bool = False) -> None:
        with self._lock:
            self.usage += usage
            self.key_folder.record_charge(self._charge(model, usage, possible))

    def charged_if_killed(self, model: str, usage: Usage) -> AbstractContextManager[None]:
        return self.key_folder.calls_in_flight.holding(self._charge(model, usage, possible=True))

    def note_demand(self, usage: Usage) -> None:
        with self._lock:
            self.demand += usage

    def disclose(self, note: Disclosure) -> None:
        self._disclosures.add(note)

    @property
    def disclosures(self) -> tuple[Disclosure, ...]:
        return tuple(sorted(self._disclosures, key=lambda note: note.text))

    @contextmanager
    def discarding_unusable_replies(self) -> Iterator[None]:
        """Discards the cached replies behind an Unusable, or each rerun would replay it."""
        try:
            yield
        except Unusable:
            for discard in self.on_giving_up:
                discard()
            raise

    def _charge(self, model: str, usage: Usage, possible: bool) -> Charge:
        name = display_name(model)
        return Charge(
            stage=self.stage, asset=self.asset, model=name, usage=usage, possible=possible
        )
