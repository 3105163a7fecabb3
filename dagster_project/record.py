"""Brings the scoring assets up to date through Dagster, and reads them."""

from dagster_project.definitions import defs
from dagster_project.instance import open_instance
from dagster_project.running import QUIET
from resources.home import Home
from schemas.priors import Calibration
from schemas.record import Scores
from sensors.jobs import score_job


def refresh_record(home: Home) -> tuple[Scores, Calibration]:
    home.create()
    with open_instance(home) as instance:
        defs.resolve_job_def(score_job.name).execute_in_process(QUIET, instance)
    return (
        Scores.model_validate_json(home.scoring("scores").read_bytes()),
        Calibration.model_validate_json(home.scoring("calibration").read_bytes()),
    )
