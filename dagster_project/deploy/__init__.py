"""Dagster's web UI, cluster and storage."""
