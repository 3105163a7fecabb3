"""Applies the support checker to the report's statements, with the pack's passages and actors."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from assets.common import details, support
from assets.common.assertions import Assertion, Excerpt
from assets.common.second_opinion import Topic
from assets.publication.grounding.cited_passages import CitedPassage, cited_passages_in
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.storage.pack_files import PackFiles
from schemas.actors import ActorDossier
from schemas.intake import Question
from schemas.synthesis import Statement, StatementKind
from schemas.wording import long_date


@dataclass(frozen=True)
class Checker:
    passages: Mapping[str, CitedPassage]
    question: Question
    dossier: ActorDossier
    encoders: Encoders
    # Further text whose figures, dates and names a judgment or a gap may use.
    allowed_text: str = field(default="", kw_only=True)
    series: Mapping[str, Excerpt] = field(default_factory=dict, kw_only=True)  # its figures, by id

    @classmethod
    def of(cls, files: PackFiles, encoders: Encoders) -> "Checker":
        question = files.one("question.json", Question)
        return cls(
            cited_passages_in(files), question, files.one("actors.json", ActorDossier), encoders
        )

    def passages_of(self, claim_ids: Iterable[str]) -> list[CitedPassage]:
        return [self.passages[claim_id] for claim_id in claim_ids if claim_id in self.passages]

    def excerpts_of(self, ids: Iterable[str]) -> list[Excerpt]:
        """The passages of claims and the figures of the series, in the order of their ids."""
        found = []
        for name in ids:
            if cited := self.passages.get(name):
                found.append(Excerpt.of(cited.claim, cited.passage, cited.source))
            elif name in self.series:
                found.append(self.series[name])
        return found

    def faults(self, statements: Sequence[Statement]) -> list[str | None]:
        """Each statement's fault, if any, by code and the NLI model. Code alone if confirmed."""
        pairs = list(zip(statements, self._assertions(statements), strict=True))
        local = support.local_faults([a for s, a in pairs if not s.is_confirmed], self.encoders)
        found = [
            support.final_fault(assertion, self.encoders) if s.is_confirmed else local[assertion]
            for s, assertion in pairs
        ]
        return [fault.reason if fault else None for fault in found]

    def reviewed(
        self, statements: Sequence[Statement], chat: Chat
    ) -> list[tuple[Statement, str | None]]:
        """Each statement and its fault, once a capable model has ruled on what is in doubt."""
        topic = Topic(self.question.text, self.question.as_of)
        verdicts = support.review(self._assertions(statements), self.encoders, chat, topic)
        return [
            (
                statement.model_copy(update={"is_confirmed": is_confirmed}),
                fault.reason if fault else None,
            )
            for statement, (fault, is_confirmed) in zip(statements, verdicts, strict=True)
        ]

    def added_detail(self, text: str, claim_ids: Sequence[str]) -> str | None:
        """Names a quotation, number, date or name in the text that none of its passages has."""
        fault = details.added_detail(self._assertion(text, claim_ids, "fact"), self.encoders)
        return fault.reason if fault else None

    def _assertions(self, statements: Sequence[Statement]) -> list[Assertion]:
        return [self._assertion(s.text, s.cited_ids, s.kind) for s in statements]

    def _assertion(self, text: str, claim_ids: Sequence[str], kind: StatementKind) -> Assertion:
        excerpts = self.excerpts_of(claim_ids)
        allowed = [support.wording_of(self.question)]
        if kind != "fact":
            allowed.append(self.allowed_text)
        published = [excerpt.published for excerpt in excerpts]
        if kind == "gap":
            allowed.append(self._public_text)
            published += [p.claim.published for p in self.passages.values() if not p.is_private]
        durations = support.durations_of(self.question, published)
        aliases = support.aliases_in(self.dossier)
        return Assertion(text, tuple(excerpts), kind, " ; ".join(allowed), aliases, durations)

    @cached_property
    def _public_text(self) -> str:
        """The public passages and their credits, by which a gap may say where the evidence ends."""
        return " ; ".join(
            f"{p.claim.origin} ; {p.source.title} ; {long_date(p.claim.published)} ; {p.quote}"
            for p in self.passages.values()
            if not p.is_private
        )
