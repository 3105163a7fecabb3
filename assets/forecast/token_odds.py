"""Estimates probabilities from how likely the small model makes each answer's first token.

Asked for a number it says 0 or 100, and shown several claims it loses the thread. So it reads one
claim at a time, and code combines the readings.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from string import ascii_uppercase

from assets.common.probabilities import geometric_pool, normalise
from assets.forecast.distribution_fit import from_band_odds
from assets.forecast.task import MAX_DECISIVE, Task
from resources.llm.chat import Chat
from resources.llm.prompts import Prompt
from schemas.base import Disclosure
from schemas.chat import ChatRequest, Message
from schemas.disclosures import disclosure
from schemas.forecast import Draw, Lean
from schemas.research import Claim

LETTERS = Prompt.beside(__file__, "small_letters")
YES_OR_NO = Prompt.beside(__file__, "small_yes_no")

MAX_ROTATIONS = 4
MAX_CLAIMS = 10  # each takes seconds to read, and the rest would have little weight
UNSEEN_TOKEN_ODDS = 1e-6
MIN_GAIN = 0.08  # over the odds with no statement, for a claim to favour an option
MIN_YES_NO_GAIN = 0.15  # over even odds
HALF_WEIGHT_DAYS = 30
HALF_WEIGHT_RANK = 4


@dataclass(frozen=True)
class TokenOdds:
    task: Task
    draws: int
    chat: Chat
    disclosures: tuple[Disclosure, ...] = (disclosure("odds_from_tokens"),)

    def estimates(self) -> list[Draw]:
        read, folds = list(self._readings), max(self.draws, 2)
        if not read:  # a back-test's single prompt
            return [self._draw(self._read("N/A"), [])]
        return [
            self._combined([c for rank, c in enumerate(read) if rank % folds != draw] or read)
            for draw in range(self.draws)
        ]

    def reviews(self, pooled: str, premortem: bool) -> list[Callable[[], Draw | None]]:
        return []  # the small model cannot criticise an estimate

    def leans(self) -> list[Lean]:
        neutral = [0.5, 0.5] if self.task.question.is_yes_no else self._read("N/A")
        return [self._lean(claim, neutral) for claim in self._readings]

    @cached_property
    def _readings(self) -> dict[Claim, list[float]]:
        best = sorted(self.task.claims, key=self._weight, reverse=True)[:MAX_CLAIMS]
        claims = [claim for claim in self.task.claims if claim in best]
        odds = self.chat.each("Weighing claims", self._read, [claim.text for claim in claims])
        return dict(zip(claims, odds, strict=True))

    def _combined(self, claims: list[Claim]) -> Draw:
        readings = [self._readings[claim] for claim in claims]
        odds = geometric_pool(readings, [self._weight(claim) for claim in claims])
        if self._fork_reading:  # what a fork supposes weighs as much as all the evidence
            odds = geometric_pool([odds, self._fork_reading], [1, 1])
        return self._draw(odds, claims)

    @cached_property
    def _fork_reading(self) -> list[float] | None:
        return self._read(" ".join(self.task.conditions)) if self.task.conditions else None

    def _draw(self, reading: list[float], claims: list[Claim]) -> Draw:
        """A draw from a reading times the outside view, which the model cannot be told of."""
        framed = self.task.framed
        odds = normalise([a * b for a, b in zip(reading, self.task.starting_odds, strict=True)])
        fitted = from_band_odds(odds, self.task) if framed.edges else None
        top, even = reading.index(max(reading)), 1 / len(reading)
        influence = {c.claim_id: self._weight(c) * (self._readings[c][top] - even) for c in claims}
        strongest = sorted(influence, key=lambda claim_id: -influence[claim_id])[:MAX_DECISIVE]
        return Draw(
            model=self.chat.name,
            probabilities=tuple(fitted.bands(framed.edges) if fitted else odds),
            distribution=fitted,
            claim_ids=tuple(influence),
            decisive=tuple(claim_id for claim_id in strongest if influence[claim_id] > 0),
        )

    def _weight(self, claim: Claim) -> float:
        newest = max(other.published or date.min for other in self.task.claims)
        age = (newest - claim.published).days if claim.published else HALF_WEIGHT_DAYS
        rank = self.task.claims.index(claim)
        return 1 / (1 + age / HALF_WEIGHT_DAYS) / (1 + rank / HALF_WEIGHT_RANK)

    def _lean(self, claim: Claim, neutral: list[float]) -> Lean:
        changes = zip(self.task.framed.names, neutral, self._readings[claim], strict=True)
        min_gain = MIN_YES_NO_GAIN if self.task.question.is_yes_no else MIN_GAIN
        gains = {option: new - old for option, old, new in changes if new - old >= min_gain}
        return Lean(claim_id=claim.claim_id, towards=tuple(sorted(gains, key=lambda o: -gains[o])))

    def _read(self, statement: str) -> list[float]:
        """The scenarios' probabilities given one statement. Rotating them cancels letter bias."""
        options = self.task.framed.names
        turns = min(len(options), MAX_ROTATIONS)
        starts = [len(options) * turn // turns for turn in range(turns)]
        readings = [self._by_letter(statement, options[at:] + options[:at]) for at in starts]
        if self.task.question.is_yes_no:  # by letter it leans to yes, and by word to no
            messages = YES_OR_NO.messages(question=self.task.question, statement=statement)
            readings.append(self._odds(messages, [option.title() for option in options]))
        return geometric_pool(readings, [1] * len(readings))

    def _by_letter(self, statement: str, order: tuple[str, ...]) -> list[float]:
        letters = dict(zip(order, ascii_uppercase, strict=False))
        question = self.task.question
        messages = LETTERS.messages(question=question, statement=statement, letters=letters)
        return self._odds(messages, [letters[option] for option in self.task.framed.names])

    def _odds(self, messages: tuple[Message, ...], answers: list[str]) -> list[float]:
        request = ChatRequest(messages=messages, max_tokens=1, wants_token_odds=True)
        odds = self.chat.complete(request).token_odds
        return normalise([odds.get(f" {answer}", 0) + UNSEEN_TOKEN_ODDS for answer in answers])
