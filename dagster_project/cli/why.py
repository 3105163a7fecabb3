"""The `why` command: from a probability down to its passages, with no model call."""

from collections.abc import Iterator
from typing import Annotated

import typer
from typer import Argument

from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, print_json
from dagster_project.services import explanations
from dagster_project.services.explanations import Reason, SeriesBasis, Why
from resources.text.plain import plain
from schemas.forecast import percent, percent_range

SIDES = {"for": "Also for it", "against": "Also against it"}


def why(
    key: options.Revision,
    scenario: Annotated[str | None, Argument(help="Default: the likeliest.")] = None,
    as_json: options.Json = False,
) -> None:
    """Walk from a probability to its drivers, claims, passages and sources."""
    with clear_errors(as_json):
        found = explanations.why(key, scenario)
    if as_json:
        print_json(found.model_dump(mode="json"))
    else:
        typer.echo("\n".join(_why_lines(found)))


def _why_lines(found: Why) -> Iterator[str]:
    odds = found.scenario
    yield f"{found.key}: {found.question}"
    yield from (f"Given: {condition}" for condition in found.conditional_on)
    yield f"\n“{odds.name}”: {percent(odds.probability)}"
    if found.series:
        yield from _series_lines(found.series, odds.outside_view or 0)
    elif odds.outside_view is not None:
        yield f"  Outside view {percent(odds.outside_view)}, from such questions as:"
        yield from (
            f"    {case.text} ({case.outcome})" for case in found.reference_class.nearest[:3]
        )
    draws = percent_range(odds.lowest_draw, odds.highest_draw).lower()
    spread = f"; the draws gave {draws}" if odds.lowest_draw < odds.highest_draw else ""
    if not (found.series and found.series.is_the_forecast):
        yield f"  Estimate from the evidence: {percent(odds.from_evidence)}{spread}"
        yield from (f"    {reason}" for reason in (found.series.reasons if found.series else ()))
    if odds.without_market != odds.from_evidence:
        yield f"  Recalibrated {percent(odds.without_market)}"
    yield from (
        f"  Market {percent(m.price)} for “{m.scenario}”: {m.market.url}" for m in found.markets
    )
    groups = {"What drove it": [reason for reason in found.claims if reason.is_driver]}
    for side, title in SIDES.items():
        groups[title] = [r for r in found.claims if r.direction == side and not r.is_driver]
    for title, reasons in groups.items():
        if reasons:
            yield f"\n{title}"
        for reason in reasons:
            yield from _reason_lines(reason)


def _series_lines(series: SeriesBasis, odds: float) -> Iterator[str]:
    kind = "PRIVATE series" if series.is_private else "series"
    yield f"  Baseline {percent(odds)}, from the {kind} “{series.name}” ({series.source}):"
    yield from (f"    {fact}" for fact in series.facts)
    weights = sorted(series.weights.items(), key=lambda pair: -pair[1])
    if shares := [f"{name} {weight:.0%}" for name, weight in weights if weight >= 0.005]:
        yield f"    Its methods: {', '.join(shares)}."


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
        quote = "the same words" if words == reason.text else f"“{words}”"
        yield f"    {passage.evidence_id}, {where}: {quote}"
    about = "PRIVATE: " if source.is_private else ""
    about += f"{source.title}, {source.published or 'undated'} {source.url or ''}"
    yield f"      {source.source_id}: {about}".rstrip()
