"""Decisions and approvals from the Launchpad. Each queues its key, which the sensor then runs."""

import dagster as dg
from pydantic import Field

from assets.approvals import approve
from assets.intake.decisions import decide
from resources.config import load_config
from resources.home import Home
from schemas.ledgers import VERBS
from sensors.jobs import NO_RETRIES, clear_failures


class ReviewConfig(dg.Config):
    key: str
    reason: str
    strike_source: list[str] = Field(default=[], description="Ids of sources to use no more")
    restore_source: list[str] = Field(default=[], description="Ids of struck sources")
    reject_claim: list[str] = Field(default=[], description="Ids of claims to use no more")
    accept_claim: list[str] = Field(default=[], description="Ids of claims that were set aside")
    resolve: list[str] = Field(default=[], description="Ids of contradictions in which both hold")
    preserve: list[str] = Field(default=[], description="Ids of ones to report without blocking")
    add_actor: list[str] = Field(default=[], description="Names")
    drop_actor: list[str] = Field(default=[], description="Names")
    waive: list[str] = Field(default=[], description="Checks to set aside")
    unwaive: list[str] = Field(default=[], description="Checks whose waiver is withdrawn")
    control: str = Field(default="", description="What makes up for a waived check")
    run: bool = Field(default=True, description="Whether to bring the key up to date at once")


class ApproveConfig(dg.Config):
    key: str
    gate: str | None = Field(default=None, description="plan, evidence, design or clearance")
    note: str | None = None


@dg.op(description="Adds decisions to a key's ledger.")
def record_decisions(config: ReviewConfig) -> None:
    with clear_failures():
        slot = Home(load_config().home).slot(config.key)
        subjects = {status: getattr(config, verb) for verb, status in VERBS.items()}
        decide(slot, subjects, config.reason, config.control)
    if config.run:
        slot.enqueue()


@dg.op(description="Approves the gate at which a guided run is waiting.")
def record_approval(context: dg.OpExecutionContext, config: ApproveConfig) -> None:
    with clear_failures():
        slot = Home(load_config().home).slot(config.key)
        context.add_output_metadata({"gate": approve(slot, config.gate, config.note).gate})
    slot.enqueue()


@dg.job(name="review", tags=NO_RETRIES, description="Strikes, rejects, adds, drops or waives.")
def review_job() -> None:
    record_decisions()


@dg.job(name="approve", tags=NO_RETRIES, description="Lets a guided run go on to its next gate.")
def approve_job() -> None:
    record_approval()
