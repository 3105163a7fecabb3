"""Brings keys up to date through Dagster, and launches no run when nothing is stale."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import dagster as dg

from assets.engine.decorators import KEYS
from assets.engine.estimate import estimate
from assets.engine.orphans import fail_orphans
from assets.engine.recipe import Recipe
from assets.engine.reuse import stale_assets
from assets.engine.run_context import RunContext, Tally
from assets.operations.registration import ValidatedRequest
from dagster_project.definitions import defs
from dagster_project.instance import open_instance
from dagster_project.services.overview import remembered_status
from dagster_project.stages import recipes
from resources.config import Config
from resources.llm.gateway import Gateway
from resources.runtime.progress import log
from resources.storage.caps import ask_with, standing_cap
from resources.storage.signatures import Signatures
from resources.storage.staging import pausing_when_full
from schemas.builds import Spending
from schemas.intake import Question
from schemas.publication import PackKind
from schemas.stop_records import StopRecord
from schemas.stops import INTERRUPTED, Stop, interruption
from sensors.jobs import RESEARCH_RECEIPT, forecast_job, research_job

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@dataclass(frozen=True)
class RunOutcome:
    key: str
    question: Question
    tally: Tally
    pack: Path | None = None
    kind: PackKind = "forecast"
    stop: StopRecord | None = None
    estimate: Spending | None = None  # only for a dry run


def run_all(validated_requests: list[ValidatedRequest], config: Config) -> Iterator[RunOutcome]:
    """Every question is saved before any is run, so that an interruption loses none."""
    with closing(Gateway(config)) as gateway:
        for validated in () if config.dry_run else validated_requests:
            validated.save()
            if config.sends_calls and not validated.key_folder.is_running():
                ask_with(validated.key_folder, gateway.cap if config.was_given_a_cap else None)
                standing_cap(validated.key_folder, gateway.cap)
        for validated in validated_requests:
            run_context = RunContext(gateway, validated.key_folder.key)
            run_context.registration = validated.registration
            yield (
                ending := _dry_run(run_context)
                if config.dry_run
                else _bring_up_to_date(run_context)
            )
            if ending.stop and ending.stop.cause == INTERRUPTED:
                return


def _goal(run_context: RunContext) -> PackKind:
    return "research" if run_context.config.research_only else "forecast"


def _wanted(run_context: RunContext) -> list[Recipe]:
    return recipes(RESEARCH_RECEIPT) if run_context.config.research_only else recipes()


def _dry_run(run_context: RunContext) -> RunOutcome:
    return RunOutcome(
        run_context.key_folder.key,
        run_context.registration.question,
        run_context.tally,
        estimate=_estimate(stale_assets(_wanted(run_context), run_context), run_context),
    )


def _estimate(stale: list[str], run_context: RunContext) -> Spending:
    to_build = [recipe for recipe in recipes() if recipe.name in stale]
    return estimate(to_build, run_context.registration, run_context.config)


def _bring_up_to_date(run_context: RunContext) -> RunOutcome:
    try:
        with pausing_when_full(), run_context.running():
            if run_context.config.replay:
                stale = [recipe.name for recipe in _wanted(run_context)]
            else:
                stale = stale_assets(_wanted(run_context), run_context)
                if (likely := _estimate(stale, run_context).total).model_calls:
                    log.info("Estimate: about %s, less what is already stored", likely)
            run_context.tally.reused += [
                r.name for r in _wanted(run_context) if r.name not in stale
            ]
            if stale:
                log.info("%d steps are to be checked or built", len(stale), extra={"steps": stale})
                _materialize(stale, run_context)
            if not (stop := run_context.key_folder.stop()) and run_context.cap:
                run_context.key_folder.lift_cap()
    except Stop as error:
        stop = StopRecord.of(error)
    except (KeyboardInterrupt, dg.DagsterExecutionInterruptedError):
        stop = StopRecord.of(interruption(run_context.key_folder.key))
    if run_context.tally.built:
        remembered_status(run_context.key_folder, run_context.config, Signatures())
    pack = None if stop else run_context.key_folder.latest_pack(_goal(run_context))
    return RunOutcome(
        run_context.key_folder.key,
        run_context.registration.question,
        run_context.tally,
        pack,
        _goal(run_context),
        stop,
    )


def _materialize(names: list[str], run_context: RunContext) -> None:
    key_folder, chosen = (
        run_context.key_folder,
        research_job if run_context.config.research_only else forecast_job,
    )
    job = defs.resolve_job_def(chosen.name)
    if len(names) < len(_wanted(run_context)):
        job = job.get_subset(asset_selection={dg.AssetKey(name) for name in names})
    with open_instance(key_folder.home) as instance:
        fail_orphans(instance, key_folder.key)
        instance.add_dynamic_partitions(str(KEYS.name), [key_folder.key])
        result = job.execute_in_process(
            run_config=QUIET,
            instance=instance,
            partition_key=key_folder.key,
            resources={"workbench": run_context},
            raise_on_error=False,
        )
    if not result.success:  # a step that failed has already recorded a better cause than this
        errors = [event.step_failure_data.error for event in result.get_step_failure_events()]
        faults = [e.message.strip() for e in errors if e and "Interrupt" not in str(e.cls_name)]
        stop = (
            Stop(faults[0], "See the run in Dagster's UI.")
            if faults
            else interruption(key_folder.key)
        )
        key_folder.record_stop(StopRecord.of(stop))
