
# Several machines. The addresses are read from variables, since they may hold passwords.
storage:
  postgres:
    postgres_url:
      env: FORECASTLE_POSTGRES_URL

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
