
# Several machines. The addresses are read from variables, since they may hold passwords.
run_storage:
  module: dagster_postgres
  class: PostgresRunStorage
  config: &postgres
    postgres_url:
      env: FORECASTLE_POSTGRES_URL

schedule_storage:
  module: dagster_postgres
  class: PostgresScheduleStorage
  config: *postgres

event_log_storage:
  module: dagster_project.postgres_log
  class: PooledEventLog
  config: *postgres

# A worker takes a whole run, so that it loads each model once and holds the key's lock throughout.
run_launcher:
  module: dagster_celery.launcher
  class: CeleryRunLauncher
  config:
    broker:
      env: FORECASTLE_BROKER_URL
    backend:
      env: FORECASTLE_BROKER_URL
    default_queue: dagster

run_queue:
  dequeue_interval_seconds: 1
