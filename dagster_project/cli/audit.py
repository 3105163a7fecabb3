"""The `audit` command: a user's own text against their documents."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten
from typing import Annotated

import typer
from typer import Argument, Option

from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json, working
from dagster_project.services import draft_audit
from schemas.draft_audit import AuditedStatement
from schemas.stops import Refusal


def audit(
    draft: Annotated[Path, Argument(help="Your memo, in any format that --docs takes.")],
    docs: Annotated[list[str], Option(metavar="PATH", help="What it should rest on. Repeats.")],
    strict: Annotated[bool, Option("--strict", help="Exit 3 unless all is supported.")] = False,
    as_json: options.Json = False,
) -> None:
    """Check your own text statement by statement, with local models, and list what to revise."""
    with clear_errors(as_json), working():
        result = draft_audit.audit(draft, docs)
    statements, unread = result.statements, result.unread
    tally = Counter(statement.verdict for statement in statements)
    if as_json:
        rows = [statement.model_dump() for statement in statements]
        print_json({"statements": rows, "counts": tally, "unread": unread})
    else:
        counts = ", ".join(f"{number} {verdict}" for verdict, number in tally.most_common())
        typer.echo(
            "\n".join([*_to_revise(statements), *(f"Not read: {u}" for u in unread), counts])
        )
    raise typer.Exit(Refusal.exit_code if strict and tally.keys() != {"supported"} else 0)


def _to_revise(statements: list[AuditedStatement]) -> Iterator[str]:
    for number, statement in enumerate(statements, start=1):
        if statement.advice:
            yield f"{number}. {statement.verdict.title()}: {_marked(statement)}"
            for difference in statement.differences:
                instead = f"“{difference.source}”" if difference.source else "no such words"
                yield f"   You wrote “{difference.draft}”; the source has {instead}."
            if statement.verdict == "partial":
                yield from (f"   Not found: {part}" for part in statement.unsupported_parts)
            for passage in statement.passages[:1]:
                quote = shorten(passage.quote, 300, placeholder="…")
                yield f"   Nearest, in {passage.source}: “{quote}”"
            yield f"   {statement.advice}\n"


def _marked(statement: AuditedStatement) -> str:
    """The statement, with the words that differ from its source in [[double brackets]]."""
    text = statement.text
    for found in reversed(statement.differences):
        text = f"{text[: found.start]}[[{found.draft}]]{text[found.end :]}"
    return text
