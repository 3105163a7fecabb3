"""Writes the report. The page is made from the Markdown, so the two cannot disagree."""

from assets.publication.findings import Findings
from assets.publication.outline import outline
from assets.publication.page import FOLDER, render_page
from resources.markdown import render
from resources.store import Store
from schemas.publication import Report

TEMPLATES = [
    FOLDER / name
    for name in ("report.md.j2", "estimate.md.j2", "simulation.md.j2", "page.html.j2", "page.css")
]


def write_report(findings: Findings, store: Store) -> Report:
    markdown = _render_markdown(findings)
    html = render_page(markdown, findings, store)
    return Report(**dict(findings.draft(store)), markdown=markdown, html=html)


def _render_markdown(findings: Findings) -> str:
    return render(
        TEMPLATES[0],
        **vars(findings),
        outline=outline(findings),
        disclosures=findings.disclosures(),
        names={actor.actor_id: actor.name for actor in findings.actor_dossier.actors},
    )
