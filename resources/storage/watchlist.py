"""The questions that the home reruns, one file for each."""

from dataclasses import dataclass
from pathlib import Path

from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder, read_record
from schemas.builds import Usage
from schemas.keys import is_fork
from schemas.watching import LastSeen, Watch


@dataclass(frozen=True)
class Watchlist:
    home: Home

    def question_ids(self) -> list[str]:
        return sorted(path.stem for path in self._file("*").parent.glob("*.json"))

    def get(self, question_id: str) -> Watch | None:
        return read_record(self._file(question_id), Watch)

    def add(self, watch: Watch) -> None:
        self.home.staging.write(self._file(watch.question_id), watch.to_bytes())

    def remove(self, question_id: str) -> None:
        for suffix in (".json", ".seen"):
            self._file(question_id, suffix).unlink(missing_ok=True)

    def spent_on(self, question_id: str) -> Usage:
        keys = [key for key in self.home.key_names(f"{question_id}@*") if not is_fork(key)]
        return sum(map(self.spent_under, keys), Usage())

    def spent_under(self, key: str) -> Usage:
        return sum((charge.usage.known for charge in KeyFolder(self.home, key).charges()), Usage())

    def last_seen(self, question_id: str) -> LastSeen:
        return read_record(self._file(question_id, ".seen"), LastSeen) or LastSeen()

    def note(self, question_id: str, **seen: object) -> None:
        noted = self.last_seen(question_id).model_copy(update=seen)
        self.home.staging.write(self._file(question_id, ".seen"), noted.to_bytes())

    def _file(self, question_id: str, suffix: str = ".json") -> Path:
        return self.home.root / "watchlist" / f"{question_id}{suffix}"
