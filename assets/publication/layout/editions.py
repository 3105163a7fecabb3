"""Reads a pack's rendered Markdown back in sections, for the HTML page and for the audit."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from assets.common.markdown import CITATION
from assets.common.series_summary import SeriesSummary, target_in
from assets.publication.grounding.cited_passages import CitedPassage, cited_passages_in
from assets.publication.layout import markup
from assets.publication.layout.series_figures import SeriesFigures
from assets.publication.layout.wording import Wording
from resources.storage.pack_files import PackFiles
from schemas import pack
from schemas.analyst import Analyst
from schemas.forecast import Forecast
from schemas.intake import Language, Question
from schemas.prose import Prose, Translation
from schemas.research import ResearchPlan
from schemas.synthesis import Statement


class Part(NamedTuple):
    """A section: from one heading to the next, of any level."""

    level: int
    heading: str
    label: str | None  # its English, unless it is the question or a section with its own title
    markdown: str


@dataclass(frozen=True)
class Edition:
    """The report in one language, as it stands in a pack's files."""

    files: PackFiles
    prose: Prose
    name: str

    @property
    def markdown(self) -> str:
        return self.files.text(f"{self.name}.md")

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.prose.language, self.prose.glossary)

    @cached_property
    def forecast(self) -> Forecast:
        return self.files.one("forecast.json", Forecast)

    @cached_property
    def analyst(self) -> Analyst:
        is_signed = pack.ANALYST in self.files.contents
        return self.files.one(pack.ANALYST, Analyst) if is_signed else Analyst()

    @cached_property
    def series_figures(self) -> SeriesFigures | None:
        if not (target := target_in(self.files)):
            return None
        question, summary = (
            self.files.one("question.json", Question),
            SeriesSummary.read(self.files),
        )
        return SeriesFigures(question, self.forecast, target, summary, self.wording)

    @cached_property
    def plan(self) -> ResearchPlan:
        return self.files.one("research-plan.json", ResearchPlan)

    @cached_property
    def cited_ids(self) -> list[str]:
        """The claim ids in the order in which their citations are numbered."""
        return list(dict.fromkeys(CITATION.findall(self.markdown)))

    @cached_property
    def passages(self) -> dict[str, CitedPassage]:
        return cited_passages_in(self.files)

    @cached_property
    def written(self) -> dict[tuple[str, tuple[str, ...]], Statement]:
        """The prose's own sentences, by their words and citations as the report shows them."""
        said = [s for section in self.prose.sections for s in section.statements if not s.is_claim]
        return {(self.wording.marked(s), s.claim_ids): s for s in said}

    @cached_property
    def parts(self) -> list[Part]:
        lines = self.markdown.split("\n")
        starts = [
            (opener.map[0], int(opener.tag[1]), markup.words_of(inline.children))
            for opener, inline in pairwise(markup.parser().parse(self.markdown))
            if opener.type == "heading_open" and opener.map
        ]
        ends = [*(start for start, *_ in starts[1:]), len(lines)]
        return [
            Part(level, words, self.wording.label_of(words) if level > 1 else None, text)
            for (start, level, words), end in zip(starts, ends, strict=False)
            if (text := "\n".join(lines[start:end]))
        ]


def editions_of(files: PackFiles) -> dict[Language, Edition]:
    """A pack's report and any translation, the original first."""
    original = files.one(pack.PROSE, Prose)
    proses = filter(None, [original, files.one(pack.TRANSLATION, Translation).prose])
    return {p.language: Edition(files, p, edition_name(p, original)) for p in proses}


def edition_name(prose: Prose, original: Prose) -> str:
    return "report" if prose.language == original.language else f"report.{prose.language}"
