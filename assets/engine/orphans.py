"""Clears away the Dagster runs that were left unfinished by a killed process."""

import time

import dagster as dg
from dagster._core.launcher import WorkerStatus

from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder

UNFINISHED = [dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
IN_FLIGHT = [*UNFINISHED, *map(dg.DagsterRunStatus, ("QUEUED", "NOT_STARTED", "STARTING"))]
PARTITION_TAG = "dagster/partition"
CELERY_TASK_TAG = "dagster-celery/task_id"
# Dagster retries a sensor's run that was killed, and not one whose step stopped on purpose.
# The retry reuses all that was built. Two are enough: a run that takes all of a machine's memory
# would be killed for ever.
RETRY_IF_KILLED = {
    "dagster/max_retries": "2",
    "dagster/retry_on_asset_or_op_failure": "false",
    "dagster/retry_strategy": "ALL_STEPS",
}
# The seconds with no event after which a run counts as dead. A key's run holds its lock for all
# but its first and last moments. Of any other run, nothing shows whether it is alive.
TIMEOUT_ONCE_UNLOCKED, TIMEOUT_WITH_NO_LOCK = 20, 3_600


def end_orphans(instance: dg.DagsterInstance, key: str, own_run_id: str | None = None) -> None:
    """Cancels the key's other unfinished runs. The caller's hold on its lock proves them dead."""
    for run in instance.get_runs(dg.RunsFilter(tags={PARTITION_TAG: key}, statuses=UNFINISHED)):
        if run.run_id != own_run_id:
            instance.report_run_canceled(run, "Its process is gone; a later run took the key over.")


def recover(instance: dg.DagsterInstance, home: Home, *, at_once: bool = False) -> None:
    """Ends the runs whose process is gone, which frees their place in Dagster's queue.

    Dagster's own run monitoring cannot see whether a local process or a lost worker is alive.
    """
    keys, starting = set(home.key_names()), dg.DagsterRunStatus.STARTING
    for run in instance.get_runs(dg.RunsFilter(statuses=[*UNFINISHED, starting])):
        key = run.tags.get(PARTITION_TAG, "")
        if key in keys and KeyFolder(home, key).is_running():
            continue
        had_a_lock = key in keys and run.status != starting
        timeout = TIMEOUT_ONCE_UNLOCKED if had_a_lock else TIMEOUT_WITH_NO_LOCK
        is_silent = at_once or _seconds_since_last_event(run, instance) > timeout
        if not is_silent or _waits_for_a_worker(run, instance):
            continue
        if run.status == dg.DagsterRunStatus.CANCELING:
            instance.report_run_canceled(run, "Its process is gone.")
        else:
            instance.report_run_failed(run, "Its process is gone. Check the machine's memory.")


def _waits_for_a_worker(run: dg.DagsterRun, instance: dg.DagsterInstance) -> bool:
    return (
        run.status == dg.DagsterRunStatus.STARTING
        and CELERY_TASK_TAG in run.tags
        and instance.run_launcher.check_run_worker_health(run).status == WorkerStatus.UNKNOWN
    )


def _seconds_since_last_event(run: dg.DagsterRun, instance: dg.DagsterInstance) -> float:
    latest = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
    return time.time() - latest[0].timestamp if latest else 0
