"""The `verify` command: checks a pack with nothing but its own files."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json
from schemas.stops import Refusal
from schemas.wording import count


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
