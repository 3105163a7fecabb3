"""The `show` command: a key's sources, claims or actors."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import typer
from typer import Argument

from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, working
from schemas.base import Record
from schemas.intake import DatedBy
from schemas.listings import ListedClaim, ListedSource
from schemas.wording import count

DATED_BY: dict[DatedBy, str] = {
    "manifest": "from the manifest",
    "text": "from its text",
    "file name": "from its name",
    "e-mail": "from the e-mail that it came with",
    "last row": "from its last row or entry",
    "file properties": "when it was saved",
    "assumption": "assumed",
    "guess": "a guess from the page",
}


def show(
    key: options.Key,
    what: Annotated[
        Literal["sources", "claims", "actors"], Argument(help="What to list.")
    ] = "sources",
    as_json: options.Json = False,
) -> None:
    """List a key's sources, claims or actors, with their ids. For a file, say if it was used."""
    from dagster_project.services import listings

    rows: Sequence[Record]
    with clear_errors(as_json), working():
        if what == "sources":
            rows = sources = listings.list_sources(key)
            used = sum(source.used for source in sources)
            lines = [line for source in sources for line in _lines(source)]
            lines.append(f"{used} used, {len(sources) - used} not used.")
        elif what == "claims":
            rows = claims = listings.list_claims(key)
            lines = list(map(_claim_lines, claims))
        else:
            rows = actors = listings.list_actors(key)
            lines = [
                f"{actor.actor_id}  {actor.name}, {actor.title or actor.kind}" for actor in actors
            ]
    if as_json:
        print_json([row.model_dump(mode="json") for row in rows])
    else:
        typer.echo("\n".join(lines) or f"It has no {what} yet.")


def _claim_lines(claim: ListedClaim) -> str:
    state = "" if claim.accepted else " (set aside)"
    return (
        f"{claim.claim_id}{state}  {claim.origin}, {claim.published or 'undated'}\n  {claim.text}"
    )


def _lines(source: ListedSource) -> Iterator[str]:
    yield "  ".join(filter(None, [" ".join(source.name.split()), source.source_id]))
    if source.title:
        dated = f"{source.published}, {DATED_BY[source.dated_by]}" if source.dated_by else "none"
        yield f"  Date:      {dated}"
    if source.series:
        yield f"  Used:      as the series {source.series}"
    elif source.used:
        yield f"  Used:      {count(source.passages, 'passage')} in the evidence"
    else:
        yield f"  Not used:  it {source.cause}"
    if notes := ["private", *source.notes] if source.is_private else source.notes:
        yield f"  Notes:     {'; '.join(notes)}"
