"""Decisions and approvals from the Launchpad. Each queues its key, which the sensor then runs."""

import dagster as dg
from pydantic import Field

from assets.engine.approvals import approve
from assets.operations.decisions import decide
from resources.config import load_config
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.inputs import inputs_of
from schemas.requests import ReviewRequest
from sensors.forms import form_of, given_in
from sensors.jobs import clear_failures

REVIEW_FORM = form_of(inputs_of(ReviewRequest.model_fields).values()) | {
    "key": dg.Field(str),
    "reason": dg.Field(str),
    "run": dg.Field(bool, default_value=True, description="Bring the key up to date at once."),
}


class ApproveConfig(dg.Config):
    key: str
    gate: str | None = Field(default=None, description="plan, evidence, design or clearance")
    note: str | None = None


@dg.op(config_schema=REVIEW_FORM, description="Adds decisions to a key's ledger.")
def record_decisions(context: dg.OpExecutionContext) -> None:
    request = ReviewRequest(**given_in(context, ReviewRequest.model_fields))
    with clear_failures():
        key_folder = decide(request, Home(load_config().home))
    if context.op_config["run"]:
        key_folder.enqueue()


@dg.op(description="Approves the gate at which a guided run is waiting.")
def record_approval(context: dg.OpExecutionContext, config: ApproveConfig) -> None:
    with clear_failures():
        key_folder = KeyFolder.find(Home(load_config().home), config.key)
        context.add_output_metadata({"gate": approve(key_folder, config.gate, config.note).gate})
    key_folder.enqueue()


@dg.job(name="review", description="Strikes, rejects, adds, drops or waives.")
def review_job() -> None:
    record_decisions()


@dg.job(name="approve", description="Lets a guided run go on to its next gate.")
def approve_job() -> None:
    record_approval()
