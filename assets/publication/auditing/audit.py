"""The publication audit's checks, on the report and on any translation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import unescape
from itertools import pairwise
from urllib.parse import unquote

from assets.common.markdown import linkable
from assets.common.numbers import have_same_figures
from assets.common.series_summary import SeriesSummary
from assets.publication import inspection
from assets.publication.auditing import statements
from assets.publication.auditing.lines import SECTIONS_OF_PROSE, Line, lines_of
from assets.publication.auditing.odds import misstated_odds
from assets.publication.auditing.page import page_faults
from assets.publication.auditing.series import baseline_problems, misstated_series
from assets.publication.freeze import REWRITE, freeze_checks
from assets.publication.grounding.hypotheticals import published_terms
from assets.publication.grounding.sentence_check import Checker
from assets.publication.grounding.series_excerpts import series_excerpts
from assets.publication.layout import markup
from assets.publication.layout.editions import Edition, editions_of
from assets.publication.layout.extracts import AGAINST, FOR, OPENING, POSTS, SIMULATION, UNSEEN
from assets.publication.stored_disclosures import disclosures_in
from resources.encoders import Encoders
from resources.storage.pack_files import PackFiles
from schemas.gates import REBUILD, Verdict, check
from schemas.markets import MarketSnapshot
from schemas.research import Source
from schemas.simulation import Action

REQUIRED_SECTIONS = (
    *(OPENING, "The base rate", FOR, AGAINST, "Signposts", UNSEEN, "The actors", SIMULATION),
    *("How it resolves", "Limits", "How to verify it", "Sources"),
)
REQUIRED_WITH_A_SERIES = (OPENING, "How it resolves", "Limits", "How to verify it")
TELLING_LENGTH = 40  # a shorter simulated post could turn up in real text by chance


def audit_publication(files: PackFiles, encoders: Encoders) -> Verdict:
    frozen = freeze_checks(files, "forecast")
    if frozen[0].status == "fail":  # its files cannot be read
        return Verdict(checks=tuple(frozen))
    editions, problems = list(editions_of(files).values()), defaultdict[str, list[str]](list)
    for edition in editions:
        allowed = published_terms(edition.forecast)
        checker = replace(Checker.of(files, encoders), allowed_text=allowed)
        if figures := edition.series_figures:
            excerpts = series_excerpts(figures.summary, edition.forecast, figures.question)
            checker = replace(checker, series=excerpts)
            series_problems = misstated_series(lines_of(edition), edition)
            problems["series"] += [*baseline_problems(edition), *series_problems]
        for name, found in problems_in(edition, checker).items():
            problems[name] += found
    if len(editions) > 1:
        problems["translation"] = list(_departures(*editions))
    coherence = check("coherence", inspection.forecast_problems(files), REBUILD)
    written = (check(name, found, REWRITE) for name, found in problems.items())
    return Verdict(checks=(*frozen, coherence, *written))


def problems_in(edition: Edition, checker: Checker) -> dict[str, Iterable[str]]:
    lines = lines_of(edition)
    return {
        "sections": _empty_sections(lines, edition),
        "quotations": statements.misquotations(lines, edition),
        "citations": statements.uncited(lines, edition),
        "support": statements.unsupported(lines, edition, checker),
        "wording": statements.lint_errors(lines, edition, checker),
        "probabilities": misstated_odds(lines, edition),
        "disclosures": _undisclosed(lines, edition),
        "simulation": _simulation_leaks(lines, edition, checker),
        "links": _unknown_links(edition),
        "page": page_faults(edition),
    }


def _empty_sections(lines: Sequence[Line], edition: Edition) -> Iterator[str]:
    present = {part.label for part in edition.parts}
    for name in REQUIRED_WITH_A_SERIES if edition.series_figures else REQUIRED_SECTIONS:
        if name not in present:
            yield f"The section “{name.replace('“{name}”', '…')}” is missing."
    filled = {line.part for line in lines if line.kind != "heading" and line.words}
    for part, following in pairwise([*edition.parts, None]):
        if part and part not in filled and not (following and following.level > part.level):
            yield f"The section “{part.heading}” is empty."


def _undisclosed(lines: Sequence[Line], edition: Edition) -> list[str]:
    said = {line.words for line in lines if line.kind == "text"}
    return [
        f"The report does not disclose: {note.text}"
        for note in disclosures_in(edition.files)
        if " ".join(edition.wording.note(note).split()) not in said
    ]


def _simulation_leaks(lines: Sequence[Line], edition: Edition, checker: Checker) -> Iterator[str]:
    """Finds simulated speech that is unmarked, or outside the sections on the simulation."""
    files, question = edition.files, checker.question
    real = [question.with_options, question.criteria or ""]
    real += [f"{p.quote} {p.claim.text} {p.source.title}" for p in checker.passages.values()]
    real += edition.forecast.conditional_on
    said = [action.text for action in files.rows("simulation/actions.jsonl", Action)]
    said += [held.answer for held in edition.prose.interviews]
    posts = {" ".join(text.split()) for text in said if len(text) >= TELLING_LENGTH}
    invented = [post for post in posts if not any(post in text for text in real)]
    for line in lines:
        if line.is_prose and line.citations:  # its passages must bear it out, whoever else said it
            continue
        is_marked = line.phrase and line.phrase.english.startswith("**Simulated ")
        if is_marked and line.part.label not in (SIMULATION, POSTS):
            yield f"Simulated speech has strayed into “{line.part.heading}”."
        elif not is_marked and any(post in line.words for post in invented):
            yield f"Simulated speech is not marked as such, in “{line.part.heading}”."


def _unknown_links(edition: Edition) -> list[str]:
    """Finds links that are no source's or market's address. Nothing is fetched."""
    files, normalise = edition.files, markup.parser().normalizeLink
    sources = files.rows("sources.jsonl", Source)
    urls = [url for source in sources for url in (source.url, source.snapshot_url) if url]
    urls += [match.market.url for match in files.one("markets.json", MarketSnapshot).matches]
    if (summary := SeriesSummary.read(files)) and summary.history.url:
        urls.append(summary.history.url)
    known = {unquote(normalise(linkable(url))) for url in urls}
    page = files.text(f"{edition.name}.html")
    return [
        f"The report links to {link[:80]}, which is no source's address."
        for link in map(unescape, re.findall(r'<a [^>]*href="(?!#)([^"]*)"', page))
        if unquote(link) not in known
    ]


def _departures(original: Edition, translation: Edition) -> Iterator[str]:
    """Finds where a translation has other sections, citations or numbers than the original."""
    if len(original.parts) != len(translation.parts):
        yield "The translation has other sections than the report."
        return
    ours, theirs = lines_of(original), lines_of(translation)
    for part, other in zip(original.parts, translation.parts, strict=True):
        here = [line for line in ours if line.part == part]
        there = [line for line in theirs if line.part == other]
        # Elsewhere a passage is quoted only if the prose has not, which can differ between them.
        if part.label in SECTIONS_OF_PROSE and _cited(here) != _cited(there):
            yield f"The translation of “{part.heading}” has other citations."
        for line in (line for line in there if line.is_prose and line.citations):
            twins = [own for own in here if own.is_prose and own.citations == line.citations]
            if not any(have_same_figures(own.words, line.words) for own in twins):
                yield f"The translation has other numbers: {line.words[:60]}"


def _cited(lines: Iterable[Line]) -> set[str]:
    return {claim_id for line in lines if not line.phrase for claim_id in line.citations}
