"""What the chat calls for one asset cost, and what the reader must be told about them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from resources.models.faults import Unusable
from resources.models.names import display_name
from resources.slot import Slot
from schemas.base import Disclosure
from schemas.builds import Charge, Usage


@dataclass
class Account:
    slot: Slot
    stage: str
    asset: str
    usage: Usage = field(default_factory=Usage)
    demand: Usage = field(default_factory=Usage)  # stored calls too
    on_giving_up: list[Callable[[], None]] = field(default_factory=list)
    _notes: set[Disclosure] = field(default_factory=set)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def charge(self, model: str, usage: Usage) -> None:
        with self._lock:
            self.usage += usage
            self.slot.record_charge(
                Charge(stage=self.stage, asset=self.asset, model=display_name(model), usage=usage)
            )

    def note_demand(self, usage: Usage) -> None:
        with self._lock:
            self.demand += usage

    def disclose(self, note: Disclosure) -> None:
        self._notes.add(note)

    @property
    def disclosures(self) -> tuple[Disclosure, ...]:
        return tuple(sorted(self._notes, key=lambda note: note.text))

    @contextmanager
    def giving_up_cleanly(self) -> Iterator[None]:
        """Useless replies are discarded, or every later run would replay the failure."""
        try:
            yield
        except Unusable:
            for discard in self.on_giving_up:
                discard()
            raise
