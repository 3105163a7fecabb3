"""Tells Dagster when a key's files or settings have changed, so that it shows what is unsynced."""

import time
from collections.abc import Iterator, Sequence

import dagster as dg

from assets.engine.recipe import Recipe
from assets.engine.run_context import RunContext
from resources.config import load_config
from resources.llm.gateway import Gateway
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from resources.storage.signatures import Signatures
from schemas.stops import Stop
from sensors.jobs import TICK_SECONDS

DATA_VERSION = "dagster/data_version"


def sync_sensor(roots: Sequence[Recipe]) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING)
    def show_changed_inputs(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Reports a root asset's new version when its files change. It runs and spends nothing."""
        gateway, signatures = Gateway(load_config()), Signatures()
        events: list[dg.AssetMaterialization] = []
        home, deadline = Home(gateway.config.home), time.monotonic() + TICK_SECONDS
        for key in home.key_names():
            try:
                key_folder = KeyFolder(home, key)
                seen = key_folder.inputs_seen()
                now = seen and signatures.of_inputs(
                    key_folder, key_folder.registration().settings.docs
                )
                if (
                    now
                    and now != seen
                    and time.monotonic() < deadline
                    and not key_folder.is_running()
                ):
                    key_folder.note_inputs(now)
                    events += _new_versions(
                        roots, RunContext(gateway, key_folder.key), context.instance
                    )
            except Stop as stop:  # it must not hold up the others
                context.log.warning("%s was passed over: %s", key, stop)
        return dg.SensorResult(asset_events=events)

    return show_changed_inputs


def _new_versions(
    roots: Sequence[Recipe], run_context: RunContext, instance: dg.DagsterInstance
) -> Iterator[dg.AssetMaterialization]:
    for root in (root for root in roots if root.name not in run_context.inherited):
        shown = dg.AssetRecordsFilter(
            dg.AssetKey(root.name), asset_partitions=[run_context.key_folder.key]
        )
        records = instance.fetch_materializations(shown, limit=1).records
        versions = [
            (r.asset_materialization.tags or {}).get(DATA_VERSION)
            for r in records
            if r.asset_materialization
        ]
        digest = root.call({}, lambda name: getattr(run_context, name)).digest
        if versions and versions != [digest]:
            yield dg.AssetMaterialization(
                root.name,
                "Its files or settings changed since the last run.",
                partition=run_context.key_folder.key,
                tags={DATA_VERSION: digest},
            )
