"""Estimates probabilities by asking a capable model to state them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from pydantic import BaseModel

from assets.common.probabilities import normalise
from assets.forecast.bands import is_a_count, unit_scale
from assets.forecast.distribution_fit import from_percentiles
from assets.forecast.scale_checks import scale_error, scale_warning
from assets.forecast.task import MAX_DECISIVE, Task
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

    def reviews(self, pooled: str, premortem: bool) -> list[Callable[[], Draw | None]]:
        roles: list[DrawRole] = ["critique", "premortem"] if premortem else ["critique"]
        return [partial(self.estimate, 0, role, pooled) for role in roles]

    def estimate(self, draw: int, role: DrawRole = "draw", pooled: str = "") -> Draw | None:
        """One draw, or None if its numbers stay in the wrong unit after a correction.

        A critique or a premortem is shown the pooled estimate, and a plain draw is not.
        """
        ask = partial(self._estimate, draw, role, pooled)
        return self.chat.with_what_fits(_by_id(self.task.claims), ask)

    def leans(self) -> list[Lean]:
        """Asks which scenarios each claim favours. Private claims have a call of their own."""
        claims, private_ids = self.task.claims, self.task.private_claim_ids
        public = [claim for claim in claims if claim.claim_id not in private_ids]
        private = [claim for claim in claims if claim.claim_id in private_ids]
        replies = [self.chat.with_what_fits(_by_id(g), self._leans) for g in (public, private) if g]
        found = {lean.claim_id: lean for reply in replies for lean in reply}
        return [found[claim.claim_id] for claim in claims if claim.claim_id in found]

    def _estimate(self, draw: int, role: DrawRole, pooled: str, claims: list[Claim]) -> Draw | None:
        question, names = self.task.question, self.task.framed.names
        rotation = draw % len(names)  # models favour some positions, so each draw rotates them
        options = names[rotation:] + names[:rotation]
        ids = dict(enumerate((claim.claim_id for claim in claims), start=1))
        objections: list[str] = []  # to this draw's scale, so far

        def accept(reply: Estimate | Quantiles) -> Draw:
            decisive = [ids[number] for number in dict.fromkeys(reply.decisive) if number in ids]
            if isinstance(reply, Estimate):
                numbers = self._odds(reply, options)
            else:
                numbers = self._distribution(reply, objections)
            return Draw(
                model=self.chat.name,
                role=role,
                claim_ids=tuple(ids.values()),
                decisive=tuple(decisive[:MAX_DECISIVE]),
                **numbers,
            )

        messages = ESTIMATE.messages(
            task=self.task,
            claims=claims,
            options=options,
            role=role,
            pooled=pooled,
            counted_in=unit_scale(question, self.task.framed.unit),
            is_count=is_a_count(question),
        )
        max_tokens = 500 + 15 * len(names)
        request = ChatRequest(messages=messages, max_tokens=max_tokens, temperature=0.7, draw=draw)
        bounds = {
            "reasoning": {"maxLength": 800},
            "decisive": {"maxItems": MAX_DECISIVE},
            "probabilities": _numbered(len(options), {"type": "number"}),
        }
        shape: Any = Quantiles if self.task.framed.edges else Estimate
        try:
            return self.chat.structured(request, shape, accept, bounds)
        except Unusable as failure:
            if isinstance(failure, Refused) or not objections:
                raise
            return None

    def _odds(self, reply: Estimate, options: tuple[str, ...]) -> dict[str, Any]:
        if reply.probabilities.keys() != set(range(1, len(options) + 1)):
            raise ValueError(f"give each option from 1 to {len(options)} exactly once")
        stated = {options[number - 1]: odds for number, odds in reply.probabilities.items()}
        return {"probabilities": normalise([stated[name] for name in self.task.framed.names])}

    def _distribution(self, reply: Quantiles, objections: list[str]) -> dict[str, Any]:
        """Fits the stated percentiles, or rejects their scale and adds that to `objections`."""
        kind, stated = self.task.question.kind, (reply.p10, reply.p50, reply.p90)
        numbers = [as_number(value) for value in stated]
        is_of_kind = all(isinstance(value, date) == (kind == "date") for value in stated)
        if not (is_of_kind and all(map(math.isfinite, numbers))):
            raise ValueError(f"give each percentile as a {kind}")
        objection = scale_error(numbers, self.task)
        if not (objection or objections):
            objection = scale_warning(numbers, self.task)
        if objection:
            objections.append(objection)
            raise ValueError(objection)
        distribution = from_percentiles(numbers, self.task)
        probabilities = distribution.bands(self.task.framed.edges)
        return {"probabilities": probabilities, "distribution": distribution}

    def _leans(self, claims: list[Claim]) -> list[Lean]:
        options = dict(enumerate(self.task.framed.names, start=1))
        numbered = dict(enumerate(claims, start=1))

        def lean(claim: Claim, picks: Sequence[int]) -> Lean:
            return Lean(claim_id=claim.claim_id, towards=[options[n] for n in dict.fromkeys(picks)])

        def accept(reply: Leans) -> list[Lean]:
            if not reply.claims.keys() <= numbered.keys():
                raise ValueError(f"the claims are numbered from 1 to {len(claims)}")
            if not all(options.keys() >= set(chosen) for chosen in reply.claims.values()):
                raise ValueError(f"the options are numbered from 1 to {len(options)}")
            return [lean(claim, reply.claims.get(n, ())) for n, claim in numbered.items()]

        messages = LEANS.messages(task=self.task, claims=claims)
        request = ChatRequest(messages=messages, max_tokens=200 + 20 * len(claims))
        option = {"type": "integer", "minimum": 1, "maximum": len(options)}
        chosen = {"type": "array", "items": option, "maxItems": min(len(options) - 1, 3)}
        bounds = {"claims": _numbered(len(claims), chosen)}
        return self.chat.structured(request, Leans, accept, bounds)


def _by_id(claims: Sequence[Claim]) -> dict[str, Claim]:
    return {claim.claim_id: claim for claim in claims}


def _numbered(count: int, value: dict[str, Any]) -> dict[str, Any]:
    """The schema of an object whose keys are exactly the numbers from 1."""
    keys = [str(number) for number in range(1, count + 1)]
    properties = dict.fromkeys(keys, value)
    return {"properties": properties, "required": keys, "additionalProperties": False}
