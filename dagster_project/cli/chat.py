"""The commands that put a question to a sealed forecast: chat, interview and search."""

from dataclasses import asdict
from typing import Annotated

import typer
from typer import Argument, Context, Option

from assets.operations.questions import check_date
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, working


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
    from dagster_project.services import exploration

    with clear_errors(as_json), working():
        dates = check_date("since", since), check_date("until", until)
        hits = exploration.search(key, text, *dates)
    if as_json:
        print_json([asdict(hit) for hit in hits])
    else:
        lines = [f"{hit.node_id}  {hit.label} {hit.published or ''}\n  {hit.text}" for hit in hits]
        typer.echo("\n".join(lines) or "Nothing was found.")


@options.with_caps
def chat(
    context: Context,
    key: options.Revision,
    text: Annotated[str, Argument(help="The question.")],
    as_json: options.Json = False,
) -> None:
    """Ask a sealed report a question. It answers from its pack, with citations."""
    from dagster_project.services import exploration

    with clear_errors(as_json), working():
        answer, usage = exploration.chat(key, text, options.config_in(context))
    if as_json:
        print_json({"key": key} | answer.model_dump() | {"usage": usage.model_dump()})
    else:
        credits = "\n".join(f"{cited.claim_id}  {cited.credit}" for cited in answer.citations)
        typer.echo(f"{answer.answer}\n\n{credits}".strip())
