"""Puts the report together. The page is made from the Markdown, so the two cannot disagree."""

from collections.abc import Iterator
from typing import NamedTuple

from assets.publication.findings import Findings
from assets.publication.grounding.grounds import grounds_of
from assets.publication.layout import evidence_charts, odds_charts
from assets.publication.layout.arrangement import Arrangement
from assets.publication.layout.canvas import Canvas
from assets.publication.layout.editions import Edition, editions_of
from assets.publication.layout.page import FOLDER, render_page
from assets.publication.layout.wording import Wording
from resources.markdown import render
from resources.pack_files import PackFiles
from resources.store import Store
from schemas.publication import Report

TEMPLATES = sorted(FOLDER.iterdir())
CHARTS = (
    (
        "scenarios",
        odds_charts.distribution,
        "The distribution of the answer, with its middle 80% shaded",
    ),
    (
        "scenarios",
        odds_charts.scenarios,
        "The probability of each outcome, with the range of the draws",
    ),
    ("history", odds_charts.history, "The probabilities over time"),
    ("timeline", evidence_charts.timeline, "When the evidence was written"),
    ("network", evidence_charts.network, "How the actors are related"),
    ("coverage", evidence_charts.coverage, "What the dossier has on each actor"),
    ("world", odds_charts.world, "Simulated: the world state, round by round"),
)


class Chart(NamedTuple):
    title: str
    path: str
    svg: str


def write_report(findings: Findings, store: Store) -> Report:
    draft = findings.draft(store)
    files = dict(PackFiles.drafted(draft, store).contents)
    written: dict[str, str] = {}
    for edition in editions_of(PackFiles(files)).values():
        written |= _texts(findings, edition)
        files.update({path: text.encode() for path, text in written.items()})
        written[f"{edition.name}.html"] = render_page(edition)
    markdown, html = written.pop("report.md"), written.pop("report.html")
    records = draft.records | {path: store.put(text.encode()) for path, text in written.items()}
    return Report(**dict(draft) | {"records": records}, markdown=markdown, html=html)


def _texts(findings: Findings, edition: Edition) -> dict[str, str]:
    w, charts = edition.wording, dict[str, Chart]()
    for name, chart in _charts(findings, w):
        charts.setdefault(name, chart)
    grounds = grounds_of(
        findings.accepted.values(), findings.passages.values(), findings.sources.values()
    )
    outcomes = w.outcomes(findings.forecast)
    markdown = render(
        FOLDER / "report.md.j2",
        **vars(findings),
        w=w,
        say=w.say,
        prose=edition.prose,
        grounds=grounds,
        shown=outcomes,
        charts=charts,
        arranged=Arrangement(findings, edition.prose, grounds, outcomes),
        disclosures=findings.disclosures(),
    )
    return {f"{edition.name}.md": markdown} | {chart.path: chart.svg for chart in charts.values()}


def _charts(findings: Findings, w: Wording) -> Iterator[tuple[str, Chart]]:
    """Those that have data."""
    for name, draw, english in CHARTS:
        canvas = Canvas(title := w.label(english))
        if height := draw(canvas, findings, w):
            yield name, Chart(title, f"charts/{name}-{w.language}.svg", canvas.svg(height))
