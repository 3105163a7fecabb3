"""Answers a question from a sealed pack alone, or says that the pack does not say."""

import re
from dataclasses import dataclass

from assets.publication.auditing.lines import lines_of
from assets.publication.exports.pdf import credit_of
from assets.publication.finding import nearest_claims
from assets.publication.grounding import Checker
from assets.publication.layout.editions import Edition, editions_of
from assets.publication.layout.wording import Wording
from assets.publication.writing.composing import Assignment, Composer
from resources.models.chat import Chat
from resources.models.readers import Readers
from resources.pack_files import PackFiles
from resources.text.languages import language_of
from resources.text.words import stems
from schemas.forecast import Forecast, percent
from schemas.prose import Answer, Citation, quoting
from schemas.synthesis import Statement

MOST_QUOTES = 3
MOST_SENTENCES = 5
SURE_RANK = 0  # the reranker's score for a passage that plainly answers
LEAST_RANK = -8
# What asks about the forecast itself, and the section of the report that answers it.
_ABOUT_THE_FORECAST = {
    "The best case against": r"case against|argu\w+ against|evidence against|counter\w*"
    r"|wrong|反面|反对的理由",
    "Signposts": r"signposts?|watch( for)?|look out for|change your mind|信号|留意",
    "How it resolves": r"resol\w+|settled?|criteria|判定",
    "What drives it": r"why|drivers?|drives?|reasons?|evidence( for)?|依据|为什么|理由",
    "Part I: The forecast": r"probabilit\w+|chances?|odds|likel\w+|forecast|predict\w*|outcome"
    r"|conclusion|bottom line|概率|可能性?|预测|结论|结果",
}
_FILLER = stems(
    "report think main key strongest best top give tell say says you your about 报告 主要 多大 怎么"
)


def answer_from(files: PackFiles, text: str, readers: Readers, chat: Chat) -> Answer:
    editions = editions_of(files)
    edition = editions.get(language_of(text)) or next(iter(editions.values()))
    return Clerk(edition, Checker.of(files, readers), chat).answer(text)


@dataclass(frozen=True)
class Clerk:
    edition: Edition
    checker: Checker
    chat: Chat

    def answer(self, text: str) -> Answer:
        lines = self._from_the_report(text) or list(map(self._line, self._from_the_claims(text)))
        cited = dict.fromkeys(claim_id for _, claim_ids in lines for claim_id in claim_ids)
        said = [" ".join([words, *(f"[claim:{c}]" for c in own)]) for words, own in lines]
        return Answer(
            answer="\n".join(said) or Wording(language_of(text)).label("The pack does not say."),
            is_answered=bool(said),
            citations=tuple(map(self._citation, cited)),
        )

    def _from_the_report(self, text: str) -> list[tuple[str, tuple[str, ...]]]:
        """Only if it names nothing but the forecast's own subject."""
        question, files = self.checker.question, self.edition.files
        forecast = files.one("forecast.json", Forecast)
        names = self.edition.wording.outcomes(forecast)
        ours = " ".join([question.text, self.edition.parts[0].heading, *names.values()])
        patterns = {
            label: rf"(?<![a-z])(?:{words})(?![a-z])"
            for label, words in _ABOUT_THE_FORECAST.items()
        }
        label = next((label for label, p in patterns.items() if re.search(p, text, re.I)), None)
        rest = re.sub("|".join(patterns.values()), " ", text, flags=re.I)
        if not label or stems(rest) - stems(ours) - _FILLER:
            return []
        lines = [line for line in lines_of(self.edition) if line.part.label == label]
        said = [
            (line.words, line.citations)
            for line in lines
            if line.kind in ("text", "quote", "credit")
        ]
        if label != "Part I: The forecast":
            return said
        table = "; ".join(
            f"{names[s.name]}: {percent(s.probability)}" for s in forecast.ranked[:12]
        )
        return [*said[:2], *[(table, ())] * (len(names) > 2)]

    def _from_the_claims(self, text: str) -> tuple[Statement, ...]:
        grounds, readers = self.checker.grounds, self.checker.readers
        asked = stems(text)
        named = {
            c: g
            for c, g in grounds.items()
            if g.passage.speaker
            and asked & stems(g.claim.origin) - stems(self.checker.question.text)
        }
        near = dict.fromkeys(
            [*nearest_claims(text, named, readers), *nearest_claims(text, grounds, readers)]
        )
        ranks = readers.rank(text, [f"{grounds[c].claim.origin}: {grounds[c].quote}" for c in near])
        best_first = sorted(zip(ranks, near, strict=True), reverse=True)
        if self.chat.is_small:
            return tuple(quoting(c) for rank, c in best_first[:MOST_QUOTES] if rank >= SURE_RANK)
        offered = [claim_id for rank, claim_id in best_first[:10] if rank >= LEAST_RANK]
        task = Assignment(f"Answer this from a reader: {text}", offered, MOST_SENTENCES)
        composer = Composer(self.checker, language_of(text), self.chat)
        return composer.compose(task, with_critique=False) if offered else ()

    def _line(self, statement: Statement) -> tuple[str, tuple[str, ...]]:
        ground = self.checker.grounds[statement.claim_ids[0]]
        quoted = f"{ground.claim.origin}: “{ground.quote}”"
        return quoted if statement.is_claim else statement.text, statement.claim_ids

    def _citation(self, claim_id: str) -> Citation:
        ground = self.checker.grounds[claim_id]
        return Citation(
            claim_id=claim_id,
            evidence_id=ground.passage.evidence_id,
            source_id=ground.source.source_id,
            quote=ground.passage.quote,
            credit=credit_of(ground, self.edition),
        )
