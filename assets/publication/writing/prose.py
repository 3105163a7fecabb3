"""Has a capable model write the report's prose, from public and private evidence apart."""

from dataclasses import dataclass
from functools import partial

from assets.common.series_facts import main_facts
from assets.publication.writing import selection, translator
from assets.publication.writing.actor_interviews import hold_interviews
from assets.publication.writing.argument import ArgumentWriter, Written
from assets.publication.writing.baseline_reasons import baseline_reasons
from assets.publication.writing.composition import ParagraphWriter, WritingTask
from assets.publication.writing.inputs import WriterInputs
from assets.publication.writing.signposts import quoted_signposts
from resources.graph.search import search
from resources.graph.servers import Graphs
from resources.llm.errors import Unusable
from schemas.disclosures import disclosure
from schemas.forecast import Draw
from schemas.prose import Exchange, Prose, Section, SectionRole, quoting

MOST_NOTES = 2
FROM_THE_GRAPH = 4
FOR_THE_BASELINE = 12  # claims
PRIVATE_SENTENCES = 5
PRIVATE_AIMS = {
    "drivers": "Give the main reasons to expect “{}”.",
    "against": "Make the best case against “{}”.",
    "private": "Tell what these passages add.",
}


@dataclass(frozen=True)
class ProseWriter:
    inputs: WriterInputs
    paragraphs: ParagraphWriter
    graphs: Graphs

    def write(self) -> Prose:
        """Argues from public claims, and writes up private ones in calls of their own.

        So a client's report can leave out whatever cites a private claim, and keep all the rest.
        """
        inputs, chat, language = self.inputs, self.paragraphs.chat, self.paragraphs.language
        argue = partial(self._argument, self._claims())
        argued, interviews = chat.both("Writing the argument", argue, self._interviews)
        private = inputs.private_evidence
        parts = list(selection.private_parts(private).items())
        written = chat.each("Writing from private sources", lambda p: self._private(*p), parts)
        said = [statement for section in argued.sections for statement in section.statements]
        cited = [claim_id for statement in said for claim_id in statement.claim_ids]
        details = selection.details(inputs.public_evidence, cited)[
            : inputs.report_settings.sections
        ]
        public = Prose(
            language=language,
            sections=(*argued.sections, *self._baseline_reasons(), *details),
            signposts=argued.signposts,
            branching=argued.branching,
            interviews=interviews,
            glossary=translator.glossary(inputs, language, chat),
        )
        quoted = sum(s.is_claim for one in (*argued.sections, *written) for s in one.statements)
        notes = [disclosure("sentences_replaced", quotations=quoted)] if quoted else []
        if argued.dropped:
            notes.append(disclosure("sentences_dropped", sentences=argued.dropped))
        return selection.with_private(public, written, private, notes)

    def _argument(self, claim_ids: list[str]) -> Written:
        """The model's argument. With no usable reply, the passages on each side are quoted."""
        evidence = self.inputs.public_evidence
        notes, series = self._notes(), main_facts(self.paragraphs.checker.series)
        if self.inputs.has_private_series:
            notes, series = [], []
        if claim_ids:
            try:
                writer = ArgumentWriter(evidence, self.paragraphs, notes, self._findings(), series)
                return writer.write(claim_ids)
            except Unusable:
                self.paragraphs.chat.account.disclose(disclosure("section_extracted"))
        sides = [
            selection.quoted_section(r, "", ids) for r, ids in selection.sides(evidence).items()
        ]
        return Written(sides, quoted_signposts(evidence), None, 0)

    def _baseline_reasons(self) -> list[Section]:
        inputs = self.inputs
        if not inputs.forecast.baseline or inputs.forecast.is_baseline:
            return []
        evidence = inputs.public_evidence
        read = [*evidence.forecast.drivers, *(claim.claim_id for claim in evidence.on_the_question)]
        claim_ids = list(dict.fromkeys(read))[:FOR_THE_BASELINE]
        return [baseline_reasons(inputs.forecast, claim_ids, self._notes(), self.paragraphs)]

    def _claims(self) -> list[str]:
        """All that the forecasters read, and a few more that the graph links to the question."""
        evidence, encoders = self.inputs.public_evidence, self.paragraphs.checker.encoders
        if not evidence.on_the_question:
            return []
        forecast = evidence.forecast
        read = [claim_id for draw in forecast.draws for claim_id in draw.claim_ids]
        read = [*forecast.drivers, *(claim.claim_id for claim in evidence.on_the_question), *read]
        with self.graphs.open(self.inputs.knowledge_graph.contents) as graph:
            hits = search(graph, evidence.question.with_options, encoders, most=30)
        linked = [
            h.node_id for h in hits if h.node_id in evidence.passages and h.node_id not in read
        ]
        return list(dict.fromkeys([*read, *linked[:FROM_THE_GRAPH]]))

    def _notes(self) -> list[str]:
        """The draws' reasoning, unless they saw anything that a client may not."""
        if self.inputs.has_private_passages or self.inputs.exemplar.text:
            return []
        forecast = self.inputs.forecast
        draws = [draw for draw in forecast.draws if draw.role == "draw"]
        chosen = sorted(draws, key=lambda draw: not draw.branches)[:MOST_NOTES]
        chosen += [draw for draw in forecast.draws if draw.role == "critique"]
        names = [scenario.name for scenario in forecast.scenarios]
        return [_in_words(draw, names) for draw in chosen if draw.reasoning]

    def _findings(self) -> list[str]:
        """What became of the plan's figures and questions, unless it followed an exemplar."""
        evidence = self.inputs.public_evidence
        lines = [f"Latest {one.name}: {one.value or 'not found'}" for one in evidence.facts.figures]
        lines += [f"No answer was found to: {asked}" for asked in evidence.unanswered]
        return [] if self.inputs.exemplar.text else lines

    def _interviews(self) -> tuple[Exchange, ...]:
        try:
            return hold_interviews(self.inputs, self.paragraphs.chat)
        except Unusable:
            return ()

    def _private(self, role: SectionRole, claim_ids: list[str]) -> Section:
        aim = PRIVATE_AIMS[role].format(self.inputs.forecast.ranked[0].name)
        quoted = tuple(map(quoting, claim_ids[:PRIVATE_SENTENCES]))
        try:
            task = WritingTask(aim, claim_ids, PRIVATE_SENTENCES)
            written = self.paragraphs.compose(task) if claim_ids else ()
        except Unusable:
            written = ()
        return Section(role=role, statements=written or quoted)


def _in_words(draw: Draw, names: list[str]) -> str:
    """A draw's reasoning, and each of its branches with the odds that would follow."""
    sentences = [draw.reasoning]
    for branch in draw.branches:
        odds = (f"{name} {p:.0%}" for name, p in zip(names, branch.probabilities, strict=True))
        sentences.append(f"If {branch.condition} (chance {branch.chance:.0%}): {', '.join(odds)}.")
    return " ".join(sentences)
