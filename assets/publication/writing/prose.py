"""Writes the report's parts side by side. Each call is stored, so a finished part is never lost."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from assets.publication.grounding.evidence import ReportEvidence
from assets.publication.writing import (
    actor_interviews,
    composition,
    outlines,
    signposts,
    translator,
    writer_tools,
)
from assets.publication.writing.composition import ParagraphWriter, WritingTask
from assets.publication.writing.inputs import WriterInputs
from assets.publication.writing.selection import (
    details,
    extracted_prose,
    private_parts,
    quoted_section,
    sides,
)
from assets.publication.writing.writer_tools import WriterTools
from resources.encoders import Encoders
from resources.graph.servers import Graphs
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.oasis import interviews
from resources.text.languages import language_of
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.prose import Exchange, Prose, Section, SectionRole, Signpost

T = TypeVar("T")

PROMPTS = [
    composition.WRITE.path,
    composition.CRITICISE.path,
    *(
        m.PROMPT.path
        for m in (writer_tools, actor_interviews, interviews, outlines, signposts, translator)
    ),
]
SENTENCES_ON_A_SIDE = 4
SENTENCES_IN_DETAIL = 7
AIMS = {
    "drivers": "Give the main reasons to expect “{}”.",
    "against": "Make the best case against “{}”.",
    "private": "Tell what these passages add.",
}
EXTRACTED = disclosure("report_extracted")
NO_CHINESE = disclosure("small_model_on_chinese")
FELL_BACK = disclosure("section_extracted")


def write_prose(inputs: WriterInputs, graphs: Graphs, encoders: Encoders, chat: Chat) -> Prose:
    """Public and private claims are written up in separate calls, and the parts then joined.

    So a client's report can leave out whatever cites a private claim, and keep all the rest.
    """
    if chat.is_small:
        return _extracted(inputs)
    paragraphs = ParagraphWriter(inputs.checker(encoders), inputs.report_settings.language, chat)
    tools = WriterTools(inputs.public_evidence, inputs.knowledge_graph, graphs, encoders, chat)
    return ProseWriter(inputs, paragraphs, tools, chat).write()


def _extracted(inputs: WriterInputs) -> Prose:
    private, notes = inputs.private_evidence, [EXTRACTED]
    texts = [inputs.question.text, *(claim.text for claim in inputs.on_the_question)]
    if "zh" in map(language_of, texts):
        notes.append(NO_CHINESE)
    public = extracted_prose(inputs.public_evidence, inputs.report_settings.language)
    quoted = [quoted_section(role, "", ids) for role, ids in private_parts(private).items()]
    return _joined(public, quoted, private).model_copy(update={"disclosures": tuple(notes)})


def _joined(public: Prose, private_sections: list[Section], private: ReportEvidence) -> Prose:
    """Each side gains its private statements, and the other private claims get a section."""
    more = {section.role: section.statements for section in private_sections}
    sections = [
        section.model_copy(update={"statements": section.statements + more.get(section.role, ())})
        for section in public.sections
    ]
    if more["private"]:
        sections.append(Section(role="private", statements=more["private"]))
    signs = sorted(public.signposts + signposts.quoted_signposts(private), key=lambda s: s.by)
    joined = {"sections": tuple(sections), "signposts": tuple(signs), "keeps_private_apart": True}
    return public.model_copy(update=joined)


@dataclass(frozen=True)
class ProseWriter:
    inputs: WriterInputs
    paragraphs: ParagraphWriter
    tools: WriterTools
    chat: Chat

    def write(self) -> Prose:
        private = self.inputs.private_evidence
        public = self._public_prose()
        parts = list(private_parts(private).items())
        written = self.chat.each("Writing from private sources", lambda p: self._side(*p), parts)
        prose = _joined(public, written, private)
        return prose.model_copy(update={"disclosures": tuple(_replacements(prose.sections))})

    def _public_prose(self) -> Prose:
        inputs, evidence, chat = self.inputs, self.inputs.public_evidence, self.chat
        language = inputs.report_settings.language
        planned = self._outline(evidence)
        taken = [claim_id for claim_ids in planned.values() for claim_id in claim_ids]
        parts: list[Callable[[], Any]] = [
            lambda: self._or_fallback(
                tuple[Exchange, ...](), partial(actor_interviews.hold_interviews, inputs, chat)
            ),
            partial(self._signposts, evidence),
            *(partial(self._side, *side) for side in sides(evidence).items()),
            *(partial(self._detail, *section, taken) for section in planned.items()),
        ]
        held, signs, *written = chat.each("Writing the report", lambda part: part(), parts)
        if not planned:
            written += details(evidence, ())
        return Prose(
            language=language,
            sections=tuple(_without_repeats(written)),
            signposts=signs,
            interviews=held,
            glossary=translator.glossary(inputs, language, chat),
        )

    def _outline(self, evidence: ReportEvidence) -> dict[str, list[str]]:
        if not evidence.on_the_question:
            return {}
        settings = self.inputs.report_settings
        return self._or_fallback({}, partial(outlines.plan_sections, evidence, settings, self.chat))

    def _signposts(self, evidence: ReportEvidence) -> tuple[Signpost, ...]:
        if not evidence.on_the_question:
            return ()
        language, checker = self.paragraphs.language, self.paragraphs.checker
        write = partial(signposts.written_signposts, evidence, language, checker, self.chat)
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
        quoted = quoted_section(role, title, task.claim_ids[: task.most_sentences]).statements
        written = (
            self._or_fallback(quoted, partial(self.paragraphs.compose, task)) if quoted else ()
        )
        return Section(role=role, title=title, statements=written or quoted)

    def _or_fallback(self, fallback: T, attempt: Callable[[], T]) -> T:
        try:
            return attempt()
        except Unusable:
            self.chat.account.disclose(FELL_BACK)
            return fallback


def _without_repeats(sections: Iterable[Section]) -> Iterator[Section]:
    said: set[object] = set()
    for section in sections:
        new = tuple(statement for statement in section.statements if statement not in said)
        said.update(new)
        if new or section.role != "detail":
            yield section.model_copy(update={"statements": new})


def _replacements(sections: Iterable[Section]) -> Iterator[Disclosure]:
    if quoted := sum(s.is_claim for section in sections for s in section.statements):
        yield disclosure("sentences_replaced", quotations=quoted)
