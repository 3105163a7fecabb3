"""Turns plain functions into Dagster assets, and decides which can be reused."""
