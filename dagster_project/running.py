"""Brings keys up to date through Dagster, and launches no run when nothing is stale."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import dagster as dg

from assets.declare import KEYS, recipe_of
from assets.estimate import estimate
from assets.intake.registration import Admission
from assets.orphans import fail_orphans
from assets.recipe import Recipe
from assets.reuse import stale_assets
from dagster_project.definitions import ASSETS, defs
from dagster_project.instance import open_instance
from dagster_project.overview import remembered_status
from resources.caps import ask_with, standing_cap
from resources.config import Config
from resources.models.gateway import Gateway
from resources.progress import log
from resources.signatures import Signatures
from resources.staging import pausing_when_full
from resources.workbench import Tally, Workbench
from schemas.builds import Spending
from schemas.publication import PackKind
from schemas.stops import INTERRUPTED, Stop, StopRecord, interruption
from sensors.jobs import RESEARCH_RECEIPT, forecast_job, research_job

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@dataclass(frozen=True)
class Ending:
    key: str
    tally: Tally
    pack: Path | None = None
    kind: PackKind = "forecast"
    stop: StopRecord | None = None
    estimate: Spending | None = None  # only for a dry run


@cache
def recipes(*goals: str) -> list[Recipe]:
    """Read from Dagster's asset graph, parents first: all, or those that some assets need."""
    by_key = {asset.key: asset for asset in ASSETS if asset.partitions_def}
    order = TopologicalSorter({key: sorted(asset.dependency_keys) for key, asset in by_key.items()})
    every = [recipe_of(by_key[key]) for key in order.static_order()]
    needed = set(goals)
    for recipe in reversed(every):
        needed |= recipe.inputs.keys() if recipe.name in needed else set()
    return [recipe for recipe in every if not goals or recipe.name in needed]


def run_all(admissions: list[Admission], config: Config) -> Iterator[Ending]:
    """Every question is saved before any is run, so that an interruption loses none."""
    with closing(Gateway(config)) as gateway:
        for admission in () if config.dry_run else admissions:
            admission.save()
            if config.sends_calls and not admission.slot.is_running():
                ask_with(admission.slot, gateway.cap if config.was_given_a_cap else None)
                standing_cap(admission.slot, gateway.cap)
        for admission in admissions:
            bench = Workbench(gateway, admission.slot.key)
            bench.registration = admission.registration
            yield (ending := _dry_run(bench) if config.dry_run else _bring_up_to_date(bench))
            if ending.stop and ending.stop.cause == INTERRUPTED:
                return


def _goal(bench: Workbench) -> PackKind:
    return "research" if bench.config.research_only else "forecast"


def _wanted(bench: Workbench) -> list[Recipe]:
    return recipes(RESEARCH_RECEIPT) if bench.config.research_only else recipes()


def _dry_run(bench: Workbench) -> Ending:
    return Ending(
        bench.slot.key,
        bench.tally,
        estimate=_estimate(stale_assets(_wanted(bench), bench), bench),
    )


def _estimate(stale: list[str], bench: Workbench) -> Spending:
    to_build = [recipe for recipe in recipes() if recipe.name in stale]
    return estimate(to_build, bench.registration, bench.config)


def _bring_up_to_date(bench: Workbench) -> Ending:
    try:
        with pausing_when_full(), bench.running():
            if bench.config.replay:
                stale = [recipe.name for recipe in _wanted(bench)]
            else:
                stale = stale_assets(_wanted(bench), bench)
                if (likely := _estimate(stale, bench).total).model_calls:
                    log.info("Estimate: about %s, less what is already stored", likely)
            bench.tally.reused += [r.name for r in _wanted(bench) if r.name not in stale]
            if stale:
                _materialize(stale, bench)
            if not (stop := bench.slot.stop()) and bench.cap:
                bench.slot.lift_cap()
    except Stop as error:
        stop = error.record()
    except (KeyboardInterrupt, dg.DagsterExecutionInterruptedError):
        stop = interruption(bench.slot.key).record()
    if bench.tally.built:
        remembered_status(bench.slot, bench.config, Signatures())
    pack = None if stop else bench.slot.latest_pack(_goal(bench))
    return Ending(bench.slot.key, bench.tally, pack, _goal(bench), stop)


def _materialize(names: list[str], bench: Workbench) -> None:
    slot, chosen = bench.slot, research_job if bench.config.research_only else forecast_job
    job = defs.resolve_job_def(chosen.name)
    if len(names) < len(_wanted(bench)):
        job = job.get_subset(asset_selection={dg.AssetKey(name) for name in names})
    with open_instance(slot.home) as instance:
        fail_orphans(instance, slot.key)
        instance.add_dynamic_partitions(str(KEYS.name), [slot.key])
        result = job.execute_in_process(
            run_config=QUIET,
            instance=instance,
            partition_key=slot.key,
            resources={"workbench": bench},
            raise_on_error=False,
        )
    if not result.success:  # a step that failed has already recorded a better cause than this
        errors = [event.step_failure_data.error for event in result.get_step_failure_events()]
        faults = [e.message.strip() for e in errors if e and "Interrupt" not in str(e.cls_name)]
        stop = Stop(faults[0], "See the run in Dagster's UI.") if faults else interruption(slot.key)
        slot.record_stop(stop.record())
