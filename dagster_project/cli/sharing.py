"""The commands that serve a sealed pack: export and chat."""

from typing import Annotated

import typer
from typer import Argument, Context, Option

from assets.intake.questions import check_language
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, working
from dagster_project.cli.forecasting import config_in
from resources.config import load_config
from resources.home import Home


def export(
    key: options.Revision,
    form: Annotated[str, Option("--format", help="pdf, brief, digest, csv or client.")] = "pdf",
    out: Annotated[
        str | None, Option(metavar="PATH", help="Default: a name made from the key.")
    ] = None,
    language: Annotated[str | None, Option(help="en or zh, if the pack has both.")] = None,
    as_json: options.Json = False,
) -> None:
    """Write a sealed forecast as a PDF, a brief, a digest, CSV, or a pack for a client."""
    from assets.publication.exports.exporting import export_pack

    with clear_errors(as_json):
        slot, revision = Home(load_config().home).revision(key)
        path = export_pack(slot.pack(revision), form.lower(), out, check_language(language))
    if as_json:
        print_json(
            {"key": slot.key, "revision": revision, "format": form.lower(), "out": str(path)}
        )
    else:
        typer.echo(path)


def chat(
    context: Context,
    key: options.Revision,
    text: Annotated[str, Argument(help="The question.")],
    max_cost: options.MaxCost = None,
    max_tokens: options.MaxTokens = None,
    as_json: options.Json = False,
) -> None:
    """Ask a sealed report a question. It answers from its pack, with citations."""
    from dagster_project.interviewing import ask_the_report

    with clear_errors(as_json), working():
        answer, usage = ask_the_report(key, text, config_in(context.params))
    if as_json:
        print_json({"key": key} | answer.model_dump() | {"usage": usage.model_dump()})
    else:
        credits = "\n".join(f"{cited.claim_id}  {cited.credit}" for cited in answer.citations)
        typer.echo(f"{answer.answer}\n\n{credits}".strip())
