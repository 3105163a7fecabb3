"""The stage's one choice: a capable model writes in its own words, and the small one quotes."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from assets.publication.grounding.sentence_check import Checker
from assets.publication.writing import actor_interviews, selection
from assets.publication.writing.composition import ParagraphWriter, WritingTask
from assets.publication.writing.inputs import WriterInputs
from assets.publication.writing.prose import ProseWriter
from resources.encoders import Encoders
from resources.graph.servers import Graphs
from resources.llm.chat import Chat
from resources.llm.names import is_small
from resources.text.languages import language_of
from schemas.builds import Calls
from schemas.disclosures import disclosure
from schemas.intake import Registration, Settings
from schemas.prose import Prose, quoting
from schemas.synthesis import Statement

CALLS_FOR_THE_ARGUMENT = 4  # a draft and its check, then the mended sentences and theirs
CALLS_FOR_THE_BASELINE = 2  # a draft and its check
MOST_OFFERED, MOST_SENTENCES, MOST_QUOTES = 10, 5, 3  # for an answer in chat
SURE_SCORE = -3  # the reranker's score for a passage that plainly answers
LEAST_SCORE = -8
_WHAT_THEY_SAID = re.compile(r"\b(say|said|think|view|position)\W*$|(说了?什么|怎么看|看法)\W*$")


class ReaderQuestion(NamedTuple):
    """A question in chat, with the claims that may answer it."""

    text: str
    scores: dict[str, float]  # the reranker's, by claim id, the best first
    on_named_actors: set[str]  # the claims by or about an actor whom it names


class Writer(Protocol):
    def prose(self, inputs: WriterInputs, graphs: Graphs, encoders: Encoders, chat: Chat) -> Prose:
        """Writes the report's sections and signposts."""

    def answer(self, asked: ReaderQuestion, checker: Checker, chat: Chat) -> Sequence[Statement]:
        """Answers a reader's question from its claims, or gives nothing if none will do."""

    def calls(self, settings: Settings) -> Calls:
        """Estimates the chat calls that `prose` makes."""


class ModelWriter:
    def prose(self, inputs: WriterInputs, graphs: Graphs, encoders: Encoders, chat: Chat) -> Prose:
        checker, language = inputs.checker(encoders), inputs.report_settings.language
        return ProseWriter(inputs, ParagraphWriter(checker, language, chat), graphs).write()

    def answer(self, asked: ReaderQuestion, checker: Checker, chat: Chat) -> Sequence[Statement]:
        offered = [c for c, score in asked.scores.items() if score >= LEAST_SCORE][:MOST_OFFERED]
        task = WritingTask(f"Answer this from a reader: {asked.text}", offered, MOST_SENTENCES)
        paragraphs = ParagraphWriter(checker, language_of(asked.text), chat)
        return paragraphs.compose(task) if offered else ()

    def calls(self, settings: Settings) -> Calls:
        long = CALLS_FOR_THE_ARGUMENT * settings.reads_text
        long += CALLS_FOR_THE_BASELINE * settings.has_series
        short = 1 + actor_interviews.MOST if settings.simulates else 0
        number = long + short
        return Calls(number, (2_200 * long + 600 * short) // max(number, 1), 400)


class QuotingWriter:
    def prose(self, inputs: WriterInputs, graphs: Graphs, encoders: Encoders, chat: Chat) -> Prose:
        private, notes = inputs.private_evidence, [disclosure("report_extracted")]
        if not inputs.on_the_question:  # there is only a series, which the layout words
            language = inputs.report_settings.language
            return Prose(language=language, sections=(), signposts=(), keeps_private_apart=True)
        texts = [inputs.question.text, *(claim.text for claim in inputs.on_the_question)]
        if "zh" in map(language_of, texts):
            notes.append(disclosure("small_model_on_chinese"))
        public = selection.extracted_prose(inputs.public_evidence, inputs.report_settings.language)
        parts = selection.private_parts(private).items()
        quoted = [selection.quoted_section(role, "", claim_ids) for role, claim_ids in parts]
        return selection.with_private(public, quoted, private, notes)

    def answer(self, asked: ReaderQuestion, checker: Checker, chat: Chat) -> Sequence[Statement]:
        views = asked.on_named_actors if _WHAT_THEY_SAID.search(asked.text) else ()
        sure = [c for c, score in asked.scores.items() if score >= SURE_SCORE or c in views]
        return list(map(quoting, sure[:MOST_QUOTES]))

    def calls(self, settings: Settings) -> Calls:
        return Calls(0, 0, 0)


def writer_for(model: str) -> Writer:
    return QuotingWriter() if is_small(model) else ModelWriter()


def likely_calls(asked: Registration) -> Calls:
    """Estimates the chat calls of `report_prose`, with sizes from the benchmarks."""
    return writer_for(asked.settings.model_for("report")).calls(asked.settings)
