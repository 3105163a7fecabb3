"""Answers a question from a sealed pack alone, or says that the pack does not say."""

import re
from dataclasses import dataclass

from assets.publication.chat.report_lines import own_lines_on
from assets.publication.exports.pdf import credit_of
from assets.publication.grounding.grounds import CitedPassage
from assets.publication.grounding.nearest import nearest_claims
from assets.publication.grounding.sentence_check import Checker
from assets.publication.layout.editions import Edition, editions_of
from assets.publication.layout.wording import Wording
from assets.publication.writing.composition import ParagraphWriter, WritingTask
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.storage.pack_files import PackFiles
from resources.text.languages import language_of
from schemas.prose import Answer, Citation, quoting
from schemas.synthesis import Statement

MOST_QUOTES = 3
MOST_SENTENCES = 5
SURE_RANK = -3  # the reranker's score for a passage that plainly answers
LEAST_RANK = -8
_WHAT_THEY_SAID = re.compile(r"\b(say|said|think|view|position)\W*$|(说了?什么|怎么看|看法)\W*$")


def answer_from(files: PackFiles, text: str, encoders: Encoders, chat: Chat) -> Answer:
    editions = editions_of(files)
    edition = editions.get(language_of(text)) or next(iter(editions.values()))
    return ReportAnswerer(edition, Checker.of(files, encoders), chat).answer(text)


@dataclass(frozen=True)
class ReportAnswerer:
    edition: Edition
    checker: Checker
    chat: Chat

    def answer(self, text: str) -> Answer:
        lines = own_lines_on(text, self.edition, self.checker) or list(
            map(self._line, self._from_the_claims(text))
        )
        cited_ids = dict.fromkeys(claim_id for _, claim_ids in lines for claim_id in claim_ids)
        said = [" ".join([words, *(f"[claim:{c}]" for c in own)]) for words, own in lines]
        return Answer(
            answer="\n".join(said) or Wording(language_of(text)).label("The pack does not say."),
            is_answered=bool(said),
            citations=tuple(map(self._citation, cited_ids)),
        )

    def _from_the_claims(self, text: str) -> tuple[Statement, ...]:
        passages, encoders = self.checker.grounds, self.checker.encoders
        named = {c: cited for c, cited in passages.items() if self._is_asked_about(cited, text)}
        near = dict.fromkeys(
            [*nearest_claims(text, named, encoders), *nearest_claims(text, passages, encoders)]
        )
        ranks = encoders.rank(
            text, [f"{passages[c].claim.origin}: {passages[c].quote}" for c in near]
        )
        best_first = sorted(zip(ranks, near, strict=True), reverse=True)
        if self.chat.is_small:
            asks_what_they_said = _WHAT_THEY_SAID.search(text)
            sure = [
                c for r, c in best_first if r >= SURE_RANK or (c in named and asks_what_they_said)
            ]
            return tuple(map(quoting, sure[:MOST_QUOTES]))
        offered = [claim_id for rank, claim_id in best_first[:10] if rank >= LEAST_RANK]
        task = WritingTask(f"Answer this from a reader: {text}", offered, MOST_SENTENCES)
        paragraphs = ParagraphWriter(self.checker, language_of(text), self.chat)
        return paragraphs.compose(task, with_critique=False) if offered else ()

    def _is_asked_about(self, cited: CitedPassage, text: str) -> bool:
        """Whether it is by or on an actor whom the question names."""
        return any(
            cited.claim.claim_id in (*actor.own_claim_ids, *actor.mention_claim_ids)
            and any(name in text for name in (actor.name.split()[-1], *actor.aliases))
            for actor in self.checker.dossier.actors
        )

    def _line(self, statement: Statement) -> tuple[str, tuple[str, ...]]:
        cited = self.checker.grounds[statement.claim_ids[0]]
        quoted = f"{cited.claim.origin}: “{cited.quote}”"
        return quoted if statement.is_claim else statement.text, statement.claim_ids

    def _citation(self, claim_id: str) -> Citation:
        cited = self.checker.grounds[claim_id]
        return Citation(
            claim_id=claim_id,
            evidence_id=cited.passage.evidence_id,
            source_id=cited.source.source_id,
            quote=cited.passage.quote,
            credit=credit_of(cited, self.edition),
        )
