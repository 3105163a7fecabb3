"""The commands that look after a home: ui, cluster, worker, watch, remove and clean."""

from typing import Annotated

import typer
from typer import Argument, Option

from assets.operations.watches import Schedule
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json
from dagster_project.services import cleanup, watches
from resources.config import load_config
from resources.storage.home import Home
from schemas.requests import QUESTION_INPUTS
from schemas.wording import count


def ui(port: Annotated[int, Option(help="On 127.0.0.1.")] = 3000) -> None:
    """Start Dagster's web UI, with the sensors that watch the inbox, reruns and outcomes."""
    from dagster_project.deploy.ui import serve

    with clear_errors(as_json=False):
        serve(Home(load_config().home), port)


def cluster(
    runs: Annotated[int, Option(min=1, help="How many at once: more than the workers' slots.")] = 8,
) -> None:
    """Move the home's Dagster to Postgres and Celery, so that several machines can share it."""
    from dagster_project.deploy.cluster import set_up

    with clear_errors(as_json=False):
        set_up(Home(load_config().home), runs)
    typer.echo("Next: start `forecastle ui` on one machine, and `forecastle worker` on each.")


def worker(slots: Annotated[int, Option(min=1, help="How many runs at once.")] = 1) -> None:
    """Take a cluster's runs, until stopped."""
    from dagster_project.deploy.cluster import work

    with clear_errors(as_json=False):
        work(Home(load_config().home), slots)


def watch(
    key: Annotated[str | None, Argument(help="Leave it out to list the watchlist.")] = None,
    every: Annotated[str | None, Option(help=QUESTION_INPUTS["every"].description)] = None,
    until: Annotated[
        str | None, Option(metavar="DATE", help=QUESTION_INPUTS["until"].description)
    ] = None,
    budget_tokens: Annotated[int | None, Option(help="For all its reruns together.")] = None,
    budget_cost: Annotated[float | None, Option(metavar="DOLLARS", help="Likewise.")] = None,
    on_documents: Annotated[bool, Option("--on-documents", help="Also when they change.")] = False,
    on_market: Annotated[bool, Option("--on-market", help="Also when it moves.")] = False,
    stop: Annotated[bool, Option("--stop", help="Watch it no more.")] = False,
    as_json: options.Json = False,
) -> None:
    """Have a question rerun while `forecastle ui` is running."""
    schedule = Schedule(every, until, budget_tokens, budget_cost, on_documents, on_market)
    with clear_errors(as_json):
        rows = [
            found.watch.model_dump(mode="json", exclude={"format_version"})
            | found.model_dump(mode="json", exclude={"watch"})
            for found in watches.watch(key, schedule, stop)
        ]
    if as_json:
        print_json(rows)
        return
    for row in rows:
        state = f"next on {row['next']}" if row["next"] else "waiting for a change"
        typer.echo(
            f"{row['question_id']}: " + (f"over, as {row['ended']}" if row["ended"] else state)
        )
    typer.echo("Reruns start while `forecastle ui` is running." if rows else "Nothing is watched.")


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
    dry_run: Annotated[bool, Option("--dry-run", help="Only count.")] = False,
    as_json: options.Json = False,
) -> None:
    """Remove what no key uses, and removed keys' history in Dagster. Paid calls are kept."""
    with clear_errors(as_json):
        home = Home(load_config().home)
        files, size, purged = cleanup.clean(home, dry_run)
        kept = home.keys_with_only_packs()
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
