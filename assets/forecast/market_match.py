"""Matches prediction markets to the scenarios that they resolve like. Code can veto a match."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from assets.common.deadlines import last_day_named
from assets.common.numbers import amounts_in, with_plain_amounts
from assets.common.phrasing import is_negated
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.text.dates import without_dates
from resources.text.words import overlap, stem, stems
from schemas.base import Disclosure
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.forecast import Scenario, Scenarios
from schemas.intake import Question
from schemas.markets import Market, MarketSnapshot, Match, Mismatch, Quote
from schemas.wording import long_date

PROMPT = Prompt.beside(__file__, "match")
MIN_WORD_OVERLAP = 0.3
SLACK_DAYS = 1  # time zones
CLOSING_SLACK_DAYS = 3
RULES_CHARACTERS = 900
SHARED_TERMS = 0.6
BY_WORDING = disclosure("markets_matched_by_wording")

_SIDES = {
    "above": re.compile(r"\b(above|over|more than|at least|exceeds?|higher|greater)\b|>", re.I),
    "below": re.compile(r"\b(below|under|(less|fewer) than|at most|lower|dip)\b|<", re.I),
    "before": re.compile(r"\b(before|by|until)\b", re.I),
    "after": re.compile(r"\bafter\b", re.I),
}
_STOP_WORDS = {"will", "the", "a", "an", "be", "s"}


class Candidate(NamedTuple):
    market: Market
    quote: Quote


class Ruling(BaseModel):
    market: int
    same_as: int | None


class Rulings(BaseModel):
    rulings: list[Ruling]


Pairs = tuple[dict[Market, str], list[Disclosure]]  # each matched market's scenario
Pairer = Callable[[Question, Scenarios, list[Market], Chat], Pairs]


def word_overlap(market: Market, question: Question, names: Sequence[str]) -> float:
    return max(overlap(_as_yes_no(question, name), market.question) for name in names)


def match_markets(
    question: Question, framed: Scenarios, candidates: list[Candidate], pair: Pairer, chat: Chat
) -> MarketSnapshot:
    """Gives each scenario the first market that matches it, preferring one that is not thin."""
    usable = [c.market for c in candidates if not _date_or_price_problem(c, question, framed)]
    paired, notes = pair(question, framed, usable, chat) if usable else ({}, [])
    matches: dict[str, Match] = {}
    mismatches = []
    for market, quote in sorted(candidates, key=lambda candidate: candidate.quote.is_thin):
        name = paired.get(market, "")
        reason = _date_or_price_problem(Candidate(market, quote), question, framed) or (
            _difference(_as_yes_no(question, name), market) if name else "Its terms differ."
        )
        if reason or name in matches:
            mismatches.append(Mismatch(market=market, reason=reason or "Another was preferred."))
        else:
            price = round(quote.price or 0, 4)
            matches[name] = Match(market=market, scenario=name, price=price, is_thin=quote.is_thin)
    return MarketSnapshot(
        was_searched=True, matches=[*matches.values()], mismatches=mismatches, disclosures=notes
    )


def _date_or_price_problem(
    candidate: Candidate, question: Question, framed: Scenarios
) -> str | None:
    market = candidate.market
    ours = last_day_named(question.text, question.as_of) or framed.resolves
    named = last_day_named(market.question, question.as_of)
    theirs, slack = (named, SLACK_DAYS) if named else (market.closes, CLOSING_SLACK_DAYS)
    if theirs and all(abs((theirs - day).days) > slack for day in (ours, framed.resolves)):
        return f"It runs to {long_date(theirs)}."
    return "It had no price on the as-of date." if candidate.quote.price is None else None


def _difference(asked: str, market: Market) -> str | None:
    ours, theirs = amounts_in(asked), amounts_in(market.question)
    if theirs - ours or ours - theirs - amounts_in(market.rules):
        return "Its figures differ."
    if is_negated(asked) != is_negated(market.question):
        return "It asks the opposite."
    a, b = ({n for n, side in _SIDES.items() if side.search(t)} for t in (asked, market.question))
    opposites = [{"above", "below"}, {"before", "after"}]
    is_opposed = any(pair & (a - b) and pair & (b - a) for pair in opposites)
    return "It asks about the other side." if is_opposed else None


def pair_by_model(
    question: Question, framed: Scenarios, markets: list[Market], chat: Chat
) -> Pairs:
    """Asks the model which scenario, if any, each market's rules amount to."""
    scenarios = _priceable(question, framed)
    shown = [(m.question, " ".join(m.rules.split())[:RULES_CHARACTERS]) for m in markets]
    outcomes = [scenario.resolution_criteria for scenario in scenarios]
    messages = PROMPT.messages(framed=framed, outcomes=outcomes, markets=shown)
    request = ChatRequest(messages=messages, max_tokens=100 + 30 * len(markets))
    try:
        rulings = chat.structured(request, Rulings, lambda reply: reply.rulings)
    except Unusable:
        return {}, [disclosure("markets_not_compared")]
    numbered, options = dict(enumerate(markets, start=1)), dict(enumerate(scenarios, start=1))
    agreed = [r for r in rulings if r.market in numbered and r.same_as in options]
    return {numbered[ruling.market]: options[ruling.same_as or 0].name for ruling in agreed}, []


def pair_by_wording(
    question: Question, framed: Scenarios, markets: list[Market], chat: Chat
) -> Pairs:
    """Pairs a market with a scenario only if it has the question's own words."""
    names = [scenario.name for scenario in _priceable(question, framed)]
    return {m: n for m in markets for n in names if _has_same_words(question, n, m)}, [BY_WORDING]


def _priceable(question: Question, framed: Scenarios) -> list[Scenario]:
    """The scenarios that a market's "Yes" could stand for."""
    named = [scenario for scenario in framed.scenarios if not scenario.is_residual]
    return [s for s in named if not (question.is_yes_no and s.name.casefold() == "no")]


def _has_same_words(question: Question, name: str, market: Market) -> bool:
    terms = stems(without_dates(question.criteria or ""))
    in_rules = len(terms & stems(f"{market.question} {market.rules}")) >= SHARED_TERMS * len(terms)
    ours, theirs = (_stems_in_order(text) for text in (_as_yes_no(question, name), market.question))
    asking = {"who", "what", "which"}
    same_words = ours == theirs if question.is_yes_no else set(ours) - asking == set(theirs)
    return in_rules and same_words


def _stems_in_order(text: str) -> list[str]:
    """The text's word stems. Order and small words count: who beats whom, and "by" or "on"."""
    words = re.findall(r"(?<!\w)-?\d+(?:\.\d+)?|[^\W\d]+", with_plain_amounts(without_dates(text)))
    return [stem(word) for word in words if word.lower() not in _STOP_WORDS]


def _as_yes_no(question: Question, name: str) -> str:
    return question.text if question.is_yes_no else f"{question.text} {name}"
