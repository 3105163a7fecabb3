"""Outcomes: from the Launchpad and from matched markets. The ledgers are then scored."""

import time
from datetime import date

import dagster as dg

from assets.engine.orphans import RETRY_IF_KILLED
from assets.operations.outcomes import poll_markets, record_outcomes
from resources.config import load_config
from resources.markets.client import Markets
from resources.storage.home import Home
from resources.web.client import Web
from schemas.base import digest_of
from schemas.inputs import inputs_of
from schemas.requests import ResolveRequest
from sensors.forms import form_of, given_in
from sensors.jobs import TICK_SECONDS, clear_failures, score_job

POLL_SECONDS = 900


@dg.op(
    config_schema=form_of(inputs_of(ResolveRequest.model_fields).values()),
    description="Adds an outcome to the ledger. The sensor then scores it.",
)
def record_outcome(context: dg.OpExecutionContext) -> None:
    request = ResolveRequest(**given_in(context, ResolveRequest.model_fields))
    with clear_failures():
        rows, failures = record_outcomes(request, load_config())
    for failure in failures:
        context.log.warning(failure)
    context.add_output_metadata(
        {row.key: row.scenario or ("reopened" if row.reopens else "annulled") for row in rows}
    )


@dg.job(name="resolve", description="Records a question's outcome.")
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
    return dg.RunRequest(run_key=digest_of([outcomes, due]), tags=RETRY_IF_KILLED)
