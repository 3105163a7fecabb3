telemetry:
  enabled: false

nux:
  enabled: false

python_logs:
  managed_python_loggers: [forecastle]
  python_log_level: INFO

# Capturing a step's output would start helper processes that can outlive a killed run.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# Only the runs that ask for it in their tags are retried: those of the sensors, if killed.
run_retries:
  enabled: true

# A run on the local model takes up to 5 GB. Raise this if your models are hosted.
concurrency:
  runs:
    max_concurrent_runs: 2
