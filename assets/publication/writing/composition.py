"""Has a model write sentences on numbered passages, and keeps only those that check out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, StringConstraints

from assets.common.series_facts import FACT_PREFIX
from assets.publication.grounding.prose_lint import lint_error
from assets.publication.grounding.sentence_check import Checker
from resources.llm.chat import Bounds, Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.text.plain import plain
from schemas.chat import ChatRequest
from schemas.intake import LANGUAGES, Language
from schemas.prose import quoting
from schemas.synthesis import Statement, StatementKind

WRITE = Prompt.beside(__file__, "write")
MEND = Prompt.beside(__file__, "mend")
MOST_CITED = 3

# For each statement, what stands in its place: itself, a mended one, quotations, or nothing.
Replacements = dict[Statement, tuple[Statement, ...]]


class Sentence(BaseModel):
    kind: StatementKind = "fact"
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=4, max_length=900)]
    passages: list[int] = []

    def as_statement(self, claim_ids: Sequence[str]) -> Statement:
        if not all(1 <= number <= len(claim_ids) for number in self.passages):
            raise ValueError(f"the passages are numbered from 1 to {len(claim_ids)}")
        numbers = self.passages if self.kind in ("fact", "judgment") else ()
        cited = [claim_ids[number - 1] for number in dict.fromkeys(numbers)]
        return Statement(
            text=plain(self.text),
            claim_ids=[name for name in cited if not name.startswith(FACT_PREFIX)],
            series_ids=[name for name in cited if name.startswith(FACT_PREFIX)],
            kind=self.kind,
            is_claim=False,
        )


class Paragraph(BaseModel):
    sentences: list[Sentence]


class MendedSentence(Sentence):
    sentence: int


class Mended(BaseModel):
    sentences: list[MendedSentence]


@dataclass(frozen=True)
class WritingTask:
    aim: str
    claim_ids: Sequence[str]
    most_sentences: int


@dataclass(frozen=True)
class ParagraphWriter:
    checker: Checker
    language: Language
    chat: Chat

    def compose(self, task: WritingTask) -> tuple[Statement, ...]:
        """Writes a paragraph of facts, and checks it."""

        def accept(paragraph: Paragraph) -> list[Statement]:
            facts = [one for one in paragraph.sentences if one.kind == "fact"]
            return [one.as_statement(task.claim_ids) for one in facts[: task.most_sentences]]

        messages = WRITE.messages(task=task, **self._about(task.claim_ids))
        bounds: Bounds = {
            "sentences": {"maxItems": task.most_sentences},
            "passages": {"maxItems": MOST_CITED},
        }
        request = ChatRequest(messages=messages, max_tokens=200 + 120 * task.most_sentences)
        draft = self.chat.structured(request, Paragraph, accept, bounds)
        return replaced(draft, self.checked(draft))

    def checked(self, statements: Sequence[Statement]) -> Replacements:
        """Checks the statements, and has only those that fail written again, once.

        A fact that fails again gives way to its quotations. Any other kind is left out.
        """
        passed, faults = self.review(statements)
        mended = self._mend(faults) if faults else {}
        passed_now, _ = self.review(list(mended.values()))
        passed |= {old: passed_now[new] for old, new in mended.items() if new in passed_now}
        return {one: (passed[one],) if one in passed else _quotations(one) for one in statements}

    def review(
        self, statements: Sequence[Statement]
    ) -> tuple[dict[Statement, Statement], dict[Statement, str]]:
        """The statements that pass, each with its checked form, and the faults of the others."""
        cited = self.checker.passages_of
        errors = {s: lint_error(s.text, self.language, cited(s.claim_ids)) for s in statements}
        clean = [statement for statement, error in errors.items() if not error]
        rulings = dict(zip(clean, self.checker.reviewed(clean, self.chat), strict=True))
        errors |= {statement: fault for statement, (_, fault) in rulings.items()}
        passed = {statement: ruled for statement, (ruled, fault) in rulings.items() if not fault}
        return passed, {statement: error for statement, error in errors.items() if error}

    def _mend(self, faults: Mapping[Statement, str]) -> dict[Statement, Statement]:
        claim_ids = list(dict.fromkeys(c for statement in faults for c in statement.cited_ids))
        failed = dict(enumerate(faults, start=1))

        def accept(reply: Mended) -> dict[Statement, Statement]:
            own = [one for one in reply.sentences if one.sentence in failed]
            return {failed[one.sentence]: one.as_statement(claim_ids) for one in own}

        about = self._about(claim_ids)
        messages = MEND.messages(failed=faults.items(), claim_ids=claim_ids, **about)
        request = ChatRequest(messages=messages, max_tokens=200 + 140 * len(failed))
        with suppress(Unusable):
            return self.chat.structured(request, Mended, accept)
        return {}

    def _about(self, claim_ids: Sequence[str]) -> dict[str, object]:
        return {
            "question": self.checker.question,
            "excerpts": self.checker.excerpts_of(claim_ids),
            "language": LANGUAGES[self.language],
        }


def replaced(statements: Sequence[Statement], by: Replacements) -> tuple[Statement, ...]:
    return tuple(dict.fromkeys(new for statement in statements for new in by[statement]))


def _quotations(statement: Statement) -> tuple[Statement, ...]:
    return tuple(map(quoting, statement.claim_ids)) if statement.kind == "fact" else ()
