"""The analyst's decisions, which the next run applies: review, approve and withdraw."""

from typing import Annotated

import typer
from typer import Argument, Context, Option

from assets import approvals
from assets.intake.decisions import decide
from assets.intake.registration import Choices, readmit
from assets.intake.withdrawals import plan_restoration, plan_withdrawal
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json
from dagster_project.cli.forecasting import config_in, run_and_tell
from resources.config import load_config
from resources.home import Home
from resources.slot import Slot
from schemas.keys import is_fork
from schemas.ledgers import VERBS

Ids = list[str] | None
Reason = Annotated[
    str, Option(help="Why. Your report shows it, and no export does.", show_default=False)
]


def review(
    context: Context,
    key: options.Key,
    strike_source: Annotated[Ids, Option(metavar="ID", help="Use this source no more.")] = None,
    restore_source: Annotated[Ids, Option(metavar="ID", help="Take a strike back.")] = None,
    reject_claim: Annotated[Ids, Option(metavar="ID", help="Use this claim no more.")] = None,
    accept_claim: Annotated[Ids, Option(metavar="ID", help="Use one that was set aside.")] = None,
    resolve: Annotated[Ids, Option(metavar="ID", help="Close a contradiction: both hold.")] = None,
    preserve: Annotated[Ids, Option(metavar="ID", help="Report one without blocking.")] = None,
    add_actor: Annotated[Ids, Option(metavar="NAME", help="Profile and simulate them.")] = None,
    drop_actor: Annotated[Ids, Option(metavar="NAME", help="Take them out of the cast.")] = None,
    waive: Annotated[Ids, Option(metavar="CHECK", help="Set a check aside.")] = None,
    unwaive: Annotated[Ids, Option(metavar="CHECK", help="Withdraw a waiver.")] = None,
    reason: Reason = "",
    control: Annotated[
        str, Option(help="What makes up for a waived check.", show_default=False)
    ] = "",
    as_json: options.Json = False,
) -> None:
    """Record a decision on a source, claim, contradiction, actor or check. With none, list them."""
    with clear_errors(as_json):
        slot = Home(load_config().home).slot(key)
        decide(
            slot, {status: context.params[verb] for verb, status in VERBS.items()}, reason, control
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


def approve(
    key: options.Key,
    gate: Annotated[str | None, Option(help="Approve only if it waits at this one.")] = None,
    note: Annotated[str | None, Option("--note", "--reason", help="For the pack.")] = None,
    as_json: options.Json = False,
) -> None:
    """Approve the gate at which a guided run is waiting."""
    with clear_errors(as_json):
        given = approvals.approve(Home(load_config().home).slot(key), gate, note)
    next_action = f"Run `forecastle run {key}`."
    if as_json:
        print_json({"key": key, "gate": given.gate, "next_action": next_action})
    else:
        typer.echo(f"Approved the {given.gate} of {key}.\nNext: {next_action}")


def withdraw(
    context: Context,
    source: Annotated[str, Argument(help="Its id, its address, or the file.")],
    reason: Reason = "",
    restore: Annotated[bool, Option("--restore", help="Take a withdrawal back.")] = False,
    only_list: Annotated[bool, Option("--dry-run", help="Only list the keys.")] = False,
    max_cost: options.MaxCost = None,
    max_tokens: options.MaxTokens = None,
    as_json: options.Json = False,
) -> None:
    """Strike a source from every key, and refresh exactly those that had it."""
    with clear_errors(as_json):
        config = config_in(context.params)
        home, plan = Home(config.home), plan_restoration if restore else plan_withdrawal
        withdrawal, affected = plan(source, reason or "-" * only_list, home)
        keys, forks = (
            [key for key in affected if is_fork(key) == wanted] for wanted in (False, True)
        )
        for key in affected:
            kept = ", which keeps its base's revision until you repeat its `fork`" * is_fork(key)
            typer.echo(f"It bears on {key}{kept}", err=as_json)
        runs: list[dict[str, object]] = []
        exit_code = 0
        if not only_list:
            home.ledger.withdrawals.append(withdrawal)
            for is_research in (False, True):  # each goes only as far as it had gone
                own = [key for key in keys if _stopped_at_research(home.slot(key)) == is_research]
                goal = config.model_copy(update={"research_only": is_research})
                ran, code = run_and_tell(
                    [readmit(key, Choices(), goal) for key in own], goal, as_json
                )
                runs, exit_code = [*runs, *ran], exit_code or code
    if as_json:
        print_json({"keys": keys, "forks": forks, "runs": runs})
    raise typer.Exit(exit_code)


def _stopped_at_research(slot: Slot) -> bool:
    return not slot.latest_revision()
