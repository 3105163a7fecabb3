"""Keeps Dagster's partitions in step with the home, and runs the keys that `ask` queued."""

import dagster as dg

from assets.engine.decorators import KEYS
from assets.engine.orphans import RETRY_IF_KILLED, recover
from resources.config import load_config
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.stop_records import StopRecord
from schemas.stops import Pause
from schemas.tickets import Ticket
from sensors.jobs import forecast_job, skipping_errors

RECENT_RUNS = 200


@dg.sensor(
    job=forecast_job, minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING
)
def run_queued_keys(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Shows each key as a partition, runs those that are queued, and ends killed runs."""
    home = Home(load_config().home)
    recover(context.instance, home)
    shown = set(context.instance.get_dynamic_partitions(str(KEYS.name)))
    keys = home.key_names()  # after the partitions, so that a key asked in between is not dropped
    unseen, gone = sorted(set(keys) - shown), sorted(shown - set(keys))
    tickets = {}
    for key in keys:
        with skipping_errors(key, context):
            if ticket := KeyFolder(home, key).ticket():
                tickets[key] = ticket
    _drop_dead_tickets(tickets, home, context.instance)
    return dg.SensorResult(
        run_requests=[
            dg.RunRequest(
                run_key=ticket.ticket_id, partition_key=key, tags=ticket.as_tags() | RETRY_IF_KILLED
            )
            for key, ticket in tickets.items()
            if not KeyFolder(home, key).is_running()
        ],
        dynamic_partitions_requests=[
            *([KEYS.build_add_request(unseen)] if unseen else []),
            *([KEYS.build_delete_request(gone)] if gone else []),
        ],
    )


def _drop_dead_tickets(
    tickets: dict[str, Ticket], home: Home, instance: dg.DagsterInstance
) -> None:
    """Pauses each key whose run ended before it took its ticket, or it would wait for ever."""
    keys = {ticket.ticket_id: key for key, ticket in tickets.items()}
    ended = dg.RunsFilter(
        job_name=forecast_job.name,
        statuses=[dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED],
    )
    for run in instance.get_runs(ended, limit=RECENT_RUNS) if keys else ():
        if key := keys.get(run.tags.get("dagster/run_key", "")):
            key_folder = KeyFolder(home, key)
            key_folder.dequeue()
            pause = Pause("Its run ended before it began.", f"Use `run({key})`.")
            key_folder.record_stop(StopRecord.of(pause))
            del tickets[key]
