"""Finds what Dagster recorded of the keys that were removed with their packs, and deletes it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from dagster._serdes import pack_value

from assets.engine.decorators import KEYS
from assets.engine.orphans import PARTITION_TAG
from dagster_project.deploy import storage
from dagster_project.instance import open_instance
from resources.storage.home import Home
from resources.storage.removals import Removals
from schemas.removals import Removal


def purge_history(removals: list[Removal], kept: Mapping[str, str | None], home: Home) -> None:
    """Deletes the removed keys' runs, events and ticks. `kept` has every other key's question."""
    with ExitStack() as stack:
        instances = [stack.enter_context(open_instance(home))]
        if storage.has_earlier_sqlite_history(instances[0]):
            defaults = InstanceRef.from_dir(str(home.dagster), config_filename="absent.yaml")
            instances.append(stack.enter_context(dg.DagsterInstance.from_ref(defaults)))
        removals = [_with_run_ids(removal, kept, instances) for removal in removals]
        for removal in removals:
            Removals(home).note(removal)
        run_ids = {run_id for removal in removals for run_id in removal.run_ids}
        gone = [removal.key for removal in removals if removal.key not in kept]
        for instance in instances:
            storage.delete_runs(instance, run_ids)
            for key in gone:
                storage.delete_partition(instance, str(KEYS.name), key)
                storage.delete_launches(instance, key, _naming(key))
            storage.delete_ticks_of(instance, run_ids)
            storage.refresh_assets(instance)
    storage.compact_sqlite(home.dagster)


def _with_run_ids(
    removal: Removal, kept: Mapping[str, str | None], instances: list[dg.DagsterInstance]
) -> Removal:
    """Adds the ids of the runs to delete. A key that was asked again since keeps its new runs."""
    until = removal.removed_at if removal.key in kept else None
    found = {
        record.dagster_run.run_id
        for instance in instances
        for record in instance.get_run_records()
        if (until is None or record.create_timestamp <= until)
        and _is_about(removal, record.dagster_run, kept, instance)
    }
    return removal.model_copy(update={"run_ids": tuple(sorted({*removal.run_ids, *found}))})


def _is_about(
    removal: Removal,
    run: dg.DagsterRun,
    kept: Mapping[str, str | None],
    instance: dg.DagsterInstance,
) -> bool:
    """Whether a run is the key's own, or has no key and mentions this one or its question."""
    if partition := run.tags.get(PARTITION_TAG):
        return partition == removal.key
    events = [pack_value(event) for event in instance.all_logs(run.run_id)]
    text = " ".join(" ".join(_strings([run.run_config, run.tags, events])).split())
    question = None if removal.question in kept.values() else removal.question
    return _naming(removal.key)(text) or bool(question and question in text)


def _naming(key: str) -> Callable[[str], bool]:
    """Whether a text has the key itself, not a longer id or a fork. Markdown's escapes aside."""
    after = r"(?!\.*[\w-])" if "~" in key else "(?!~)"
    pattern = re.compile(rf"(?<![\w.-]){re.escape(key)}{after}", re.ASCII)
    return lambda text: bool(pattern.search(re.sub(r"\\+([nrt])?", _unescaped, text)))


def _unescaped(escape: re.Match[str]) -> str:
    return " " if escape[1] else ""


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _strings(item)
