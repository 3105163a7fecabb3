"""The analyst's decisions, which the next run applies: review, approve and withdraw."""

from typing import Annotated

import typer
from typer import Argument, Context, Option

from dagster_project.cli import options
from dagster_project.cli.ask import exit_code_of
from dagster_project.cli.console import clear_errors, print_json, working
from dagster_project.services import reviews
from schemas.inputs import inputs_of
from schemas.requests import ReviewRequest

REVIEW_INPUTS = inputs_of(ReviewRequest.model_fields)


@options.with_flags(REVIEW_INPUTS, only=REVIEW_INPUTS.keys() - {"key"})
def review(context: Context, key: options.Key, as_json: options.Json = False) -> None:
    """Record a decision on a source, claim, contradiction, actor or check. With none, list them."""
    with clear_errors(as_json):
        result = reviews.review(ReviewRequest(**options.given_in(context, REVIEW_INPUTS)))
    next_action = f"Run `forecastle run {result.key}`."
    if as_json:
        rows = [made.model_dump(exclude={"format_version"}) for made in result.decisions]
        print_json({"key": result.key, "decisions": rows, "next_action": next_action})
    else:
        lines = [f"{made.subject} {made.status}: {made.reason}" for made in result.decisions]
        typer.echo(
            "\n".join([*lines, f"Next: {next_action}"] if lines else ["Nothing has been decided."])
        )


def approve(
    key: options.Key,
    gate: Annotated[str | None, Option(help="Approve only if it waits at this one.")] = None,
    note: Annotated[
        str | None, Option("--note", "--reason", help="A note to seal with it.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Approve the gate at which a guided run is waiting."""
    with clear_errors(as_json):
        result = reviews.approve(key, gate, note)
    next_action = f"Run `forecastle run {result.key}`."
    if as_json:
        print_json(result.model_dump() | {"next_action": next_action})
    else:
        typer.echo(f"Approved the {result.gate} of {result.key}.\nNext: {next_action}")


@options.with_caps
def withdraw(
    context: Context,
    source: Annotated[str, Argument(help="Its id, address, title or file.")],
    reason: Annotated[
        str, Option(help=REVIEW_INPUTS["reason"].description, show_default=False)
    ] = "",
    restore: Annotated[bool, Option("--restore", help="Take a withdrawal back.")] = False,
    only_list: Annotated[bool, Option("--dry-run", help="Only list the keys.")] = False,
    as_json: options.Json = False,
) -> None:
    """Strike a source from every key, and refresh exactly those that had it."""
    from dagster_project.cli.run_summary import summary_lines, summary_object
    from dagster_project.services import withdrawals

    request = withdrawals.WithdrawRequest(
        source=source, reason=reason, restore=restore, only_list=only_list
    )
    with clear_errors(as_json), working():
        result = withdrawals.withdraw(request, options.config_in(context))
    kept = "which keeps its base's revision until you repeat its `fork`"
    lines = [
        f"It bears on {key}" for key in (*result.keys, *(f"{k}, {kept}" for k in result.forks))
    ]
    for line in (*lines, *(line for run in result.runs for line in summary_lines(run))):
        typer.echo(line, err=as_json)
    if as_json:
        runs = list(map(summary_object, result.runs))
        print_json({"keys": result.keys, "forks": result.forks, "runs": runs})
    raise typer.Exit(exit_code_of(result.runs))
