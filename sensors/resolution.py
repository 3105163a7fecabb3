"""Outcomes: from the Launchpad and from matched markets. The ledgers are then scored."""

import time
from datetime import date

import dagster as dg
from pydantic import Field

from assets.intake.questions import check_date
from assets.scoring.resolving import Ruling, poll_markets, resolve
from resources.config import load_config
from resources.home import Home
from resources.markets.client import Markets
from resources.web.client import Web
from schemas.base import digest_of
from schemas.stops import BadInput
from sensors.jobs import NO_RETRIES, TICK_SECONDS, attempt, clear_failures, score_job

POLL_SECONDS = 900


class ResolveConfig(dg.Config):
    key: str
    outcome: str | None = Field(default=None, description="A scenario's name, a number or a date")
    annul: bool = False
    known_on: str | None = Field(default=None, description="When it became known, as YYYY-MM-DD")
    reason: str | None = None


@dg.op(description="Adds an outcome to the ledger. The sensor then scores it.")
def record_outcome(context: dg.OpExecutionContext, config: ResolveConfig) -> None:
    with clear_failures():
        if config.annul == (config.outcome is not None):
            raise BadInput("It needs an outcome, or else annul.", "Give one of the two.")
        ruling = Ruling(config.outcome, check_date("known_on", config.known_on), config.reason)
        rows = resolve(config.key, ruling, Home(load_config().home).ledger)
    context.add_output_metadata({row.key: row.scenario or "annulled" for row in rows})


@dg.job(name="resolve", tags=NO_RETRIES, description="Records a question's outcome.")
def resolve_job() -> None:
    record_outcome()


@dg.sensor(
    job=score_job, minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING
)
def resolve_and_score(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Asks the matched markets every 15 minutes, and scores the ledgers when they have news."""
    config = load_config()
    ledger = Home(config.home).ledger
    if time.time() - float(context.cursor or 0) >= POLL_SECONDS:
        context.update_cursor(str(time.time()))
        recorded, failures = poll_markets(ledger, Markets(Web(config)), TICK_SECONDS)
        for outcome in recorded:
            context.log.info("%s resolved %s as %s", outcome.by, outcome.key, outcome.scenario)
        for failure in failures:
            context.log.warning("%s It will be tried again.", failure)
    outcomes, due = len(ledger.outcomes.rows()), [due.key for due in ledger.due(date.today())]
    if not (outcomes or due):
        return dg.SkipReason("Nothing is resolved or due.")
    return attempt(digest_of([outcomes, due]), context)
