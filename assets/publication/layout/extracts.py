"""Which parts of a report are laid out: all of it, or a brief, a digest or an answer in chat."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assets.publication.layout.arrangement import Dispute
from schemas.base import Disclosure
from schemas.disclosures import catalogue
from schemas.forecast import BinaryForecast, ScenarioForecast
from schemas.prose import Section
from schemas.synthesis import Statement

# Sections are named by their English headings.
OPENING = "The forecast"
COMPARED = "Against the statistical forecast"
RECENT = "Recent values"
RECORD = "How far to trust it"
SERIES = (COMPARED, RECENT, RECORD)
STATE = "Where things stand"
FOR = "Why “{name}” leads"
AGAINST = "The case for “{name}”"
BRANCHES = "How the odds add up"
UNSEEN = "What could not be seen"
SIMULATION = "The simulation"
METHOD = "Appendix: method and limits"
GAPS = "Further limits"
POSTS = "Appendix: simulated posts"
ANALYST_VIEW = "The analyst's own view"
DISCLAIMER = "Disclaimer"
ARGUMENT = (STATE, FOR, AGAINST, "Precedents", BRANCHES, "Signposts", "Who decides", UNSEEN)
HEADING_OF_NOTES = {"gap": GAPS, "substitute": "Where a substitute stood in"}

Row = ScenarioForecast | BinaryForecast


@dataclass(frozen=True)
class Extract:
    """Limits that the templates obey. The defaults give the whole report."""

    sections: tuple[str, ...] | None = None  # those that follow the title
    points: int = sys.maxsize  # the quotations, paragraphs or list items in a section
    rows: int = sys.maxsize
    has_charts: bool = True
    keeps_fan: bool = False  # even without the other charts
    is_brief: bool = False  # of all extracts, only a brief has headings and a closing line

    def shows(self, section: str) -> bool:
        return self.sections is None or section in self.sections

    def draws(self, chart: str) -> bool:
        return self.has_charts or (self.keeps_fan and chart == "fan")

    def paragraphs(self, sections: Sequence[Section]) -> Sequence[Section]:
        return sections[: self.points]

    def statements(self, paragraph: Sequence[Statement]) -> Sequence[Statement]:
        """A paragraph's sentences, whole. Of a run of quotations, only the first."""
        is_quoted = all(statement.is_claim for statement in paragraph)
        return paragraph[: self.points] if is_quoted else paragraph

    def likeliest(self, rows: Sequence[Row]) -> list[Row]:
        """The rows of a table that fit, in their own order."""
        kept = sorted(rows, key=lambda row: -row.probability)[: self.rows]
        return [row for row in rows if row in kept]

    def notes(self, disclosures: Sequence[Disclosure], kind: str) -> list[Disclosure]:
        """The disclosures of a kind. An extract has only those on the analyst's decisions."""
        decisions = {code for code, entry in catalogue().items() if entry.is_decision}
        own = [n for n in disclosures if n.kind == kind and self.shows(HEADING_OF_NOTES[kind])]
        return [note for note in own if self.sections is None or note.code in decisions]

    def disputes(self, disputes: Sequence[Dispute]) -> list[Dispute]:
        """The first disputes. Each counts as a point, and so does each passage that it quotes."""
        kept, left = [], self.points
        for dispute in disputes:
            if left > 0:
                kept.append(replace(dispute, unshown=dispute.unshown[: left - 1]))
            left -= 1 + len(dispute.unshown)
        return kept
