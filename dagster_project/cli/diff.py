"""The `diff` command: what moved between two sealed forecasts."""

from collections.abc import Iterator
from typing import Annotated

import typer
from typer import Argument

from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json
from dagster_project.services import explanations
from schemas.forecast import percent
from schemas.watching import Comparison


def diff(
    before: options.Revision,
    after: Annotated[
        str | None, Argument(help="Default: the first against its last revision.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show what moved between revisions, dates or forks, and the evidence that came and went."""
    with clear_errors(as_json):
        found = explanations.diff(before, after)
    if as_json:
        print_json(found.model_dump(mode="json", exclude={"format_version"}))
    else:
        typer.echo("\n".join(_diff_lines(found)))


def _diff_lines(found: Comparison) -> Iterator[str]:
    yield f"{found.before} → {found.after}"
    for shift in found.shifts:
        ends = " → ".join("none" if p is None else percent(p) for p in (shift.before, shift.after))
        how = "beyond" if shift in found.moves else "within"
        has_draws = shift.spread or not found.series_change  # a baseline is one estimate
        spread = f", {how} the draws' spread" if has_draws else ""
        size = f" ({shift.size * 100:+g} points{spread})"
        yield f"  {shift.scenario}: {ends}" + (size if shift.size else "")
    yield from found.notes
    if found.series_change:
        yield found.series_change
    changes = {
        "Claims that came": [f"{c.claim_id} {c.origin}: {c.text}" for c in found.claims_came],
        "Claims that went": [f"{c.claim_id} {c.origin}: {c.text}" for c in found.claims_went],
        "Sources that came": [": ".join(source) for source in found.sources_came.items()],
        "Sources that went": [": ".join(source) for source in found.sources_went.items()],
        "Actors who came": list(found.actors_came),
        "Actors who went": list(found.actors_went),
    }
    for title, lines in changes.items():
        if lines:
            yield "\n  ".join([f"\n{title}", *lines])
    if not (found.series_change or any(changes.values())):
        yield "The evidence is the same."
