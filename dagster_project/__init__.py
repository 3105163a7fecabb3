"""Forecastle's entry points: Dagster's definitions, the command line, and this Python API."""

from assets.publication.verification import Verification
from dagster_project.api import Result, ask, load_forecast, verify
from schemas.forecast import Forecast
from schemas.stops import BadInput, Refusal

__all__ = [
    "BadInput",
    "Forecast",
    "Refusal",
    "Result",
    "Verification",
    "ask",
    "load_forecast",
    "verify",
]
