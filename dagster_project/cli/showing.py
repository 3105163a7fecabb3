"""The `show` command: what became of each of a key's documents."""

from collections.abc import Iterator
from typing import Annotated, Literal

import typer
from typer import Argument

from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, working
from resources.config import load_config
from resources.home import Home
from schemas.intake import DatedBy
from schemas.listings import ListedSource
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
    what: Annotated[Literal["sources"], Argument(help="What to list.")] = "sources",
    as_json: options.Json = False,
) -> None:
    """List each file and page of a key: its date, and whether it was used, or why not."""
    from dagster_project.listing import list_sources

    with clear_errors(as_json), working():
        listed = list_sources(Home(load_config().home).slot(key))
    if as_json:
        print_json([source.model_dump(mode="json") for source in listed])
        return
    used = sum(source.used for source in listed)
    lines = [line for source in listed for line in _lines(source)]
    typer.echo("\n".join([*lines, f"{used} used, {len(listed) - used} not used."]))


def _lines(source: ListedSource) -> Iterator[str]:
    yield "  ".join(filter(None, [" ".join(source.name.split()), source.source_id]))
    if source.title:
        dated = f"{source.published}, {DATED_BY[source.dated_by]}" if source.dated_by else "none"
        yield f"  Date:      {dated}"
    if source.used:
        yield f"  Used:      {count(source.passages, 'passage')} in the evidence"
    else:
        yield f"  Not used:  it {source.cause}"
    if notes := ["private", *source.notes] if source.is_private else source.notes:
        yield f"  Notes:     {'; '.join(notes)}"
