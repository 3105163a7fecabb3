"""Records outcomes, and the analyst's own numbers to be scored against them."""

from collections.abc import Sequence
from datetime import date

from assets.operations.outcomes import record_outcomes
from assets.operations.own_forecasts import log_forecast
from dagster_project.services.defaults import home_of
from resources.config import Config, load_config
from schemas.base import Record
from schemas.record import Due, Outcome, OwnForecast
from schemas.requests import ResolveRequest


class Resolved(Record):
    resolved: tuple[Outcome, ...]
    due: tuple[Due, ...]
    warnings: tuple[str, ...]


def resolve(request: ResolveRequest, config: Config | None = None) -> Resolved:
    """Records an outcome, which corrects any earlier one. With no key, it lists what is due."""
    config = config or load_config()
    recorded, failures = record_outcomes(request, config)
    if recorded:
        from dagster_project.services.scores import refresh_record  # it loads Dagster

        refresh_record(home_of(config))
    due = home_of(config).ledger.due(date.today())
    return Resolved(resolved=tuple(recorded), due=tuple(due), warnings=tuple(failures))


def predict(
    key: str, odds: Sequence[str], config: Config | None = None, *, note: str | None = None
) -> OwnForecast:
    """Logs the analyst's number, as typed: ["70%"], ["raise=40%", ...], or three percentiles.

    With a note, exports show both. Without one, the number is only scored.
    """
    home = home_of(config)
    return log_forecast(home.find_key(key), odds, home.ledger, note)
