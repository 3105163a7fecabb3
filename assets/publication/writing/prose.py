"""Writes the report's parts side by side. Each call is stored, so a finished part is never lost."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from assets.publication.writing import (
    composing,
    consulting,
    interviewing,
    outlining,
    signposts,
    translating,
)
from assets.publication.writing.composing import Assignment, Composer
from assets.publication.writing.consulting import Desk
from assets.publication.writing.extracting import details, quoted_section, sides
from assets.publication.writing.subject import Subject
from resources.graph.servers import Graphs
from resources.models.chat import Chat
from resources.models.faults import Unusable
from resources.models.readers import Readers
from resources.oasis import interviews
from resources.text.languages import language_of
from schemas.base import Disclosure, substitute
from schemas.prose import Exchange, Prose, Section, SectionRole
from schemas.wording import count

T = TypeVar("T")

PROMPTS = [
    composing.WRITE.path,
    composing.CRITICISE.path,
    *(
        m.PROMPT.path
        for m in (consulting, interviewing, interviews, outlining, signposts, translating)
    ),
]
SENTENCES_ON_A_SIDE = 4
SENTENCES_IN_DETAIL = 7
AIMS = {
    "drivers": "Give the main reasons to expect “{}”.",
    "against": "Make the best case against “{}”.",
}
EXTRACTED = substitute(
    "The small model cannot write a report, so this one is made of quotations, chosen by code."
)
NO_CHINESE = substitute(
    "The small model reads Chinese poorly and cannot write it. Its odds on Chinese passages are "
    "little better than a guess, and its simulated posts only repeat them."
)
FELL_BACK = substitute("Where the model wrote nothing usable, the report gives quotations.")


def write_prose(subject: Subject, graphs: Graphs, readers: Readers, chat: Chat) -> Prose:
    if chat.is_small:
        return _extracted(subject)
    composer = Composer(subject.checker(readers), subject.report_settings.language, chat)
    return Author(subject, composer, Desk(subject, graphs, readers, chat), chat).write()


def _extracted(subject: Subject) -> Prose:
    argued = sides(subject)
    texts = [subject.question.text, *(claim.text for claim in subject.on_the_question)]
    return Prose(
        language=subject.report_settings.language,
        sections=(
            *(quoted_section(role, "", claim_ids) for role, claim_ids in argued.items()),
            *details(subject, [*argued["drivers"], *argued["against"]]),
        ),
        signposts=signposts.quoted_signposts(subject),
        disclosures=(EXTRACTED, *[NO_CHINESE] * ("zh" in map(language_of, texts))),
    )


@dataclass(frozen=True)
class Author:
    subject: Subject
    composer: Composer
    desk: Desk
    chat: Chat

    def write(self) -> Prose:
        subject, chat = self.subject, self.chat
        planned = self._or(dict[str, list[str]](), partial(outlining.plan_sections, subject, chat))
        taken = [claim_id for claim_ids in planned.values() for claim_id in claim_ids]
        parts: list[Callable[[], Any]] = [
            lambda: self._or(
                tuple[Exchange, ...](), partial(interviewing.hold_interviews, subject, chat)
            ),
            partial(
                self._or,
                signposts.quoted_signposts(subject),
                partial(signposts.written_signposts, subject, self.composer.checker, chat),
            ),
            *(partial(self._side, *side) for side in sides(subject).items()),
            *(partial(self._detail, *section, taken) for section in planned.items()),
        ]
        held, signs, *written = chat.each("Writing the report", lambda part: part(), parts)
        sections = tuple(_without_repeats([*written, *([] if planned else details(subject, ()))]))
        language = subject.report_settings.language
        return Prose(
            language=language,
            sections=sections,
            signposts=signs,
            interviews=held,
            glossary=translating.glossary(subject, language, chat),
            disclosures=tuple(_replacements(sections)),
        )

    def _side(self, role: SectionRole, claim_ids: list[str]) -> Section:
        aim = AIMS[role].format(self.subject.forecast.ranked[0].name)
        return self._section(role, "", Assignment(aim, claim_ids, SENTENCES_ON_A_SIDE))

    def _detail(self, title: str, claim_ids: list[str], taken: list[str]) -> Section:
        gathered = self._or(claim_ids, partial(self.desk.gather, title, claim_ids, taken))
        task = Assignment(f"Tell what is known of this: {title}", gathered, SENTENCES_IN_DETAIL)
        return self._section("detail", title, task)

    def _section(self, role: SectionRole, title: str, task: Assignment) -> Section:
        quoted = quoted_section(role, title, task.claim_ids[: task.most_sentences]).statements
        written = self._or(quoted, partial(self.composer.compose, task)) if quoted else ()
        return Section(role=role, title=title, statements=written or quoted)

    def _or(self, fallback: T, attempt: Callable[[], T]) -> T:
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
        yield substitute(
            f"The report gives {count(quoted, 'quotation')} in place of sentences that could not "
            "be confirmed."
        )
