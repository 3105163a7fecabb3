"""Registers the question files that are dropped in the home's inbox."""

import time
from pathlib import Path

import dagster as dg

from assets.engine.advice import worded_for_dagster
from assets.engine.orphans import IN_FLIGHT, RETRY_IF_KILLED
from assets.operations.questions import gather_questions
from resources.config import load_config
from resources.storage.home import Home
from resources.storage.signatures import signature
from schemas.requests import QuestionInput, SettingsOverrides
from schemas.stops import Stop
from sensors.ask import Caps, queue_questions

NOTE = ".error.txt"
FILE_TAG = "forecastle/file"
SETTLING_SECONDS = 2  # a file may still be being copied
UNFINISHED = (NOTE, ".tmp", ".part", ".crdownload", ".swp", "~")


class InboxConfig(dg.Config):
    name: str


@dg.op(description="Queues a file's questions and moves it to `accepted`, or leaves a note.")
def take_in(context: dg.OpExecutionContext, config: InboxConfig) -> None:
    file = Home(load_config().home).inbox / Path(config.name).name
    if not file.exists():
        return
    try:
        queue_questions(
            context, gather_questions(QuestionInput(""), file), SettingsOverrides(), Caps()
        )
    except Exception as error:
        cause = (
            worded_for_dagster(str(error))
            if isinstance(error, Stop)
            else f"{type(error).__name__}: {error}"
        )
        again = "It is read again when it changes, or when this note is deleted."
        _note_of(file).write_text(f"{cause}\n{again}\n", encoding="utf-8", errors="replace")
        raise dg.Failure(cause, allow_retries=False) from None
    _note_of(file).unlink(missing_ok=True)
    accepted = file.parent / "accepted" / f"{time.strftime('%Y-%m-%dT%H%M%S')}-{file.name}"[:250]
    accepted.parent.mkdir(exist_ok=True)
    file.rename(accepted)


@dg.job(name="inbox", description="Takes in one file of the inbox.")
def inbox_job() -> None:
    take_in()


@dg.sensor(job=inbox_job, minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING)
def read_inbox(context: dg.SensorEvaluationContext) -> list[dg.RunRequest]:
    """Takes in each question file once. A bad one gets a note beside it, and blocks no other."""
    inbox = Home(load_config().home).inbox
    waiting = dg.RunsFilter(job_name=inbox_job.name, statuses=IN_FLIGHT)
    taken = {run.tags.get(FILE_TAG) for run in context.instance.get_runs(waiting)}
    return [
        dg.RunRequest(
            # The folder's own time changes when a note is deleted, which asks for another try.
            run_key=signature([str(file), str(inbox)]),
            run_config=dg.RunConfig({"take_in": InboxConfig(name=file.name)}),
            tags={FILE_TAG: file.name} | RETRY_IF_KILLED,
        )
        for file in sorted(inbox.glob("*"))
        if _is_waiting(file) and file.name not in taken
    ]


def _is_waiting(file: Path) -> bool:
    """Whether a file is a finished copy that has no note of an error yet."""
    if file.name.startswith((".", "~$")) or file.name.endswith(UNFINISHED) or not file.is_file():
        return False
    changed, note = file.stat().st_ctime, _note_of(file)
    is_noted = note.exists() and note.stat().st_mtime >= changed
    return time.time() - changed >= SETTLING_SECONDS and not is_noted


def _note_of(file: Path) -> Path:
    return file.with_name(file.name + NOTE)
