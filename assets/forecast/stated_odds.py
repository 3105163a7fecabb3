"""Probabilities that a capable model states outright."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from pydantic import BaseModel

from assets.common.probabilities import normalise
from assets.forecast.bands import counted_in, is_a_count
from assets.forecast.distribution_fit import from_percentiles
from assets.forecast.scale_checks import scale_doubt, scale_error
from assets.forecast.task import MOST_DECISIVE, Task
from resources.llm.chat import Chat
from resources.llm.errors import Refused, Unusable
from resources.llm.prompts import Prompt
from schemas.base import Disclosure
from schemas.chat import ChatRequest
from schemas.forecast import Draw, DrawRole, Lean
from schemas.quantities import Quantity, as_number
from schemas.research import Claim

ESTIMATE = Prompt.beside(__file__, "estimate")
LEANS = Prompt.beside(__file__, "leans")


class Reasoned(BaseModel):
    reasoning: str  # asked for because it improves the numbers; unchecked, so never published
    decisive: list[int] = []


class Estimate(Reasoned):
    probabilities: dict[int, float]


class Quantiles(Reasoned):
    p10: Quantity
    p50: Quantity
    p90: Quantity


class Leans(BaseModel):
    claims: dict[int, list[int]]


@dataclass(frozen=True)
class StatedOdds:
    task: Task
    draws: int
    chat: Chat
    disclosures: tuple[Disclosure, ...] = ()

    def estimates(self) -> list[Draw]:
        drawn = self.chat.each("Drawing estimates", self.estimate, range(self.draws))
        return [draw for draw in drawn if draw]

    def estimate(self, draw: int, role: DrawRole = "draw", pooled: str = "") -> Draw | None:
        """A critique or a premortem is shown the pooled estimate, and a draw is not.

        None if its numbers stay in the wrong unit, so that the other draws can outvote it.
        """
        ask = partial(self._estimate, draw, role, pooled)
        return self.chat.with_what_fits(_by_id(self.task.claims), ask)

    def leans(self) -> list[Lean]:
        """Private claims are sorted in a call of their own, so they cannot colour the public."""
        claims, private_ids = self.task.claims, self.task.private_claim_ids
        public = [claim for claim in claims if claim.claim_id not in private_ids]
        private = [claim for claim in claims if claim.claim_id in private_ids]
        found = {
            lean.claim_id: lean
            for group in (public, private)
            if group
            for lean in self.chat.with_what_fits(_by_id(group), self._leans)
        }
        return [found[claim.claim_id] for claim in claims if claim.claim_id in found]

    def _estimate(self, draw: int, role: DrawRole, pooled: str, claims: list[Claim]) -> Draw | None:
        question, names = self.task.question, self.task.framed.names
        turn = draw % len(names)  # models favour some positions, so each draw rotates them
        shown = names[turn:] + names[:turn]
        ids = dict(enumerate((claim.claim_id for claim in claims), start=1))
        objections: list[str] = []  # those made so far to this draw's scale

        def accept(reply: Estimate | Quantiles) -> Draw:
            decisive = [ids[number] for number in dict.fromkeys(reply.decisive) if number in ids]
            if isinstance(reply, Estimate):
                numbers = self._odds(reply, shown)
            else:
                numbers = self._spread(reply, objections)
            return Draw(
                model=self.chat.name,
                role=role,
                claim_ids=tuple(ids.values()),
                decisive=tuple(decisive[:MOST_DECISIVE]),
                **numbers,
            )

        messages = ESTIMATE.messages(
            task=self.task,
            claims=claims,
            options=shown,
            role=role,
            pooled=pooled,
            counted_in=counted_in(question, self.task.framed.unit),
            is_count=is_a_count(question),
        )
        room = 500 + 15 * len(names)
        request = ChatRequest(messages=messages, max_tokens=room, temperature=0.7, draw=draw)
        bounds = {
            "reasoning": {"maxLength": 800},
            "decisive": {"maxItems": MOST_DECISIVE},
            "probabilities": _numbered(len(shown), {"type": "number"}),
        }
        shape: Any = Quantiles if self.task.framed.edges else Estimate
        try:
            return self.chat.structured(request, shape, accept, bounds)
        except Unusable as failure:
            if isinstance(failure, Refused) or not objections:
                raise
            return None

    def _odds(self, reply: Estimate, shown: tuple[str, ...]) -> dict[str, Any]:
        if reply.probabilities.keys() != set(range(1, len(shown) + 1)):
            raise ValueError(f"give each option from 1 to {len(shown)} exactly once")
        stated = {shown[number - 1]: odds for number, odds in reply.probabilities.items()}
        return {"probabilities": normalise([stated[name] for name in self.task.framed.names])}

    def _spread(self, reply: Quantiles, objections: list[str]) -> dict[str, Any]:
        """Adds to `objections` when it turns the reply down for its scale."""
        kind, stated = self.task.question.kind, (reply.p10, reply.p50, reply.p90)
        numbers = [as_number(value) for value in stated]
        is_of_kind = all(isinstance(value, date) == (kind == "date") for value in stated)
        if not (is_of_kind and all(map(math.isfinite, numbers))):
            raise ValueError(f"give each percentile as a {kind}")
        objection = scale_error(numbers, self.task)
        if not (objection or objections):
            objection = scale_doubt(numbers, self.task)
        if objection:
            objections.append(objection)
            raise ValueError(objection)
        spread = from_percentiles(numbers, self.task)
        return {"probabilities": spread.bands(self.task.framed.edges), "distribution": spread}

    def _leans(self, claims: list[Claim]) -> list[Lean]:
        options = dict(enumerate(self.task.framed.names, start=1))
        numbered = dict(enumerate(claims, start=1))

        def accept(reply: Leans) -> list[Lean]:
            if not reply.claims.keys() <= numbered.keys():
                raise ValueError(f"the claims are numbered from 1 to {len(claims)}")
            if not all(options.keys() >= set(chosen) for chosen in reply.claims.values()):
                raise ValueError(f"the options are numbered from 1 to {len(options)}")
            return [
                Lean(
                    claim_id=claim.claim_id,
                    towards=tuple(options[n] for n in dict.fromkeys(reply.claims.get(number, ()))),
                )
                for number, claim in numbered.items()
            ]

        messages = LEANS.messages(task=self.task, claims=claims)
        request = ChatRequest(messages=messages, max_tokens=200 + 20 * len(claims))
        option = {"type": "integer", "minimum": 1, "maximum": len(options)}
        chosen = {"type": "array", "items": option, "maxItems": min(len(options) - 1, 3)}
        return self.chat.structured(
            request, Leans, accept, {"claims": _numbered(len(claims), chosen)}
        )


def _by_id(claims: Sequence[Claim]) -> dict[str, Claim]:
    return {claim.claim_id: claim for claim in claims}


def _numbered(count: int, value: dict[str, Any]) -> dict[str, Any]:
    """The schema of an object whose keys are exactly the numbers from 1."""
    keys = [str(number) for number in range(1, count + 1)]
    return {
        "properties": dict.fromkeys(keys, value),
        "required": keys,
        "additionalProperties": False,
    }
