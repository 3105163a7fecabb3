"""Checks that a passage supports a statement: by rules for its form, then by the NLI model."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from assets.common.phrasing import is_hedged, universals
from resources.encoders import Encoders
from resources.text.languages import spaced
from resources.text.sentences import sentences_of
from resources.text.words import stems

SUPPORT_PROMPTS: list[Path] = []
MIN_SUPPORT = 0.7
MIN_DOUBT = 0.3
MIN_SHARED_WORDS = 0.3

_NUMBER = re.compile(r"\d+(?:[.,/]\d+)*")
_NAME = re.compile(r"(?<=[\w,;] )[A-Z][^\W\d]+")


class Fault(NamedTuple):
    decision: Literal["rejected", "needs_scope_repair", "needs_a_person"]
    reason: str


class Case(NamedTuple):
    """A statement to check, and the passage that should support it."""

    statement: str
    passage: str
    origin: str = ""  # a name that the statement may use, though the passage does not


def faults(cases: Sequence[Case], encoders: Encoders) -> list[Fault | None]:
    """Returns the reason that each statement is unsupported, or None if it is supported."""
    found = {case: wording_fault(case) or overreach(case) for case in cases}
    unsettled = [case for case, fault in found.items() if not fault]
    # The checker does best on a short premise, so the nearest sentence is tried too.
    whole = encoders.support([(case.passage, case.statement) for case in unsettled])
    part = encoders.support([(_nearest_sentence(case), case.statement) for case in unsettled])
    for case, support in zip(unsettled, map(max, whole, part), strict=True):
        if support < MIN_DOUBT:
            found[case] = Fault("rejected", "A separate model did not find it in its passage.")
        elif support < MIN_SUPPORT:
            found[case] = Fault("needs_a_person", "A separate model was unsure of it.")
    return [found[case] for case in cases]


def wording_fault(case: Case) -> Fault | None:
    known = _passage_words(case)
    words = re.findall(r"\w+", spaced(case.statement).casefold())
    if fault := addition(case):
        return fault
    if sum(word in known for word in words) <= MIN_SHARED_WORDS * len(words):
        reason = "It shares too few words with its passage: it may be in another language."
        return Fault("rejected", reason)
    return None


def addition(case: Case) -> Fault | None:
    """Finds a number, a name or a URL that the statement has and its passage lacks."""
    statement, passage, origin = case
    if numbers := set(_NUMBER.findall(statement)) - set(_NUMBER.findall(f"{passage} {origin}")):
        return Fault("rejected", f"Its passage does not have the number {min(numbers)}.")
    known = _passage_words(case)
    if names := [name for name in _NAME.findall(statement) if name.casefold() not in known]:
        return Fault("rejected", f"Its passage does not name {names[0]}.")
    if "://" in statement:
        return Fault("rejected", "It gives an address, which only a source's record may do.")
    return None


def _passage_words(case: Case) -> set[str]:
    return set(re.findall(r"\w+", spaced(f"{case.passage} {case.origin}").casefold()))


def overreach(case: Case) -> Fault | None:
    """Finds an absolute term that the statement adds, or a hedge that it drops."""
    statement, passage, _ = case
    if universals(statement) and not universals(passage):
        reason = f"It says “{min(universals(statement))}”, which goes further than its passage."
        return Fault("needs_scope_repair", reason)
    is_flat_forecast = re.search(r"\bwill\b", statement) and not is_hedged(statement)
    if is_flat_forecast and statement not in passage and is_hedged(_nearest_sentence(case)):
        return Fault("needs_scope_repair", "It drops a hedge or a condition that its passage has.")
    return None


def _nearest_sentence(case: Case) -> str:
    return max(sentences_of(case.passage), key=lambda s: len(stems(s) & stems(case.statement)))
