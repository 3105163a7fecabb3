"""The commands that explore a sealed forecast: fork, interview and search."""

from dataclasses import asdict
from typing import Annotated

import typer
from typer import Argument, Context, Option

from assets.intake.forks import WhatIf, admit_fork
from assets.intake.questions import check_date
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, working
from dagster_project.cli.forecasting import carry_out, choices_in, config_in
from resources.config import load_config


def fork(
    context: Context,
    key: options.Revision,
    name: Annotated[str, Argument(help="A short name for the what-if.")],
    event: Annotated[list[str] | None, Option(help="Something to suppose. Repeats.")] = None,
    on: Annotated[str | None, Option(metavar="DATE", help="When it happens.")] = None,
    actor: Annotated[str | None, Option(help="An actor to change.")] = None,
    change: Annotated[str | None, Option(help="What is now true of that actor.")] = None,
    actors: options.Actors = None,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    seeds: options.Seeds = None,
    simulate: options.Simulation = None,
    max_cost: options.MaxCost = None,
    max_tokens: options.MaxTokens = None,
    as_json: options.Json = False,
) -> None:
    """Register and run a what-if, on the research of a sealed forecast."""
    with clear_errors(as_json):
        config, asked = (
            config_in(context.params),
            WhatIf(name, tuple(event or ()), on, actor, change),
        )
        carry_out([admit_fork(key, asked, choices_in(context.params), config)], config, as_json)


def interview(
    context: Context,
    key: options.Revision,
    actor: Annotated[str, Argument(help="A name, several parted by commas, or `all`.")],
    text: Annotated[str, Argument(help="The question.")],
    max_cost: options.MaxCost = None,
    max_tokens: options.MaxTokens = None,
    as_json: options.Json = False,
) -> None:
    """Put a question to simulated actors, after their run has ended."""
    from dagster_project import interviewing

    with clear_errors(as_json), working():
        held, usage = interviewing.interview(key, actor, text, config_in(context.params))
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
    from dagster_project.interviewing import search_graph

    with clear_errors(as_json), working():
        dates = check_date("--since", since), check_date("--until", until)
        hits = search_graph(key, text, *dates, load_config())
    if as_json:
        print_json([asdict(hit) for hit in hits])
    else:
        lines = [f"{hit.node_id}  {hit.label} {hit.published or ''}\n  {hit.text}" for hit in hits]
        typer.echo("\n".join(lines) or "Nothing was found.")
