"""Has a model write the report's parts in parallel. Calls are cached, so a pause loses none."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from assets.publication.grounding.evidence import ReportEvidence
from assets.publication.writing import outlines, selection, signposts, translator
from assets.publication.writing.actor_interviews import hold_interviews
from assets.publication.writing.composition import ParagraphWriter, WritingTask
from assets.publication.writing.inputs import WriterInputs
from assets.publication.writing.writer_tools import WriterTools
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from schemas.disclosures import disclosure
from schemas.prose import Exchange, Prose, Section, SectionRole, Signpost, quoting

T = TypeVar("T")

SENTENCES_ON_A_SIDE = 4
SENTENCES_IN_DETAIL = 7
AIMS = {
    "drivers": "Give the main reasons to expect “{}”.",
    "against": "Make the best case against “{}”.",
    "private": "Tell what these passages add.",
}


@dataclass(frozen=True)
class ProseWriter:
    inputs: WriterInputs
    paragraphs: ParagraphWriter
    tools: WriterTools
    chat: Chat

    def write(self) -> Prose:
        """Writes up public and private claims in separate calls, and joins the parts.

        So a client's report can leave out whatever cites a private claim, and keep all the rest.
        """
        public, private = self._public_prose(), self.inputs.private_evidence
        parts = list(selection.private_parts(private).items())
        written = self.chat.each("Writing from private sources", lambda p: self._side(*p), parts)
        quoted = sum(s.is_claim for one in (*public.sections, *written) for s in one.statements)
        notes = [disclosure("sentences_replaced", quotations=quoted)] if quoted else []
        return selection.with_private(public, written, private, notes)

    def _public_prose(self) -> Prose:
        inputs, evidence, chat = self.inputs, self.inputs.public_evidence, self.chat
        planned, language = self._outline(evidence), self.paragraphs.language
        taken = [claim_id for claim_ids in planned.values() for claim_id in claim_ids]
        parts: list[Callable[[], Any]] = [
            self._interviews,
            partial(self._signposts, evidence),
            *(partial(self._side, *side) for side in selection.sides(evidence).items()),
            *(partial(self._detail, *section, taken) for section in planned.items()),
        ]
        held, signs, *written = chat.each("Writing the report", lambda part: part(), parts)
        if not planned:
            written += selection.details(evidence, ())
        return Prose(
            language=language,
            sections=tuple(_without_repeats(written)),
            signposts=signs,
            interviews=held,
            glossary=translator.glossary(inputs, language, chat),
        )

    def _interviews(self) -> tuple[Exchange, ...]:
        return self._or_fallback((), partial(hold_interviews, self.inputs, self.chat))

    def _outline(self, evidence: ReportEvidence) -> dict[str, list[str]]:
        if not evidence.on_the_question:
            return {}
        settings = self.inputs.report_settings
        return self._or_fallback({}, partial(outlines.plan_sections, evidence, settings, self.chat))

    def _signposts(self, evidence: ReportEvidence) -> tuple[Signpost, ...]:
        if not evidence.on_the_question:
            return ()
        write = partial(signposts.written_signposts, evidence, self.paragraphs)
        return self._or_fallback(signposts.quoted_signposts(evidence), write)

    def _side(self, role: SectionRole, claim_ids: list[str]) -> Section:
        aim = AIMS[role].format(self.inputs.forecast.ranked[0].name)
        most = SENTENCES_IN_DETAIL if role == "private" else SENTENCES_ON_A_SIDE
        return self._section(role, "", WritingTask(aim, claim_ids, most))

    def _detail(self, title: str, claim_ids: list[str], taken: list[str]) -> Section:
        gathered = self._or_fallback(claim_ids, partial(self.tools.gather, title, claim_ids, taken))
        task = WritingTask(f"Tell what is known of this: {title}", gathered, SENTENCES_IN_DETAIL)
        return self._section("detail", title, task)

    def _section(self, role: SectionRole, title: str, task: WritingTask) -> Section:
        quoted = tuple(map(quoting, task.claim_ids[: task.most_sentences]))
        written = quoted and self._or_fallback(quoted, partial(self.paragraphs.compose, task))
        return Section(role=role, title=title, statements=written or quoted)

    def _or_fallback(self, fallback: T, attempt: Callable[[], T]) -> T:
        """Tries a model's task. If no reply is usable, discloses that and gives the fallback."""
        try:
            return attempt()
        except Unusable:
            self.chat.account.disclose(disclosure("section_extracted"))
            return fallback


def _without_repeats(sections: Iterable[Section]) -> Iterator[Section]:
    said: set[object] = set()
    for section in sections:
        new = tuple(statement for statement in section.statements if statement not in said)
        said.update(new)
        if new or section.role != "detail":
            yield section.model_copy(update={"statements": new})
