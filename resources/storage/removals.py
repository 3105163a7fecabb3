"""Notes of the keys that were removed with their packs, which tell `clean` what to purge."""

from dataclasses import dataclass
from pathlib import Path

from resources.storage.home import Home
from resources.storage.key_folder import read_record
from schemas.removals import Removal


@dataclass(frozen=True)
class Removals:
    home: Home

    def pending(self) -> list[Removal]:
        files = sorted(self.home.removed.glob("*.json"))
        return [removal for file in files if (removal := read_record(file, Removal))]

    def note(self, removal: Removal) -> None:
        self.home.staging.write(self._file(removal), removal.to_bytes())

    def forget(self, removal: Removal) -> None:
        self._file(removal).unlink(missing_ok=True)

    def _file(self, removal: Removal) -> Path:
        return self.home.removed / f"{removal.key}.json"
