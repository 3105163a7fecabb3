"""Has a model write sentences on numbered passages, and keeps only those that check out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from assets.publication.grounding.prose_lint import lint_error
from assets.publication.grounding.sentence_check import Checker
from resources.llm.chat import Bounds, Chat
from resources.llm.prompts import Prompt
from resources.text.plain import plain
from schemas.chat import ChatRequest
from schemas.intake import LANGUAGES, Language
from schemas.prose import quoting
from schemas.synthesis import Statement

WRITE = Prompt.beside(__file__, "write")
CRITICISE = Prompt.beside(__file__, "criticise")
REVISIONS = 2
MOST_CITED = 3
MOST_PROBLEMS = 3


class Sentence(BaseModel):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=4, max_length=900)]
    passages: list[int] = Field(min_length=1)


class Paragraph(BaseModel):
    sentences: list[Sentence]


class Critique(BaseModel):
    problems: list[Annotated[str, Field(max_length=400)]]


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

    def compose(self, task: WritingTask, *, with_critique: bool = True) -> tuple[Statement, ...]:
        """Writes a draft, and revises it on the checker's objections and, once, on a critic's."""
        draft = self._write(task, [], [])
        problems = self._criticise(task, draft) if with_critique and draft else []
        for _ in range(REVISIONS):
            faults = enumerate(self.faults(draft), start=1)
            problems += [f"Sentence {number}: {fault}" for number, fault in faults if fault]
            if not problems:
                break
            draft, problems = self._write(task, draft, problems) or draft, []
        return self.quoting_failures(draft)

    def faults(self, statements: Sequence[Statement]) -> list[str | None]:
        cited = self.checker.passages_of
        errors = {s: lint_error(s.text, self.language, cited(s.claim_ids)) for s in statements}
        clean = [statement for statement, error in errors.items() if not error]
        found = errors | dict(zip(clean, self.checker.faults(clean), strict=True))
        return [found[statement] for statement in statements]

    def quoting_failures(self, statements: Sequence[Statement]) -> tuple[Statement, ...]:
        """Replaces each sentence that fails its check with quotations of its passages."""
        written = [statement for statement in statements if not statement.is_claim]
        faults = dict(zip(written, self.faults(written), strict=True))
        kept = [map(quoting, s.claim_ids) if faults.get(s) else [s] for s in statements]
        return tuple(dict.fromkeys(statement for own in kept for statement in own))

    def _write(
        self, task: WritingTask, draft: list[Statement], problems: list[str]
    ) -> list[Statement]:
        numbered = dict(enumerate(task.claim_ids, start=1))

        def statement(sentence: Sentence) -> Statement:
            if not numbered.keys() >= set(sentence.passages):
                raise ValueError(f"the passages are numbered from 1 to {len(numbered)}")
            cited_ids = tuple(numbered[number] for number in dict.fromkeys(sentence.passages))
            return Statement(text=plain(sentence.text), claim_ids=cited_ids, is_claim=False)

        def accept(paragraph: Paragraph) -> list[Statement]:
            return list(map(statement, paragraph.sentences[: task.most_sentences]))

        messages = WRITE.messages(**self._about(task), draft=draft, problems=problems)
        numbers = {"type": "integer", "minimum": 1, "maximum": len(numbered)}
        bounds: Bounds = {
            "sentences": {"maxItems": task.most_sentences},
            "passages": {"maxItems": MOST_CITED, "items": numbers},
        }
        request = ChatRequest(messages=messages, max_tokens=200 + 120 * task.most_sentences)
        return self.chat.structured(request, Paragraph, accept, bounds)

    def _criticise(self, task: WritingTask, draft: list[Statement]) -> list[str]:
        messages = CRITICISE.messages(**self._about(task), draft=draft)
        request = ChatRequest(messages=messages, max_tokens=400)
        bounds = {"problems": {"maxItems": MOST_PROBLEMS}}
        return self.chat.structured(request, Critique, lambda c: c.problems[:MOST_PROBLEMS], bounds)

    def _about(self, task: WritingTask) -> dict[str, object]:
        return {
            "question": self.checker.question,
            "task": task,
            "passages": [self.checker.passages[claim_id] for claim_id in task.claim_ids],
            "language": LANGUAGES[self.language],
        }
