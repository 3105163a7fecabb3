"""The commands that look after a home: ui, cluster, worker, remove and clean."""

from typing import Annotated

import typer
from typer import Option

from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json
from dagster_project.services import cleanup
from dagster_project.services.defaults import home_of
from schemas.wording import count


def ui(
    port: Annotated[int, Option(help="The port to listen on, at 127.0.0.1.")] = 3000,
    public_url: Annotated[
        str | None, Option(metavar="URL", help="The address of a login proxy in front of it.")
    ] = None,
) -> None:
    """Start Dagster's web UI, with the sensors that watch the inbox, reruns and outcomes."""
    from dagster_project.app.launcher import serve_dagster

    with clear_errors(as_json=False):
        serve_dagster(home_of(), port, public_url)


def cluster(
    runs: Annotated[int, Option(min=1, help="How many at once: more than the workers' slots.")] = 8,
) -> None:
    """Move the home's Dagster to Postgres and Celery, so that several machines can share it."""
    from dagster_project.deploy.cluster import set_up

    with clear_errors(as_json=False):
        set_up(home_of(), runs)
    typer.echo("Next: start `forecastle ui` on one machine, and `forecastle worker` on each.")


def worker(slots: Annotated[int, Option(min=1, help="How many runs at once.")] = 1) -> None:
    """Take a cluster's runs, until stopped."""
    from dagster_project.deploy.cluster import work

    with clear_errors(as_json=False):
        work(home_of(), slots)


def remove(
    key: options.Key,
    packs: Annotated[
        bool, Option("--packs", help="Delete its sealed packs too, or those kept.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Remove a key. Its forks, its other dates and its ledger rows are unharmed."""
    with clear_errors(as_json):
        key = cleanup.remove(key, packs)
    if as_json:
        print_json({"key": key, "packs_removed": packs})
    else:
        kept = "" if packs else " Its sealed packs were kept: export them, or remove with --packs."
        what = "delete its texts and its history in Dagster" if packs else "free the space"
        typer.echo(f"Removed {key}.{kept}\nNext: {what} with `forecastle clean`.")


def clean(
    dry_run: Annotated[
        bool, Option("--dry-run", help="Count what would go, and remove nothing.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Remove what no key uses, and removed keys' history in Dagster. Paid calls are kept."""
    with clear_errors(as_json):
        files, size, purged, kept = cleanup.clean(dry_run)
    if as_json:
        keys = {"history_removed": purged, "packs_kept": kept}
        print_json({"files": files, "bytes": size, "dry_run": dry_run} | keys)
        return
    done = "Would remove" if dry_run else "Removed"
    typer.echo(f"{done} {count(files, 'file')}, {size / 1e6:.1f} MB.")
    for key in purged:
        typer.echo(f"{done} Dagster's history of {key}.")
    for key in kept:
        typer.echo(f"The packs of {key} are kept. `forecastle remove {key} --packs` deletes them.")
