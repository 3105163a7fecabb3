"""Polls the matched markets, and scores the ledgers whenever they have something new."""

from datetime import date

import dagster as dg

from assets.scoring.resolving import poll_markets
from resources.config import load_config
from resources.home import Home
from resources.markets.client import Markets
from resources.web.client import Web
from schemas.base import digest_of
from sensors.jobs import score_job

POLL_SECONDS = 900


@dg.sensor(
    job=score_job,
    minimum_interval_seconds=POLL_SECONDS,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def resolve_and_score(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Records the outcomes of markets that have resolved, and brings the scores up to date."""
    config = load_config()
    ledger = Home(config.home).ledger
    recorded, failures = poll_markets(ledger, Markets(Web(config)))
    for outcome in recorded:
        context.log.info("%s resolved %s as %s", outcome.by, outcome.key, outcome.scenario)
    for failure in failures:
        context.log.warning("%s It will be tried again.", failure)
    outcomes, due = len(ledger.outcomes.rows()), [due.key for due in ledger.due(date.today())]
    if not (outcomes or due):
        return dg.SkipReason("Nothing is resolved or due.")
    return dg.RunRequest(run_key=digest_of([outcomes, due]))
