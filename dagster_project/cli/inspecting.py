"""The commands that only look: status, verify and doctor."""

from pathlib import Path
from typing import Annotated, TypeVar

import typer
from typer import Argument, Option

from dagster_project.cli import options
from dagster_project.cli.advice import with_flags
from dagster_project.cli.console import clear_errors, labelled, print_json, table, working
from dagster_project.services import overview
from resources.config import load_config
from schemas.builds import Status
from schemas.forecast import percent
from schemas.gates import Check
from schemas.listings import Headline
from schemas.stops import BadInput, Refusal
from schemas.wording import count

QUESTION_WIDTH = 48
WithAdvice = TypeVar("WithAdvice", Status, Check)


def status(
    key: Annotated[str | None, Argument(help="One key; all of them if left out.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the questions with their odds and state. With a key, say what is stale and why."""
    with clear_errors(as_json):
        statuses = list(map(_worded, overview.status(key)))
        headlines = {} if as_json else overview.headlines()
    if as_json:
        print_json([found.model_dump() | {"usage": found.usage.as_json()} for found in statuses])
    elif key:
        typer.echo(_in_detail(statuses[0]))
    elif statuses:
        rows = [_row(found, headlines.get(found.key)) for found in statuses]
        header = ["Question", "Probability", "Last change", "Due", "State", "Key"]
        typer.echo("\n".join([*table(header, rows), "For more on one: `forecastle status KEY`."]))
    else:
        typer.echo("No question has been asked yet. Try `forecastle demo`.")


def _worded(found: WithAdvice) -> WithAdvice:
    advice = found.next_action and with_flags(found.next_action)
    return found.model_copy(update={"next_action": advice})


def _row(found: Status, headline: Headline | None) -> list[str]:
    question = found.question[:QUESTION_WIDTH] + "…" * (len(found.question) > QUESTION_WIDTH)
    if not headline:
        return [question, "", "", "", found.state, found.key]
    odds = f"{headline.outcome} {percent(headline.probability)}"
    change = "" if headline.change is None else f"{round(headline.change * 100):+d} points"
    return [question, odds, change, str(headline.resolves), found.state, found.key]


def verify(
    pack: Annotated[Path, Argument(help="A pack's folder.")], as_json: options.Json = False
) -> None:
    """Check a pack on its own: its seal, its schemas and every quote."""
    from assets.publication.verification import verify_pack

    with clear_errors(as_json):
        result = verify_pack(pack)
    receipt = result.receipt
    if as_json:
        sealed = receipt.model_dump(include={"key", "revision", "seal"}) if receipt else {}
        print_json({"verified": not result.problems, "problems": result.problems, **sealed})
    elif result.problems or not receipt:
        advice = "Next: do not rely on this copy. Get the pack again from whoever sealed it."
        typer.echo("\n".join(["Verification failed.", *result.problems, advice]))
    else:
        files = count(len(receipt.files), "file")
        typer.echo(f"Verified {receipt.key}:r{receipt.revision}, {files}.\nSeal: {receipt.seal}")
    raise typer.Exit(Refusal.exit_code if result.problems else 0)


def doctor(
    model: Annotated[str | None, Option(help="A model to try, in place of the usual one.")] = None,
    download: Annotated[bool, Option("--download", help="Fetch missing local models.")] = False,
    as_json: options.Json = False,
) -> None:
    """Check the home, the disk, the downloads, the graph and the model, with one tiny call."""
    from dagster_project.services.doctor import examine

    checks = []
    with clear_errors(as_json), working() as echo:
        for check in map(_worded, examine(load_config(), model, download)):
            checks.append(check)
            fix = f"\n      Fix: {check.next_action}" if check.next_action else ""
            echo(f"{check.status:<5} {check.name}: {check.detail}{fix}", err=as_json)
    healthy = all(check.status != "fail" for check in checks)
    if as_json:
        print_json({"healthy": healthy, "checks": [check.model_dump() for check in checks]})
    raise typer.Exit(0 if healthy else BadInput.exit_code)


def _in_detail(found: Status) -> str:
    possible = found.usage.possible
    fields = {
        found.state.title(): found.key,
        "Question": found.question,
        "Cause": found.cause,
        "Because": "; ".join(found.reasons),
        "Estimate": f"at most about {found.estimate}" if found.estimate.model_calls else None,
        "To check": ", ".join(found.stale) if found.state == "stale" else None,
        "Pack": found.pack,
        **{stage.title(): str(usage) for stage, usage in found.usage.by_stage.items()},
        "Spent": str(found.usage.total),
        "Of which": f"possibly billed: {possible}" if possible.model_calls else None,
        "Next": found.next_action,
    }
    return "\n".join(labelled(fields))
