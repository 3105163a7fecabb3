"""Puts the report together. The page is made from the Markdown, so the two cannot disagree."""

from collections.abc import Iterator
from typing import NamedTuple

from assets.common.markdown import render
from assets.publication.findings import Findings
from assets.publication.layout import evidence_charts, odds_charts
from assets.publication.layout.arrangement import Arrangement
from assets.publication.layout.canvas import Canvas
from assets.publication.layout.editions import edition_name, editions_of
from assets.publication.layout.inputs import ReportInputs
from assets.publication.layout.page import FOLDER, render_page
from assets.publication.layout.wording import Wording
from resources.storage.pack_files import PackFiles
from resources.storage.store import Store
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
    files = PackFiles.drafted(draft, store)
    written = report_texts(ReportInputs.read(files, draft.receipts))
    written |= report_pages(PackFiles({**files.contents, **written}))
    markdown, html = written.pop("report.md").decode(), written.pop("report.html").decode()
    records = draft.records | {path: store.put(data) for path, data in written.items()}
    return Report(**dict(draft) | {"records": records}, markdown=markdown, html=html)


def report_texts(inputs: ReportInputs) -> dict[str, bytes]:
    """Each edition's Markdown and charts, by their paths in a pack."""
    texts = {}
    for prose in inputs.proses:
        w, charts = Wording(prose.language, prose.glossary), dict[str, Chart]()
        for name, chart in _charts(inputs, w):
            charts.setdefault(name, chart)
        outcomes = w.outcomes(inputs.forecast)
        markdown = render(
            FOLDER / "report.md.j2",
            **vars(inputs),
            w=w,
            say=w.say,
            prose=prose,
            shown=outcomes,
            charts=charts,
            arranged=Arrangement(inputs, prose, outcomes),
        )
        texts[f"{edition_name(prose, inputs.proses[0])}.md"] = markdown.encode()
        texts |= {chart.path: chart.svg.encode() for chart in charts.values()}
    return texts


def report_pages(files: PackFiles) -> dict[str, bytes]:
    return {f"{e.name}.html": render_page(e).encode() for e in editions_of(files).values()}


def _charts(inputs: ReportInputs, w: Wording) -> Iterator[tuple[str, Chart]]:
    """Those that have data."""
    for name, draw, english in CHARTS:
        canvas = Canvas(title := w.label(english))
        if height := draw(canvas, inputs, w):
            yield name, Chart(title, f"charts/{name}-{w.language}.svg", canvas.svg(height))
