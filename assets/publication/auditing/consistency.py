"""Checks that a sealed report agrees with the rest of its pack. It needs no model."""

import re
from collections.abc import Iterator, Sequence
from html import unescape

from assets.publication.auditing.analyst import is_analysts, misstated_additions
from assets.publication.auditing.lines import Line, lines_of
from assets.publication.auditing.odds import misstated_odds
from assets.publication.auditing.page import page_faults
from assets.publication.auditing.series import baseline_problems, misstated_series
from assets.publication.auditing.statements import misquotations
from assets.publication.layout.editions import Edition, editions_of
from resources.storage.pack_files import PackFiles
from schemas.forecast import percent


def report_problems(files: PackFiles) -> Iterator[str]:
    for edition in editions_of(files).values():
        if problems := list(baseline_problems(edition)):
            yield from problems
            return
        every_line = lines_of(edition)
        lines = [line for line in every_line if not is_analysts(line, edition)]
        added = [line for line in every_line if is_analysts(line, edition)]
        found = [
            *misstated_additions(added, edition),
            *_misstated_terms(lines, edition),
            *misstated_odds(lines, edition),
            *_misdrawn_odds(edition),
            *misstated_series(lines, edition),
            *misquotations(lines, edition),
            *_unwritten_sentences(lines, edition),
        ]
        yield from (f"In {edition.name}.md: {problem}" for problem in found)
        yield from page_faults(edition)


def _misstated_terms(lines: Sequence[Line], edition: Edition) -> Iterator[str]:
    w, opening = edition.wording, [line.words for line in lines if line.part.level == 1]
    forecast = edition.forecast
    if opening[:1] != [" ".join(w.translate(forecast.question).split())]:
        yield "The title is not the question in forecast.json."
    if not all(w.date(day) in "".join(opening[1:2]) for day in (forecast.as_of, forecast.resolves)):
        yield "The dates are not those in forecast.json."


def _misdrawn_odds(edition: Edition) -> Iterator[str]:
    """Checks the bars' labels, in order. A chart of many outcomes leaves the least likely out."""
    chart = edition.files.text(f"charts/scenarios-{edition.wording.language}.svg")
    labels = map(unescape, re.findall(r'font-weight="bold">([^<]*)<', chart))
    odds = iter(percent(scenario.probability) for scenario in edition.forecast.scenarios)
    if not all(label in odds for label in labels):
        yield "The chart's probabilities are not those in forecast.json."


def _unwritten_sentences(lines: Sequence[Line], edition: Edition) -> Iterator[str]:
    """Checks that each written sentence is shown as recorded, since the audit passed only that."""
    shown = {line.written for line in lines}
    for said in edition.written.values():
        if said not in shown:
            yield f"A sentence is not as it was written: {said.text[:60]}"
    if edition.forecast.rationale not in ((), edition.prose.rationale) and edition.name == "report":
        yield "The rationale in forecast.json is not the report's."
