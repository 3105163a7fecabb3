"""Renders a section of the report as plain lines, to answer a question about the forecast."""

from dataclasses import replace

from assets.publication.layout import markup
from assets.publication.layout.assembly import ReportLayout
from assets.publication.layout.extracts import (
    AGAINST,
    COMPARED,
    FOR,
    METHOD,
    RECENT,
    RECORD,
    UNSEEN,
    Extract,
)

MOST_LINES = 16
# The sections on a series that help to answer for another section.
WITH_A_SERIES = {FOR: (COMPARED, RECENT, METHOD), AGAINST: (RECORD,), "Limits": (RECORD,)}

CitedLine = tuple[str, tuple[str, ...]]  # its words and claim ids


def lines_of(section: str, whole: ReportLayout) -> list[CitedLine]:
    """The section's lines, after the title and any supposition, which say what they are about."""
    title = _plain_lines(replace(whole, extract=Extract((), has_charts=False)))
    sections: tuple[str, ...] = (UNSEEN, section) if section == "Limits" else (section,)
    if whole.inputs.target:
        sections += WITH_A_SERIES.get(section, ())
    lines = _plain_lines(replace(whole, extract=Extract(sections, has_charts=False)))
    is_absent = whole.inputs.target and len(lines) == len(title)
    return [] if is_absent else lines[: len(title) + MOST_LINES]


def _plain_lines(layout: ReportLayout) -> list[CitedLine]:
    """Renders an extract as lines of plain text. A table has one a row, and no heading row."""
    lines, words, claim_ids = list[CitedLine](), "", list[str]()
    for token in markup.flat_tokens(layout.markdown):
        if token.type in ("heading_close", "paragraph_close", "softbreak", "tr_close"):
            lines.append((words.strip().removesuffix(" ·"), tuple(claim_ids)))
            words, claim_ids = "", []
        elif token.type == "thead_close":
            lines.pop()
        elif token.type == "td_close":
            words = f"{words.strip()} · "
        elif token.type == "citation":
            claim_ids.append(token.content)
        else:
            words += token.content
    return lines
