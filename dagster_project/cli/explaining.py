"""The commands that explain a sealed forecast, with no model: why and diff."""

from collections.abc import Iterator
from typing import Annotated

import typer
from typer import Argument

from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json
from dagster_project.services.explanations import Reason, Why, difference, explain
from resources.config import load_config
from resources.storage.home import Home
from resources.text.plain import plain
from schemas.forecast import percent, percent_range
from schemas.watching import Comparison

SIDES = {"for": "Also for it", "against": "Also against it"}


def why(
    key: options.Revision,
    scenario: Annotated[str | None, Argument(help="Default: the likeliest.")] = None,
    as_json: options.Json = False,
) -> None:
    """Walk from a probability to its drivers, claims, passages and sources."""
    with clear_errors(as_json):
        found = explain(key, scenario, Home(load_config().home))
    print_json(found.model_dump(mode="json")) if as_json else typer.echo(
        "\n".join(_why_lines(found))
    )


def diff(
    before: options.Revision,
    after: Annotated[
        str | None, Argument(help="Default: the first against its last revision.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show what moved between revisions, dates or forks, and the evidence that came and went."""
    with clear_errors(as_json):
        found = difference(before, after, Home(load_config().home))
    if as_json:
        print_json(found.model_dump(mode="json", exclude={"format_version"}))
    else:
        typer.echo("\n".join(_diff_lines(found)))


def _why_lines(found: Why) -> Iterator[str]:
    odds = found.scenario
    yield f"{found.key}: {found.question}"
    yield from (f"Given: {condition}" for condition in found.conditional_on)
    yield f"\n“{odds.name}”: {percent(odds.probability)}"
    if odds.outside_view is not None:
        yield f"  Outside view {percent(odds.outside_view)}, from such questions as:"
        yield from (
            f"    {case.text} ({case.outcome})" for case in found.reference_class.nearest[:3]
        )
    draws = percent_range(odds.lowest_draw, odds.highest_draw).lower()
    yield f"  With the evidence {percent(odds.from_evidence)}; the draws gave {draws}"
    if odds.without_market != odds.from_evidence:
        yield f"  Recalibrated {percent(odds.without_market)}"
    yield from (
        f"  Market {percent(m.price)} for “{m.scenario}”: {m.market.url}" for m in found.markets
    )
    groups = {"What drove it": [reason for reason in found.claims if reason.is_driver]}
    for side, title in SIDES.items():
        groups[title] = [r for r in found.claims if r.direction == side and not r.is_driver]
    for title, reasons in groups.items():
        yield from [f"\n{title}"] * bool(reasons)
        for reason in reasons:
            yield from _reason_lines(reason)


def _reason_lines(reason: Reason) -> Iterator[str]:
    source = reason.source
    yield f"  {reason.claim_id} ({reason.direction}) {reason.origin}: {reason.text}"
    for passage in reason.passages:
        words = plain(passage.quote)
        where = f"characters {passage.start} to {passage.end}"
        if passage.page:
            where += f", page {passage.page}"
        if passage.heading:
            where += f", under “{plain(passage.heading)}”"
        if passage.is_ocr:
            where += ", read by OCR"
        yield f"    {passage.evidence_id}, {where}: " + (
            "quoted" if words == reason.text else f"“{words}”"
        )
    about = "PRIVATE: " if source.is_private else ""
    about += f"{source.title}, {source.published or 'undated'} {source.url or ''}"
    yield f"      {source.source_id}: {about}".rstrip()


def _diff_lines(found: Comparison) -> Iterator[str]:
    yield f"{found.before} → {found.after}"
    for shift in found.shifts:
        ends = " → ".join("none" if p is None else percent(p) for p in (shift.before, shift.after))
        how = "beyond" if shift in found.moves else "within"
        size = f" ({shift.size * 100:+g} points, {how} the draws' spread)"
        yield f"  {shift.scenario}: {ends}" + size * bool(shift.size)
    yield from found.notes
    changes = {
        "Claims that came": [f"{c.claim_id} {c.origin}: {c.text}" for c in found.claims_came],
        "Claims that went": [f"{c.claim_id} {c.origin}: {c.text}" for c in found.claims_went],
        "Sources that came": [": ".join(source) for source in found.sources_came.items()],
        "Sources that went": [": ".join(source) for source in found.sources_went.items()],
        "Actors who came": list(found.actors_came),
        "Actors who went": list(found.actors_went),
    }
    for title, lines in changes.items():
        yield from [f"\n{title}", *(f"  {line}" for line in lines)] if lines else ()
    if not any(changes.values()):
        yield "The evidence is the same."
