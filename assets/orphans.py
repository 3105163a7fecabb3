"""Clears away the Dagster runs that were left unfinished by a killed process."""

import dagster as dg

UNFINISHED = [dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
IN_FLIGHT = [*UNFINISHED, *map(dg.DagsterRunStatus, ("QUEUED", "NOT_STARTED", "STARTING"))]
PARTITION_TAG = "dagster/partition"


def fail_orphans(instance: dg.DagsterInstance, key: str, own_run_id: str | None = None) -> None:
    """Call it holding the key's lock, which proves that no other run of the key is at work."""
    for run in instance.get_runs(dg.RunsFilter(tags={PARTITION_TAG: key}, statuses=UNFINISHED)):
        if run.run_id != own_run_id:
            instance.report_run_failed(run, "Its process is gone; a later run took the key over.")
