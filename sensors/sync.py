"""Tells Dagster when a key's files or settings have changed, so that it shows what is unsynced."""

import time
from collections.abc import Iterator, Sequence

import dagster as dg

from assets.engine.recipe import Recipe
from assets.engine.run_context import RunContext
from assets.engine.staleness import root_digest
from resources.config import load_config
from resources.llm.gateway import Gateway
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from resources.storage.signatures import Signatures
from sensors.jobs import TICK_SECONDS, skipping_errors

DATA_VERSION = "dagster/data_version"


def sync_sensor(roots: Sequence[Recipe]) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING)
    def show_changed_inputs(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Reports a root asset's new version when its files change. It runs and spends nothing."""
        gateway, signatures = Gateway(load_config()), Signatures()
        events: list[dg.AssetMaterialization] = []
        home, deadline = Home(gateway.config.home), time.monotonic() + TICK_SECONDS
        for key in home.key_names():
            if time.monotonic() > deadline:
                break
            with skipping_errors(key, context):
                if _notes_a_change(KeyFolder(home, key), signatures):
                    events += _new_versions(roots, RunContext(gateway, key), context.instance)
        return dg.SensorResult(asset_events=events)

    return show_changed_inputs


def _notes_a_change(key_folder: KeyFolder, signatures: Signatures) -> bool:
    """Whether an idle key's files were touched since the last look. Only then are they read."""
    if not (seen := key_folder.inputs_seen()) or key_folder.is_running():
        return False
    now = signatures.of_inputs(key_folder, key_folder.registration().settings.files)
    if now != seen:
        key_folder.note_inputs(now)
    return now != seen


def _new_versions(
    roots: Sequence[Recipe], run: RunContext, instance: dg.DagsterInstance
) -> Iterator[dg.AssetMaterialization]:
    """An event for each root whose content differs from the version that Dagster shows."""
    key = run.key_folder.key
    for root in (root for root in roots if root.name not in run.inherited):
        latest = dg.AssetRecordsFilter(dg.AssetKey(root.name), asset_partitions=[key])
        records = instance.fetch_materializations(latest, limit=1).records
        shown = records[0].asset_materialization if records else None
        if shown and (digest := root_digest(root, run)) != (shown.tags or {}).get(DATA_VERSION):
            why = "Its files or settings changed since the last run."
            yield dg.AssetMaterialization(
                root.name, why, partition=key, tags={DATA_VERSION: digest}
            )
