"""Dagster's Postgres event log, with a connection kept open. It would open thousands in a run."""

from typing import Any

from dagster_postgres import PostgresEventLogStorage
from dagster_postgres.utils import pg_url_from_config

from dagster_project.event_log import RemembersTables

RECYCLE_SECONDS = 300
MOST_CONNECTIONS = 20


class PooledEventLog(RemembersTables, PostgresEventLogStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "PooledEventLog":
        log = cls(pg_url_from_config(config_value), inst_data=inst_data)
        log.optimize_for_webserver(0, RECYCLE_SECONDS, MOST_CONNECTIONS)  # 0: no time limit
        return log

    def dispose(self) -> None:
        super().dispose()
        self._engine.dispose()
