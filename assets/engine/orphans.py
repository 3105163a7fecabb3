"""Clears away the Dagster runs that were left unfinished by a killed process."""

import time

import dagster as dg
from dagster._core.launcher import WorkerStatus

from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.stop_records import StopRecord
from schemas.stops import Pause
from schemas.tickets import Ticket

UNFINISHED = [dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
IN_FLIGHT = [*UNFINISHED, *map(dg.DagsterRunStatus, ("QUEUED", "NOT_STARTED", "STARTING"))]
PARTITION_TAG = "dagster/partition"
CELERY_TASK_TAG = "dagster-celery/task_id"
MOST_ATTEMPTS = 3  # a run that takes all of a machine's memory would be killed for ever
# Seconds of silence. A key's run holds its lock for all but its first and last moments; of any
# other run, nothing shows whether it is alive.
AFTER_A_LOCK, WITH_NO_LOCK = 20, 3_600


def fail_orphans(instance: dg.DagsterInstance, key: str, own_run_id: str | None = None) -> None:
    """Call it holding the key's lock, which proves that no other run of the key is at work."""
    for run in instance.get_runs(dg.RunsFilter(tags={PARTITION_TAG: key}, statuses=UNFINISHED)):
        if run.run_id != own_run_id:
            instance.report_run_failed(run, "Its process is gone; a later run took the key over.")


def recover(instance: dg.DagsterInstance, home: Home, *, at_once: bool = False) -> None:
    """A killed run would keep its place in the queue for ever. A sensor's is queued again."""
    keys = set(home.key_names())
    for run in instance.get_runs(
        dg.RunsFilter(statuses=[*UNFINISHED, dg.DagsterRunStatus.STARTING])
    ):
        key_folder = KeyFolder(home, key) if (key := run.tags.get(PARTITION_TAG)) in keys else None
        patience = AFTER_A_LOCK if key_folder and run.status in UNFINISHED else WITH_NO_LOCK
        if (key_folder and key_folder.is_running()) or not (
            at_once or _silence(run, instance) > patience
        ):
            continue
        if _waits_for_a_worker(run, instance):
            continue
        instance.report_run_failed(run, "Its process is gone.")
        if (
            key_folder
            and "dagster/sensor_name" in run.tags
            and run.status != dg.DagsterRunStatus.CANCELING
        ):
            _queue_again(key_folder, Ticket.from_tags(run.tags))


def _waits_for_a_worker(run: dg.DagsterRun, instance: dg.DagsterInstance) -> bool:
    return (
        run.status == dg.DagsterRunStatus.STARTING
        and CELERY_TASK_TAG in run.tags
        and instance.run_launcher.check_run_worker_health(run).status == WorkerStatus.UNKNOWN
    )


def _silence(run: dg.DagsterRun, instance: dg.DagsterInstance) -> float:
    latest = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
    return time.time() - latest[0].timestamp if latest else 0


def _queue_again(key_folder: KeyFolder, ticket: Ticket) -> None:
    if ticket.attempt < MOST_ATTEMPTS:
        key_folder.enqueue(ticket.model_copy(update={"attempt": ticket.attempt + 1}))
    else:
        advice = f"Check the machine's memory, then use `run({key_folder.key})`."
        key_folder.record_stop(
            StopRecord.of(Pause(f"Its run was killed {MOST_ATTEMPTS} times.", advice))
        )
