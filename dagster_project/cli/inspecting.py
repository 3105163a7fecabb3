"""The commands that only look: status, verify and doctor."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, labelled, print_json, working
from dagster_project.overview import every_status
from resources.config import load_config
from schemas.builds import Status
from schemas.stops import BadInput, Refusal
from schemas.wording import count


def status(
    key: Annotated[str | None, Argument(help="One key; all of them if left out.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show each key's state, and what is stale."""
    with clear_errors(as_json):
        config = load_config()
        if key is None:
            statuses = every_status(config)
        else:
            from dagster_project.status import status_of

            statuses = [status_of(key, config)]
    if as_json:
        print_json([found.model_dump() | {"usage": found.usage.as_json()} for found in statuses])
    elif len(statuses) == 1:
        typer.echo(_in_detail(statuses[0]))
    else:
        lines = [f"{found.state:<8} {found.key}" for found in statuses]
        typer.echo("\n".join(lines) or "No question has been asked yet. Try `forecastle demo`.")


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
    from dagster_project.doctor import examine

    checks = []
    with clear_errors(as_json), working() as echo:
        for check in examine(load_config(), model, download):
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
