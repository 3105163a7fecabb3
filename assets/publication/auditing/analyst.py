"""Checks the analyst's byline, number, note and disclaimer in a client's pack."""

from collections.abc import Iterator, Sequence

from assets.publication.auditing.lines import Line
from assets.publication.layout import markup
from assets.publication.layout.analyst import compared_rows
from assets.publication.layout.editions import Edition
from assets.publication.layout.extracts import ANALYST_VIEW, DISCLAIMER
from schemas import pack
from schemas.analyst import Analyst


def is_analysts(line: Line, edition: Edition) -> bool:
    """Whether the analyst added the line. It is then free text, which no other check can judge."""
    analyst = edition.analyst
    if line.part.label == ANALYST_VIEW:
        return analyst.view is not None
    if line.part.label == DISCLAIMER:
        return bool(analyst.disclaimer)
    return bool(analyst.byline) and line.words == _byline(analyst, edition)


def misstated_additions(lines: Sequence[Line], edition: Edition) -> Iterator[str]:
    """Compares the lines that the analyst added with the pack's record of them."""
    analyst, w = edition.analyst, edition.wording

    def words(label: str, *kinds: str) -> list[str]:
        return [line.words for line in lines if line.part.label == label and line.kind in kinds]

    if analyst.byline and _byline(analyst, edition) not in (line.words for line in lines):
        yield f"The byline is not the one in {pack.ANALYST}."
    if words(DISCLAIMER, "text") != list(analyst.disclaimer):
        yield f"The disclaimer is not the one in {pack.ANALYST}."
    if not (view := analyst.view):
        return
    cells = [" ".join(c.split()) for row in compared_rows(view, edition.forecast, w) for c in row]
    heads = [w.label("The analyst"), w.label("The model")]
    if words(ANALYST_VIEW, "cell") != cells or words(ANALYST_VIEW, "head")[1:] != heads:
        yield f"The analyst's table does not have the figures in {pack.ANALYST} and forecast.json."
    credit = f"— {analyst.name or w.label('The analyst')} · {w.date(view.logged_on)}"
    if words(ANALYST_VIEW, "quote", "credit") != [*view.note, credit]:
        yield f"The analyst's note is not the one in {pack.ANALYST}."
    if [w.label_of(f"**{said}**") is not None for said in words(ANALYST_VIEW, "text")] != [True]:
        yield "The analyst's view is not marked as theirs."


def _byline(analyst: Analyst, edition: Edition) -> str:
    said = edition.wording.say("Prepared by {byline}", byline=analyst.byline)
    return markup.words_of(markup.flat_tokens(said))
