"""The `review` command: the analyst's decisions, which the next run applies."""

from typing import Annotated

import typer
from typer import Option

from assets.intake.decisions import decide
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json
from resources.config import load_config
from resources.home import Home

Ids = list[str] | None


def review(
    key: options.Key,
    reject_claim: Annotated[Ids, Option(metavar="ID", help="Use this claim no more.")] = None,
    accept_claim: Annotated[Ids, Option(metavar="ID", help="Use one that was set aside.")] = None,
    resolve: Annotated[Ids, Option(metavar="ID", help="Close a contradiction: both hold.")] = None,
    preserve: Annotated[Ids, Option(metavar="ID", help="Report one without blocking.")] = None,
    waive: Annotated[Ids, Option(metavar="CHECK", help="Set a check aside.")] = None,
    unwaive: Annotated[Ids, Option(metavar="CHECK", help="Withdraw a waiver.")] = None,
    reason: Annotated[str, Option(help="Why. The report shows it.", show_default=False)] = "",
    control: Annotated[
        str, Option(help="What makes up for a waived check.", show_default=False)
    ] = "",
    as_json: options.Json = False,
) -> None:
    """Record a decision on a claim, a contradiction or a check. With none, list those made."""
    asked = {
        "rejected": reject_claim,
        "accepted": accept_claim,
        "resolved": resolve,
        "preserved": preserve,
        "waived": waive,
        "withdrawn": unwaive,
    }
    with clear_errors(as_json):
        slot = Home(load_config().home).slot(key)
        decide(
            slot,
            {status: subjects for status, subjects in asked.items() if subjects},
            reason,
            control,
        )
    decisions, next_action = slot.decisions(), f"Run `forecastle run {key}`."
    if as_json:
        rows = [decision.model_dump(exclude={"format_version"}) for decision in decisions]
        print_json({"key": key, "decisions": rows, "next_action": next_action})
    else:
        lines = [f"{made.subject} {made.status}: {made.reason}" for made in decisions]
        typer.echo(
            "\n".join([*lines, f"Next: {next_action}"] if lines else ["Nothing has been decided."])
        )
