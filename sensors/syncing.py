"""Tells Dagster when a key's files or settings have changed, so that it shows what is unsynced."""

import time
from collections.abc import Iterator, Sequence

import dagster as dg

from assets.recipe import Recipe
from resources.config import load_config
from resources.home import Home
from resources.models.gateway import Gateway
from resources.signatures import Signatures
from resources.workbench import Workbench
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
                slot = home.slot(key)
                seen = slot.inputs_seen()
                now = seen and signatures.of_inputs(slot, slot.registration().settings.docs)
                if now and now != seen and time.monotonic() < deadline and not slot.is_running():
                    slot.note_inputs(now)
                    events += _new_versions(roots, Workbench(gateway, slot.key), context.instance)
            except Stop as stop:  # it must not hold up the others
                context.log.warning("%s was passed over: %s", key, stop)
        return dg.SensorResult(asset_events=events)

    return show_changed_inputs


def _new_versions(
    roots: Sequence[Recipe], bench: Workbench, instance: dg.DagsterInstance
) -> Iterator[dg.AssetMaterialization]:
    for root in (root for root in roots if root.name not in bench.inherited):
        shown = dg.AssetRecordsFilter(dg.AssetKey(root.name), asset_partitions=[bench.slot.key])
        records = instance.fetch_materializations(shown, limit=1).records
        versions = [
            (r.asset_materialization.tags or {}).get(DATA_VERSION)
            for r in records
            if r.asset_materialization
        ]
        digest = root.call({}, lambda name: getattr(bench, name)).digest
        if versions and versions != [digest]:
            yield dg.AssetMaterialization(
                root.name,
                "Its files or settings changed since the last run.",
                partition=bench.slot.key,
                tags={DATA_VERSION: digest},
            )
