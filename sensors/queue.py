"""Keeps Dagster's partitions in step with the home, and runs the keys that `ask` queued."""

import dagster as dg

from assets.declare import KEYS, tags_for
from resources.config import load_config
from resources.home import Home
from sensors.jobs import forecast_job


@dg.sensor(
    job=forecast_job, minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING
)
def run_queued_keys(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Shows every key of the home as a partition, and runs each newly asked one once."""
    home = Home(load_config().home)
    shown = set(context.instance.get_dynamic_partitions(str(KEYS.name)))
    keys = home.key_names()  # after the partitions, so that a key asked in between is not dropped
    unseen, gone = sorted(set(keys) - shown), sorted(shown - set(keys))
    tickets = {key: ticket for key in keys if (ticket := home.slot(key).ticket())}
    return dg.SensorResult(
        run_requests=[
            dg.RunRequest(run_key=ticket.ticket_id, partition_key=key, tags=tags_for(ticket))
            for key, ticket in tickets.items()
            if not home.slot(key).is_running()
        ],
        dynamic_partitions_requests=[
            *([KEYS.build_add_request(unseen)] if unseen else []),
            *([KEYS.build_delete_request(gone)] if gone else []),
        ],
    )
