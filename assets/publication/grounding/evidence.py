"""A forecast with the claims that may be cited for it, which can be narrowed to some of them."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Self

from assets.publication.grounding.cited_passages import CitedPassage
from schemas.forecast import Forecast
from schemas.intake import Question
from schemas.research import Claim, ResearchPlan
from schemas.synthesis import Facts


@dataclass(frozen=True)
class ReportEvidence:
    question: Question
    plan: ResearchPlan
    forecast: Forecast
    passages: dict[str, CitedPassage]
    facts: Facts

    @property
    def on_the_question(self) -> list[Claim]:
        """The claims, without those that only describe an actor."""
        return [p.claim for p in self.passages.values() if p.claim.key_question_id]

    @cached_property
    def leans(self) -> dict[str, tuple[str, ...]]:
        return {lean.claim_id: lean.towards for lean in self.forecast.leans if lean.towards}

    @cached_property
    def private_ids(self) -> set[str]:
        return {claim_id for claim_id, cited in self.passages.items() if cited.is_private}

    @property
    def unanswered(self) -> list[str]:
        """The key questions to which the research found no answer."""
        open_ids = self.facts.unanswered
        return [
            asked.text for asked in self.plan.every_question if asked.key_question_id in open_ids
        ]

    def newest_first(self, claim_ids: Iterable[str]) -> list[str]:
        days = {c: cited.claim.published or date.min for c, cited in self.passages.items()}
        return sorted(claim_ids, key=days.__getitem__, reverse=True)

    def only(self, claim_ids: Container[str]) -> Self:
        """Keeps these claims, and no reference to any other."""

        def kept(ids: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(claim_id for claim_id in ids if claim_id in claim_ids)

        draws = [
            d.model_copy(update={"claim_ids": kept(d.claim_ids), "decisive": kept(d.decisive)})
            for d in self.forecast.draws
        ]
        settled = self.forecast.settled
        evidence_ids = {
            None,
            *(p.passage.evidence_id for c, p in self.passages.items() if c in claim_ids),
        }
        references = {
            "draws": tuple(draws),
            "leans": tuple(lean for lean in self.forecast.leans if lean.claim_id in claim_ids),
            "drivers": kept(self.forecast.drivers),
            "settled": settled if settled and settled.claim_id in claim_ids else None,
        }
        return replace(
            self,
            passages={c: cited for c, cited in self.passages.items() if c in claim_ids},
            forecast=self.forecast.model_copy(update=references),
            facts=Facts(
                timeline=tuple(e for e in self.facts.timeline if e.claim_id in claim_ids),
                quantities=tuple(q for q in self.facts.quantities if q.claim_id in claim_ids),
                contested={},
                figures=tuple(f for f in self.facts.figures if f.evidence_id in evidence_ids),
                unanswered=self.facts.unanswered,
            ),
        )

    def apart_from(self, private_ids: set[str]) -> Self:
        """The other claims, with nothing that a model wrote or chose while it could see these.

        That is their paraphrases, and which of them the forecaster found decisive.
        """
        rest = self.only(self.passages.keys() - private_ids)
        draws = tuple(draw.model_copy(update={"decisive": ()}) for draw in rest.forecast.draws)
        return replace(
            rest,
            passages={c: cited.as_quotation() for c, cited in rest.passages.items()},
            forecast=rest.forecast.model_copy(update={"draws": draws, "drivers": ()}),
        )
