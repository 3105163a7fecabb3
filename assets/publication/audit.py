"""The publication audit. It reads the final bytes as a stranger would, and changes none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from itertools import pairwise
from urllib.parse import unquote

from assets.publication import inspection, markup
from assets.publication.freeze import REBUILD, REWRITE, freeze_checks
from resources.pack_files import PackFiles
from schemas.base import Disclosure
from schemas.forecast import Forecast, percent
from schemas.gates import Verdict, check
from schemas.intake import Question
from schemas.markets import MarketSnapshot
from schemas.research import Claim, Source
from schemas.simulation import Action

REQUIRED_SECTIONS = ("Forecast", "Evidence for", "Evidence against", "Actors", "Limits", "Sources")
APPENDIX = "Appendix: simulation"
TELLING_LENGTH = 40  # a shorter simulated post could turn up in real text by chance


@dataclass(frozen=True)
class Line:
    """A heading, paragraph, list item or table cell of the report."""

    section: str
    is_heading: bool
    is_quoted: bool
    words: str
    citations: list[str]


def audit_publication(files: PackFiles) -> Verdict:
    frozen = freeze_checks(files, "forecast")
    if frozen[0].status == "fail":  # its files cannot be read
        return Verdict(checks=tuple(frozen))
    lines = list(_lines(files.text("report.md")))
    return Verdict(
        checks=(
            *frozen,
            check("coherence", inspection.forecast_problems(files), REBUILD),
            check("sections", _empty_sections(lines), REWRITE),
            check("citations", list(_bad_citations(lines, files)), REWRITE),
            check("links", _unknown_links(files), REWRITE),
            check("probabilities", list(_misstated_odds(lines, files)), REWRITE),
            check("disclosures", _undisclosed(lines, files), REWRITE),
            check("simulation", list(_simulation_leaks(lines, files)), REWRITE),
            check("page", _page_faults(lines, files.text("report.html")), REWRITE),
        )
    )


def _lines(markdown: str) -> Iterator[Line]:
    section, quote_depth = "", 0
    for opener, token in pairwise(markup.parser().parse(markdown)):
        quote_depth += opener.nesting if opener.tag == "blockquote" else 0
        if token.type == "inline":
            words = markup.words_of(token)
            section = words if opener.tag == "h2" else section
            is_heading = opener.type == "heading_open"
            yield Line(section, is_heading, quote_depth > 0, words, markup.citations_of(token))


def _empty_sections(lines: list[Line]) -> list[str]:
    filled = {line.section for line in lines if not line.is_heading}
    return [
        f"The section “{wanted}” is missing or empty."
        for wanted in (*REQUIRED_SECTIONS, APPENDIX)
        if not any(section.startswith(wanted) for section in filled)
    ]


def _bad_citations(lines: list[Line], files: PackFiles) -> Iterator[str]:
    accepted = files.accepted_claims()
    if not any(line.citations for line in lines):
        yield "The report cites nothing."
    for line in lines:
        if line.is_quoted and not line.citations and not line.words.startswith("—"):
            yield f"A quotation has no citation: {line.words[:60]}"
        for claim_id in line.citations:
            if (
                (claim := accepted.get(claim_id))
                and line.is_quoted
                and line.words != _as_shown(claim)
            ):
                yield f"The words cited to {claim_id} are not that claim's."


def _unknown_links(files: PackFiles) -> list[str]:
    """Judged from the ledger alone: nothing is fetched."""
    normalise = markup.parser().normalizeLink
    sources = files.rows("sources.jsonl", Source)
    urls = [url for source in sources for url in (source.url, source.snapshot_url) if url]
    urls += [match.market.url for match in files.one("markets.json", MarketSnapshot).matches]
    known = {unquote(normalise(url)) for url in urls}
    links = map(unescape, re.findall(r'<a [^>]*href="(?!#)([^"]*)"', files.text("report.html")))
    return [
        f"The report links to {link[:80]}, which is no source's address."
        for link in links
        if unquote(link) not in known
    ]


def _as_shown(claim: Claim) -> str:
    return f"“{claim.text}”" if claim.verbatim else claim.text


def _misstated_odds(lines: list[Line], files: PackFiles) -> Iterator[str]:
    forecast = files.one("forecast.json", Forecast)
    said = [line.words for line in lines if line.section == "Forecast" and not line.is_heading]
    for scenario in forecast.scenarios:
        if (scenario.name, percent(scenario.probability)) not in pairwise(said):
            yield f"The report does not give “{scenario.name}” its probability in forecast.json."
    leader = forecast.ranked[0]
    stated = rf"“{re.escape(leader.name)}”.*?, at {re.escape(percent(leader.probability))}"
    if not (said and re.search(stated, said[0])):
        yield "The report does not open with the likeliest outcome and its probability."


def _undisclosed(lines: list[Line], files: PackFiles) -> list[str]:
    limits = {line.words for line in lines if line.section == "Limits"}
    return [
        f"The report does not disclose: {note.text}"
        for note in files.rows("disclosures.jsonl", Disclosure)
        if note.text not in limits
    ]


def _simulation_leaks(lines: list[Line], files: PackFiles) -> Iterator[str]:
    question = files.one("question.json", Question)
    claims = [claim.text for claim in files.accepted_claims().values()]
    titles = [source.title for source in files.rows("sources.jsonl", Source)]
    claims += files.one("forecast.json", Forecast).conditional_on
    real = " ".join([question.text, question.criteria or "", *question.options, *claims, *titles])
    actions = files.rows("simulation/actions.jsonl", Action)
    posts = {" ".join(a.text.split()) for a in actions if len(a.text) >= TELLING_LENGTH}
    invented = [post for post in posts if post not in real]
    for line in lines:
        is_marked = line.section == APPENDIX and line.words.startswith("Simulated ")
        if not is_marked and any(post in line.words for post in invented):
            yield f"A simulated post is not marked as one, in “{line.section}”."


def _page_faults(lines: list[Line], html: str) -> list[str]:
    shown = unescape(re.sub(r'<a class="cite".*?</a>|<[^>]*>', "", html))
    faults = [f"The page lacks: {line.words[:60]}" for line in lines if line.words not in shown]
    if re.search(r"<(script|link|img|iframe|object|embed)\b", html, re.IGNORECASE):
        faults.append("The page is not self-contained.")
    return faults
