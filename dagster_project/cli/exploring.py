"""The commands that explore a sealed forecast: fork, interview and search."""

from dataclasses import asdict
from typing import Annotated

import typer
from typer import Argument, Context, Option

from assets.operations.forks import WhatIf, validate_fork
from assets.operations.questions import check_date
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, working
from dagster_project.cli.forecasting import carry_out
from resources.config import load_config


@options.with_caps
@options.with_settings("actors", "rounds", "seed", "seeds", "simulate")
def fork(
    context: Context,
    key: options.Revision,
    name: Annotated[str, Argument(help="A short name for the what-if.")],
    event: Annotated[list[str] | None, Option(help="Something to suppose. Repeats.")] = None,
    on: Annotated[str | None, Option(metavar="DATE", help="When it happens.")] = None,
    actor: Annotated[str | None, Option(help="An actor to change.")] = None,
    change: Annotated[str | None, Option(help="What is now true of that actor.")] = None,
    as_json: options.Json = False,
) -> None:
    """Register and run a what-if, on the research of a sealed forecast."""
    with clear_errors(as_json):
        config, asked = (
            options.config_in(context),
            WhatIf(name, tuple(event or ()), on, actor, change),
        )
        carry_out(
            [validate_fork(key, asked, options.settings_in(context), config)], config, as_json
        )


@options.with_caps
def interview(
    context: Context,
    key: options.Revision,
    actor: Annotated[str, Argument(help="A name, several parted by commas, or `all`.")],
    text: Annotated[str, Argument(help="The question.")],
    as_json: options.Json = False,
) -> None:
    """Put a question to simulated actors, after their run has ended."""
    from dagster_project.services import exploration

    with clear_errors(as_json), working():
        held, usage = exploration.interview(key, actor, text, options.config_in(context))
    if as_json:
        answers = [one.model_dump(exclude={"format_version"}) for one in held]
        print_json({"key": key, "answers": answers, "usage": usage.model_dump()})
    else:
        lines = [f"Simulated {one.name}: {one.answer}" for one in held]
        typer.echo(
            "\n\n".join([*lines, "No real person or body said this, and it is not evidence."])
        )


def search(
    key: options.Revision,
    text: Annotated[str, Argument(help="What to look for.")],
    since: Annotated[str | None, Option(metavar="DATE", help="Nothing earlier.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="Nothing later.")] = None,
    as_json: options.Json = False,
) -> None:
    """Search a forecast's knowledge graph by meaning, words and neighbours."""
    from dagster_project.services.exploration import search_graph

    with clear_errors(as_json), working():
        dates = check_date("--since", since), check_date("--until", until)
        hits = search_graph(key, text, *dates, load_config())
    if as_json:
        print_json([asdict(hit) for hit in hits])
    else:
        lines = [f"{hit.node_id}  {hit.label} {hit.published or ''}\n  {hit.text}" for hit in hits]
        typer.echo("\n".join(lines) or "Nothing was found.")
