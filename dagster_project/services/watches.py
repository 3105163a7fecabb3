"""Sets, ends and lists the schedules on which questions are rerun."""

from datetime import date

from assets.operations.registration import validate_rerun
from assets.operations.reruns import Reruns
from assets.operations.watches import Schedule
from resources.config import Config, load_config
from resources.storage.home import Home
from resources.storage.watchlist import Watchlist
from schemas.base import Record
from schemas.keys import id_of
from schemas.requests import SettingsOverrides
from schemas.stops import BadInput
from schemas.watching import Watch


class Watched(Record):
    watch: Watch
    next: date | None
    ended: str | None


def watch(
    key: str | None = None,
    schedule: Schedule | None = None,
    stop: bool = False,
    config: Config | None = None,
) -> list[Watched]:
    """Gives the whole watchlist, after any change to the key's place on it."""
    config, schedule = config or load_config(), schedule or Schedule()
    watchlist, reruns = Watchlist(Home(config.home)), Reruns(Home(config.home))
    if bool(key) != stop + (schedule != Schedule()):
        raise BadInput("Give a key, with either a schedule or `stop`.", "Try `every=weekly`.")
    if key and stop:
        watchlist.remove(id_of(validate_rerun(key, SettingsOverrides(), config).key_folder.key))
    elif key:
        validate_rerun(key, SettingsOverrides(), config).watched(schedule).save()
    return [
        Watched(watch=found, next=reruns.next_date(found), ended=reruns.ending(found))
        for found in filter(None, map(watchlist.get, watchlist.question_ids()))
    ]
