"""What the chat calls for one asset cost, and what the reader must be told about them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from resources.home import Slot
from resources.models.names import display_name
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

    def discard_useless_replies(self) -> None:
        """Or every later run would replay the failure that stopped this one."""
        for discard in self.on_giving_up:
            discard()
