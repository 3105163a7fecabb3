"""Checks the report's series figures against the sealed series and baseline. It needs no model."""

import math
import re
from collections.abc import Iterator, Sequence
from html import unescape

from assets.common.numbers import unmatched_figures
from assets.common.periods import without_known_durations
from assets.common.support import durations_of, wording_of
from assets.publication.auditing.lines import Line
from assets.publication.grounding.hypotheticals import published_terms
from assets.publication.grounding.series_excerpts import series_excerpts
from assets.publication.layout import markup
from assets.publication.layout.editions import Edition
from assets.publication.layout.extracts import COMPARED, RECENT, RECORD
from assets.publication.layout.series_figures import SLOTS, SeriesFigures
from resources.text.dates import dates_in_english
from schemas import pack
from schemas.quantities import as_number
from schemas.synthesis import Statement

ROUNDING = 0.01  # of the baseline's width, besides half a step


def misstated_series(lines: Sequence[Line], edition: Edition) -> Iterator[str]:
    if not (figures := edition.series_figures):
        return
    yield from _misstated_phrases(lines, figures)
    yield from _misstated_tables(lines, figures)
    yield from _misdrawn_fan(edition, figures)
    for said in edition.written.values():
        yield from _unfounded_figures(said, figures)


def baseline_problems(edition: Edition) -> Iterator[str]:
    """Checks that the series, its baseline and the forecast belong together."""
    forecast, figures = edition.forecast, edition.series_figures
    if bool(forecast.baseline) != bool(figures):
        yield f"Only one of forecast.json and {pack.BASELINE} has a baseline."
    if not (figures and forecast.baseline):
        return
    if forecast.is_baseline and figures.was_moved:
        yield "In forecast.json, a forecast that no model moved differs from its baseline."
    if not (summary := figures.summary):
        return
    projection, start = summary.projection, summary.projection.fan[0]
    if summary.latest.day > forecast.as_of:
        yield f"{pack.SERIES} has a value from after the as-of date."
    if (start.day, start.p50) != summary.latest:
        yield f"{pack.BASELINE} does not start from the latest value in {pack.SERIES}."
    exact = list(map(projection.percentile, (10, 50, 90)))
    slack = ROUNDING * (exact[2] - exact[0]) + max(summary.step or 0, 10**-summary.decimals) / 2
    published = (as_number(value) for _, value in forecast.baseline)
    if not all(math.isclose(*pair, abs_tol=slack) for pair in zip(exact, published, strict=True)):
        yield f"The baseline in forecast.json is not the one in {pack.BASELINE}."
    yes = [s.outside_view or 0 for s in forecast.scenarios if s.name.casefold() == "yes"]
    if projection.yes is not None and not math.isclose(projection.yes, yes[0], abs_tol=0.0101):
        yield f"The baseline's odds in forecast.json are not those in {pack.BASELINE}."


def _misstated_phrases(lines: Sequence[Line], figures: SeriesFigures) -> Iterator[str]:
    """Words each of our phrases anew from the pack. Their sections may hold no other figure."""
    told = set[str]()
    for line in lines:
        if line.part.label == "Limits":  # where a model's assumption may read like a phrase of ours
            continue
        if line.phrase and (slots := line.phrase.slots.keys() & SLOTS):
            told |= slots
            if not (slots <= figures.slots.keys() and line.words == _worded(line, figures)):
                yield f"This disagrees with the sealed series: {line.words[:80]}"
        elif line.is_prose and not line.written and line.part.label in (RECENT, RECORD, COMPARED):
            yield f"This is not from the sealed series: {line.words[:80]}"
    if {"target", "latest", "series_source"} & figures.slots.keys() - told:
        yield "The report leaves out what is forecast, the latest value or the series' source."


def _worded(line: Line, figures: SeriesFigures) -> str:
    assert line.phrase
    return markup.words_of(markup.flat_tokens(figures.w.say(line.phrase.english, **figures.slots)))


def _misstated_tables(lines: Sequence[Line], figures: SeriesFigures) -> Iterator[str]:
    is_compared = figures.was_moved and not figures.forecast.is_baseline
    tables = {RECENT: figures.recent_rows, COMPARED: figures.compared_rows if is_compared else []}
    for label, rows in tables.items():
        cells = [line.words for line in lines if line.kind == "cell" and line.part.label == label]
        if cells != [" ".join(cell.split()) for row in rows for cell in row]:
            yield f"The table under “{label}” does not have the sealed figures."


def _misdrawn_fan(edition: Edition, figures: SeriesFigures) -> Iterator[str]:
    chart = edition.files.text(f"charts/fan-{edition.wording.language}.svg")
    labels = list(map(unescape, re.findall(r'font-weight="bold">([^<]*)<', chart)))
    if labels != (figures.chart_labels if figures.summary else []):
        yield "The fan chart does not have the sealed figures."


def _unfounded_figures(said: Statement, figures: SeriesFigures) -> Iterator[str]:
    """Checks a sentence that cites the series alone. With a passage, the support check does."""
    excerpts = series_excerpts(figures.summary, figures.forecast, figures.question)
    if not excerpts.keys() >= set(said.series_ids):
        yield f"A sentence cites a figure that the sealed series lacks: {said.text[:60]}"
    elif said.series_ids and not said.claim_ids:
        known = [excerpts[name].with_context for name in said.series_ids]
        known += [wording_of(figures.question), published_terms(figures.forecast)]
        durations = durations_of(figures.question, ())
        text = without_known_durations(dates_in_english(said.text), durations)
        if added := [f for f in unmatched_figures(text, " ; ".join(known)) if not f.is_small_word]:
            yield f"The sealed series does not have the {added[0].written} in: {said.text[:60]}"
